// A set runs to the first "]" that is not its first member. An unclosed "[" is an ordinary character.
const TOKEN = /\[(?:!.|[^!])[^\]]*\]|./gsu
const SET_MEMBER = /(.)(?:-(.))?/gsu

/**
 * Matches as Python's fnmatch does: `*` and `?` cross "/", only `!` negates a set, and nothing escapes.
 * Only the latest `*` is ever retried, so the time is at most the product of the two lengths.
 */
export function fnmatch(text: string, pattern: string): boolean {
  const tokens = pattern.match(TOKEN) ?? []
  const chars = [...text]
  let token = 0
  let retry: {token: number; char: number} | undefined
  for (let char = 0; char < chars.length; ) {
    if (tokens[token] === '*') retry = {token: ++token, char}
    else if (accepts(tokens[token] ?? '', chars[char] ?? '')) [token, char] = [token + 1, char + 1]
    else if (retry === undefined) return false
    else [token, char] = [retry.token, ++retry.char]
  }
  return tokens.slice(token).every((rest) => rest === '*')
}

function accepts(token: string, char: string): boolean {
  if (token === '?' || token === char) return true
  if (token.length < 3) return false
  const negated = token[1] === '!'
  const members = token.slice(negated ? 2 : 1, -1).matchAll(SET_MEMBER)
  return negated !== members.some(([, low = '', high = low]) => point(low) <= point(char) && point(char) <= point(high))
}

function point(char: string): number {
  return char.codePointAt(0) ?? 0
}
