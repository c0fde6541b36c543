import {execFileSync, spawnSync} from 'node:child_process'
import {existsSync, mkdirSync, mkdtempSync, realpathSync, writeFileSync} from 'node:fs'
import {tmpdir} from 'node:os'
import {dirname, join, resolve} from 'node:path'
import {remove} from '../src/engine/store/files.ts'

export const WERK = resolve(import.meta.dirname, '../dist/werk')

/** The least that a hook written in Python must do. */
export const BASELINE = 'import json,os,sys,fnmatch;json.load(sys.stdin)'

export type Argv = readonly [string, ...string[]]

export interface Place {
  readonly cwd: string
  readonly env: NodeJS.ProcessEnv
}

/** A folder that lasts as long as its scope. */
export function scratchDir(): {readonly dir: string} & Disposable {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'werk-bench-')))
  return {dir, [Symbol.dispose]: () => remove(dir)}
}

/** A packed repository of `count` source files, twenty to a folder, and `extra`. It has a home folder of its own. */
export function repoOf(dir: string, count: number, extra: Readonly<Record<string, string>>): Place {
  const cwd = join(dir, 'repo')
  const write = (path: string, content: string): void => {
    mkdirSync(dirname(join(cwd, path)), {recursive: true})
    writeFileSync(join(cwd, path), content)
  }
  for (let at = 0; at < count; at++) {
    write(
      `lib/p${Math.floor(at / 1000)}/m${Math.floor(at / 20)}/f${at}.ts`,
      `export const value${at} = ${at}\n`.repeat(30),
    )
  }
  const gitConfig = '[user]\nname = Bench\nemail = bench@example.com\n[gc]\nauto = 0\n'
  for (const [path, content] of Object.entries({...extra, '../home/.gitconfig': gitConfig})) write(path, content)
  const place = {cwd, env: {PATH: process.env.PATH, HOME: join(dir, 'home')}}
  const script = 'git init -q && git add -A && git commit -qm first && git gc -q && sleep 1 && git status -s'
  execFileSync('sh', ['-c', script], place)
  return place
}

/** The milliseconds from start to exit. */
export function time([program, ...args]: Argv, options: object, expectedExit = 0): number {
  const start = performance.now()
  const {status, stdout, stderr} = spawnSync(program, args, options)
  if (status !== expectedExit) throw new Error(`${program} ${args.join(' ')} exited ${status}:\n${stdout}${stderr}`)
  return performance.now() - start
}

/** Put before a command, it reports what that used. */
export const UNDER_TIME = ['/usr/bin/time', process.platform === 'darwin' ? '-l' : '-v'] as const

/** The most memory that the program, or any one process that it started, had at once. */
export function peakMemory(argv: Argv, options: object): string {
  const [program, flag] = UNDER_TIME
  const megabytes = megabytesIn(String(spawnSync(program, [flag, ...argv], options).stderr))
  return megabytes === undefined ? `needs ${program}` : `${megabytes} MB`
}

export function megabytesIn(usage: string): number | undefined {
  const [found, kilobytes, bytes] = /resident set size \(kbytes\): (\d+)|(\d+) +maximum resident/.exec(usage) ?? []
  return found === undefined ? undefined : Math.round(Number(kilobytes ?? Number(bytes) / 1024) / 1024)
}

/** The system's own, if there is one: a version manager's shim or site packages would flatter werk. */
export function fastestPython(): string {
  if (existsSync('/usr/bin/python3')) return '/usr/bin/python3'
  return execFileSync('python3', ['-c', 'import sys;print(sys.executable)'], {encoding: 'utf8'}).trim()
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0
}

export function ms(value: number): string {
  return value < 1000 ? `${value.toFixed(1)} ms` : `${(value / 1000).toFixed(2)} s`
}
