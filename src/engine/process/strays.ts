import {execFileSync, spawn} from 'node:child_process'
import {randomBytes} from 'node:crypto'
import {readdirSync, readFileSync} from 'node:fs'
import {hasCode} from '../errors.ts'
import type {Env} from './environment.ts'

// A process can leave its group and its parent, but it hands its environment down. So every child gets a variable
// that names this werk process and the place where the child works, and is found by that however it detached.
const MARK_PREFIX = 'WERK_OWNER_'
const MOST_SWEEPS = 20

let ownMark: string | undefined

/** The variable that marks a child, and all that it starts, as working in `place`. */
export function markFor(place: string): Env {
  ownMark ??= startWatchdog()
  return {[ownMark]: placeTag(place)}
}

/** Kills every process that werk, now or before a crash, started in `place`. */
export function killStraysIn(place: string): void {
  killMarked(`=${placeTag(place)}`)
}

/** Kills every process whose environment holds `mark`, along with its process group. */
export function killMarked(mark: string): void {
  // A process may fork between being found and being killed.
  for (let sweep = 0; sweep < MOST_SWEEPS; sweep++) {
    const found = findMarked(mark)
    if (found.length === 0) return
    for (const pid of found) {
      signal(-pid, 'SIGKILL')
      signal(pid, 'SIGKILL')
    }
  }
}

export function isMark(text: string): boolean {
  return new RegExp(`^${MARK_PREFIX}[0-9A-F]{16}$`).test(text)
}

/** Signals a process, or a group by its negated id, unless it has gone or is someone else's. */
export function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name)
  } catch (error) {
    if (!hasCode(error, 'ESRCH', 'EPERM')) throw error
  }
}

function placeTag(place: string): string {
  return `werk:${Buffer.from(place).toString('base64url')}:`
}

/** Leaves a shell waiting on a pipe. If werk dies without a word, even by `kill -9`, it has werk's children killed. */
function startWatchdog(): string {
  const mark = MARK_PREFIX + randomBytes(8).toString('hex').toUpperCase()
  const script = 'read -r _ || exec "$0" reap "$1"'
  const watchdog = spawn('/bin/sh', ['-c', script, process.execPath, mark], {
    cwd: '/',
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  })
  watchdog.unref()
  watchdog.stdin.on('error', () => {})
  process.once('exit', () => {
    killMarked(`${mark}=`)
    watchdog.kill('SIGKILL')
  })
  return mark
}

function findMarked(mark: string): number[] {
  if (process.platform !== 'linux') {
    const listing = execFileSync('ps', ['-axwwE', '-o', 'pid=,command='], {encoding: 'utf8', maxBuffer: 2 ** 28})
    return listing.split('\n').flatMap((line) => (line.includes(mark) ? [Number.parseInt(line, 10)] : []))
  }
  return readdirSync('/proc')
    .map(Number)
    .filter((pid) => pid > 0 && environmentOf(pid)?.includes(mark))
}

function environmentOf(pid: number): Buffer | undefined {
  try {
    return readFileSync(`/proc/${pid}/environ`)
  } catch {
    return undefined // It has ended, or it is another user's.
  }
}
