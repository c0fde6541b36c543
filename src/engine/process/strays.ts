import {spawn} from 'node:child_process'
import {randomUUID} from 'node:crypto'
import {hasCode} from '../errors.ts'
import {sha256} from '../store/hash.ts'
import type {Argv} from './confine.ts'
import type {Env} from './environment.ts'
import {MARK_PREFIX, type Mark, systemTracker} from './marks.ts'

const MOST_SWEEPS = 20

let self: string | undefined

/** The variable that marks a child, and all that it starts, as working in `place`. */
export function markFor(place: string): Env {
  self ??= startWatchdog()
  return {[MARK_PREFIX + self]: nineDigits(place)}
}

/** The command line for a child that keeps the mark in `env`, if there is one, even when it loses its variables. */
export function keepingMark(argv: Argv, env: Env): Argv {
  const place = env[MARK_PREFIX + self]
  return self === undefined || place === undefined ? argv : systemTracker().carry({owner: self, place}, argv)
}

/** Kills every process that werk, now or before a crash, started in `place`. */
export function killStraysIn(place: string): void {
  killMarked({place: nineDigits(place)})
}

/** Kills every process that one werk process started. */
export function killStraysOf(owner: string): void {
  killMarked({owner})
  systemTracker().forget?.(owner)
}

export function isOwner(text: string): boolean {
  return /^\d{9}$/.test(text)
}

/** Signals a process, or a group by its negated id, unless it has gone or is someone else's. */
export function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name)
  } catch (error) {
    if (!hasCode(error, 'ESRCH', 'EPERM')) throw error
  }
}

/** Kills every process that carries a mark, along with its process group. */
function killMarked(mark: Partial<Mark>): void {
  // A process may fork between being found and being killed.
  for (let sweep = 0; sweep < MOST_SWEEPS; sweep++) {
    const found = systemTracker().find(mark)
    if (found.length === 0) return
    for (const pid of found) {
      signal(-pid, 'SIGKILL')
      signal(pid, 'SIGKILL')
    }
  }
}

function nineDigits(text: string): string {
  return String(Number.parseInt(sha256(text).slice(0, 12), 16) % 1e9).padStart(9, '0')
}

/** Leaves a shell waiting on a pipe. If werk dies without a word, even by `kill -9`, it has werk's children killed. */
function startWatchdog(): string {
  const owner = nineDigits(randomUUID())
  const script = 'read -r _ || exec "$0" reap "$1"'
  const watchdog = spawn('/bin/sh', ['-c', script, process.execPath, owner], {
    cwd: '/',
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  })
  watchdog.unref()
  watchdog.stdin.on('error', () => {})
  process.once('exit', () => {
    killStraysOf(owner)
    watchdog.kill('SIGKILL')
  })
  return owner
}
