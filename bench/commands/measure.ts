import {readFileSync, writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {megabytesIn, type Place, UNDER_TIME, WERK} from '../support.ts'

export const MODES = ['text', 'json', 'terminal'] as const
export type Mode = (typeof MODES)[number]

export interface Cost {
  readonly ms: number
  readonly megabytes: number
}

export interface Call {
  readonly args: readonly string[]
  readonly exit?: number
  readonly input?: string
}

// Node has no pseudo-terminals.
declare const Bun: {
  spawn(argv: string[], options: object): {exited: Promise<number>; terminal?: {close(): void}}
  file(path: string): object
}

/** Runs werk once. Throws unless it exits as expected, so that no refusal is timed in a command's place. */
export async function measure({args, exit = 0, input = ''}: Call, mode: Mode, place: Place): Promise<Cost> {
  const [usage = '', out = '', err = ''] = ['usage', 'out', 'err'].map((name) => join(place.cwd, '..', name))
  for (const file of [out, err]) writeFileSync(file, '')
  const screen: Uint8Array[] = []
  const streams =
    mode === 'terminal'
      ? {terminal: {cols: 120, rows: 40, data: (_: unknown, bytes: Uint8Array) => screen.push(bytes)}}
      : {stdin: Buffer.from(input), stdout: Bun.file(out), stderr: Bun.file(err)}
  const argv = [...UNDER_TIME, '-o', usage, WERK, ...args, ...(mode === 'json' ? ['--json'] : [])]

  const start = performance.now()
  const child = Bun.spawn(argv, {cwd: place.cwd, env: {...place.env, TERM: 'xterm', PAGER: 'cat'}, ...streams})
  const status = await child.exited
  const ms = performance.now() - start
  child.terminal?.close()
  if (status !== exit) {
    const output = Buffer.concat(mode === 'terminal' ? screen : [readFileSync(out), readFileSync(err)])
    throw new Error(`werk ${args.join(' ')} exited ${status} as ${mode}:\n${output}`)
  }
  return {ms, megabytes: megabytesIn(readFileSync(usage, 'utf8')) ?? 0}
}
