/** "1 file", "2 files". */
export function count(amount: number, one: string, many?: string): string {
  return `${amount} ${plural(amount, one, many)}`
}

/** The word that goes with an amount. By default `many` is a regular noun's: "files", "dispatches". */
export function plural(amount: number, one: string, many = one + (/(?:ch|ss)$/.test(one) ? 'es' : 's')): string {
  return amount === 1 ? one : many
}

/** "a, b, c and 4 more". */
export function someOf(items: readonly string[], most = 5): string {
  const rest = items.length - most
  return items.slice(0, most).join(', ') + (rest > 0 ? ` and ${rest} more` : '')
}

/** Cuts text to `most` characters, marking the cut. */
export function clip(text: string, most: number): string {
  return text.length <= most ? text : `${text.slice(0, most - 1).toWellFormed()}…`
}

/** The last lines of some output that are not blank. */
export function lastLines(output: string, most: number): string {
  const lines = output.slice(-most * 1000).split('\n')
  return lines
    .filter((line) => line.trim() !== '')
    .slice(-most)
    .map((line) => clip(line.trimEnd(), 300))
    .join('\n')
}

/** One word that a POSIX shell reads back as it is. */
export function shellQuote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`
}

export function dollars(usd: number): string {
  return `$${usd.toFixed(2)}`
}

/** "0.4s", "12s", "3m07s". */
export function duration(ms: number): string {
  if (ms < 9950) return `${(ms / 1000).toFixed(1)}s`
  const seconds = Math.round(ms / 1000)
  return seconds < 60 ? `${seconds}s` : `${Math.floor(seconds / 60)}m${String(seconds % 60).padStart(2, '0')}s`
}

export function megabytes(bytes: number): string {
  return `${(bytes / 1e6).toFixed(bytes < 1e7 ? 1 : 0)} MB`
}
