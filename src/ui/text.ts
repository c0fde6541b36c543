import {inspect, stripVTControlCharacters} from 'node:util'
import {clip, lastLines, plain, UNPRINTABLE} from '../engine/words.ts'

export {plain}

export type Tone = 'green' | 'red' | 'yellow' | 'cyan' | 'dim' | 'bold'

// werk's own colours carry a number that no text from outside can know, and so they alone get past `printable`.
const OWN_COLOUR = `[${Math.random().toFixed(15).slice(2).match(/.../g)?.join(';')};`

const COMMAND = /(?<=run: )|(?<=^| {2}|: )(?:\$ |werk (?:andon|gate|hook|job|plan|roadmap|takt) )/
const NARROWEST_CELL = 24
const TAIL_LINES = 12

/** The one way in which text gets to stdout or stderr. */
export function print(text: string, stream: NodeJS.WriteStream = process.stdout): void {
  stream.write(printable(text))
}

/** `plain`, but for the colours that `paint` gave it. */
export function printable(text: string): string {
  return plain(text).replaceAll(plain(`\x1b${OWN_COLOUR}`), '\x1b[')
}

/** JSON that is safe to print. `JSON.stringify` leaves some of what a terminal would obey as it is. */
export function jsonText(value: unknown): string {
  const escaped = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`
  return JSON.stringify(value, null, 2).replace(UNPRINTABLE, escaped)
}

/** `plain`, on one line. */
export function oneLine(text: string): string {
  return plain(text)
    .replace(/\s*\n\s*/g, ' ')
    .trim()
}

/** A path from the current folder, if it is below that. */
export function fromHere(path: string): string {
  const here = `${process.cwd()}/`
  return path.startsWith(here) ? path.slice(here.length) : path
}

/** `fromHere`, on one line. */
export function shortPath(path: string): string {
  return oneLine(fromHere(path))
}

/** Colours text when it goes to a terminal that wants colour. It has to get there through `printable`. */
export function paint(tone: Tone, text: string, stream: NodeJS.WriteStream = process.stdout): string {
  if (!wantsColour(stream)) return text
  const [on, off] = inspect.colors[tone] ?? []
  return `\x1b${OWN_COLOUR}${on}m${text}\x1b${OWN_COLOUR}${off}m`
}

function wantsColour({isTTY}: NodeJS.WriteStream): boolean {
  return isTTY && !process.env.NO_COLOR && process.env.TERM !== 'dumb'
}

/** Whether each line can be shown without wrapping, if its last cell is shortened. */
export function fitsTerminal(lines: readonly string[]): boolean {
  return lines.every((line) => width(fitToTerminal(line)) <= (process.stdout.columns || Number.POSITIVE_INFINITY))
}

/** Shortens the uncoloured end of a line that would wrap. */
export function fitToTerminal(line: string): string {
  const excess = stripVTControlCharacters(line).length - (process.stdout.columns || Number.POSITIVE_INFINITY)
  const lastCell = line.slice(line.lastIndexOf('  ') + 2)
  const canShorten = excess < lastCell.length && lastCell === stripVTControlCharacters(lastCell)
  return excess > 0 && canShorten ? clip(line, line.length - excess) : line
}

/** Breaks lines between words, where the terminal would break them anywhere. In a pipe it changes nothing. */
export function wrapToTerminal(text: string, {columns}: {readonly columns?: number} = process.stdout): string {
  return columns ? text.replace(/^.+$/gm, (line) => wrapLine(line, columns)) : text
}

/** A row of a table goes on under its last cell. A command or a path is left to the terminal, so that it can be pasted. */
function wrapLine(line: string, columns: number): string {
  if (width(line) <= columns) return line
  const commandAt = line.search(COMMAND)
  const [prose, command] = commandAt < 0 ? [line, ''] : [line.slice(0, commandAt), line.slice(commandAt)]
  const beforeLastCell = /^.* {2}/.exec(prose)?.[0] ?? ''
  const indent = ' '.repeat(Math.max(0, Math.min(width(beforeLastCell), columns - NARROWEST_CELL)))

  const lines: string[] = []
  let current = ''
  const words = prose.match(/ *[^ ]+/g) ?? []
  const gapBeforeCommand = prose.slice(prose.trimEnd().length)
  for (const word of command === '' ? words : [...words, gapBeforeCommand + command]) {
    const fits = width(current + word) <= columns
    // Nothing is gained by moving what the terminal will have to break anyway.
    if (fits || current === '' || indent.length + width(word.trimStart()) > columns) current += word
    else {
      lines.push(current)
      current = indent + word.trimStart()
    }
  }
  return [...lines, current].join('\n')
}

function width(text: string): number {
  return stripVTControlCharacters(text).length
}

/** Aligns rows in columns. The last cell of a row may be long or have several lines. */
export function table(rows: readonly (readonly string[])[], indent = '  '): string[] {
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

/** The end of a command's output, set apart. */
export function tailLines(output = ''): string[] {
  const lines = output === '' ? [] : plain(lastLines(output, TAIL_LINES)).split('\n')
  return lines.map((line) => paint('dim', `  │ ${line}`))
}
