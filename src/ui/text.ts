import {stripVTControlCharacters, styleText} from 'node:util'
import {clip} from '../engine/words.ts'

export type Tone = 'green' | 'red' | 'yellow' | 'cyan' | 'dim' | 'bold'

// Control characters and the marks that reorder text: everything but tab and newline that a terminal would act on.
const UNPRINTABLE = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu

/** Makes text from a user, a repository or a model safe to print: what a terminal would obey is shown instead. */
export function plain(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(UNPRINTABLE, (char) => `\\u{${char.charCodeAt(0).toString(16)}}`)
}

/** `plain`, on one line. */
export function oneLine(text: string): string {
  return plain(text)
    .replace(/\s*\n\s*/g, ' ')
    .trim()
}

/** A path from the current folder, if it is below that. */
export function shortPath(path: string): string {
  const here = `${process.cwd()}/`
  return oneLine(path.startsWith(here) ? path.slice(here.length) : path)
}

/** Colours text when it goes to a terminal that wants colour. */
export function paint(tone: Tone, text: string, stream: NodeJS.WriteStream = process.stdout): string {
  return stream.isTTY && !process.env.NO_COLOR ? styleText(tone, text, {validateStream: false}) : text
}

/** Shortens the uncoloured end of a line that would wrap. */
export function fitToTerminal(line: string): string {
  const excess = stripVTControlCharacters(line).length - (process.stdout.columns || Number.POSITIVE_INFINITY)
  const lastCell = line.slice(line.lastIndexOf('  ') + 2)
  const canShorten = excess < lastCell.length && lastCell === stripVTControlCharacters(lastCell)
  return excess > 0 && canShorten ? clip(line, line.length - excess) : line
}

/** Breaks lines between words, where the terminal would break it anywhere. */
export function wrapToTerminal(text: string): string {
  const {columns} = process.stdout
  const wrap = (line: string): string => line.replace(new RegExp(`(.{1,${columns}})(?: |$)`, 'g'), '$1\n').trimEnd()
  return columns ? text.replace(/^.+$/gm, wrap) : text
}

/** Aligns rows in columns. The last cell of a row may be long or have several lines. */
export function table(rows: readonly (readonly string[])[], indent = '  '): string[] {
  const width = (cell: string): number => stripVTControlCharacters(cell).length
  const widths: number[] = []
  for (const row of rows) {
    for (const [column, cell] of row.slice(0, -1).entries()) widths[column] = Math.max(widths[column] ?? 0, width(cell))
  }
  return rows.map((row) => {
    const padded = row.slice(0, -1).map((cell, column) => cell + ' '.repeat((widths[column] ?? 0) - width(cell) + 2))
    const lead = indent + padded.join('')
    return (lead + (row.at(-1) ?? '').replaceAll('\n', `\n${' '.repeat(width(lead))}`)).trimEnd()
  })
}

export function warningLine(text: string): string {
  return `${paint('yellow', 'Warning:')} ${oneLine(text)}`
}
