import {createInterface} from 'node:readline/promises'
import {print, printable} from './text.ts'

export function hasPerson(): boolean {
  return Boolean(process.stdin.isTTY && process.stderr.isTTY)
}

/** One line from the person at the terminal. Undefined after Ctrl-C or Ctrl-D. */
export async function prompt(text: string): Promise<string | undefined> {
  const lastLine = text.lastIndexOf('\n') + 1
  print(text.slice(0, lastLine), process.stderr)
  const terminal = createInterface({input: process.stdin, output: process.stderr})
  const closed = new Promise<undefined>((resolve) => terminal.once('close', () => resolve(undefined)))
  try {
    return await Promise.race([terminal.question(printable(text.slice(lastLine))).catch(() => undefined), closed])
  } finally {
    terminal.close()
  }
}
