/** Control characters and the marks that reorder text: everything but tab and newline that a terminal would act on. */
export const UNPRINTABLE = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu

/** Makes text from a user, a repository or a model safe to print: what a terminal would obey is shown instead. */
export function plain(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(UNPRINTABLE, (char) => `\\u{${char.charCodeAt(0).toString(16)}}`)
}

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

/** `shellQuote` for a command that a person pastes: what would not survive being shown is spelled out, as `ls` does. */
export function hintQuote(word: string): string {
  if (!/[\t\n]/.test(word) && word.search(UNPRINTABLE) < 0) return shellQuote(word)
  const octal = (char: string): string =>
    [...Buffer.from(char)].map((byte) => `\\${byte.toString(8).padStart(3, '0')}`).join('')
  const escaped = word.replace(/['\\]/g, '\\$&').replaceAll('\n', '\\n').replaceAll('\t', '\\t')
  return `$'${escaped.replace(UNPRINTABLE, octal)}'`
}

/** `shellQuote` for a hook's command. Gemini CLI fills in each `$NAME` in its settings, whatever the quotes. */
export function hookQuote(word: string): string {
  return shellQuote(word).replaceAll('$', () => "$''")
}

/** A path as a word of a shell command, which no program takes for an option. */
export function asOperand(path: string): string {
  return shellQuote(path.startsWith('-') ? `./${path}` : path)
}

/** A shell command that runs in a folder below the current one, whatever CDPATH says. */
export function inFolder(folder: string, command: string): string {
  return folder === '.' ? command : `cd ${shellQuote(`./${folder}`)} && ${command}`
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
