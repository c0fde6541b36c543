// In order of preference. A fence that no JSON follows may be prose about fences, so it comes last.
const OPENINGS = [
  /(?:```|~~~)[ \t]*json\w{0,9}(?:[^\r\n]{0,200}[\r\n])?(?=\s*[{[/])/i,
  /(?:```|~~~)\w*(?=\s*\{)/,
  /^(?=\s*\{)/,
  /(?:```|~~~)[ \t]*json.*/i,
]

/** Where the JSON of a declaration starts. */
export function jsonStartIn(markdown: string): number | undefined {
  const opening = OPENINGS.find((pattern) => pattern.test(markdown))?.exec(markdown)
  return opening ? opening.index + opening[0].length : undefined
}
