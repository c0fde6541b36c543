// The run record keeps the format of a Python program, and some of its hashes depend on how that spells JSON.

/** Two-space indent, non-ASCII escaped, and a final newline. */
export function recordJson(value: unknown): string {
  return `${escapeNonAscii(JSON.stringify(value, null, 2))}\n`
}

/** As `json.dumps(value, sort_keys=True)` writes it. */
export function spacedJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(spacedJson).join(', ')}]`
  if (typeof value !== 'object' || value === null) return escapeNonAscii(JSON.stringify(value))
  const members = Object.entries(value).toSorted(([a], [b]) => (a < b ? -1 : 1))
  return `{${members.map(([key, member]) => `${spacedJson(key)}: ${spacedJson(member)}`).join(', ')}}`
}

function escapeNonAscii(json: string): string {
  return json.replace(/[\u007f-\uffff]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`)
}
