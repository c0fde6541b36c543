// A process can leave its group and its parent, so each child of werk carries a mark that all its offspring inherit:
// nine digits for the werk process that owns it, and nine for the place where it works.
//
// The mark is a variable. A daemon that sets its title, as nginx, Redis and PostgreSQL do, writes over its variables,
// so the mark is also carried in a second way: with /proc, as the limit on file locks, which Linux hands down but has
// not enforced since 2.4; without, as an open file.
import {execFileSync, spawnSync} from 'node:child_process'
import {existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync} from 'node:fs'
import {tmpdir} from 'node:os'
import {join} from 'node:path'
import {namesIn, remove} from '../store/files.ts'
import type {Argv} from './confine.ts'

export const MARK_PREFIX = 'WERK_OWNER_'
const ANY = String.raw`\d{9}`
const ANY_LIMIT = limitOf({})
const SETTLING_MS = 5000

/** The processes that have no mark, each with the inode that tells it from a later one of the same id. */
const strangers = new Map<number, number>()

export interface Mark {
  readonly owner: string
  readonly place: string
}

export interface Tracker {
  /** The command line that runs `argv` with the mark's second form. */
  carry(mark: Mark, argv: Argv): Argv
  /** The processes that carry such a mark, in either form. */
  find(mark: Partial<Mark>): number[]
  /** Removes what was kept for an owner. */
  forget?(owner: string): void
}

export function systemTracker(): Tracker {
  return existsSync('/proc/self/limits') ? PROC_TRACKER : PORTABLE_TRACKER
}

const PROC_TRACKER: Tracker = {
  carry({owner, place}, argv): Argv {
    // The option is -w in dash, and -x in other shells.
    return [
      '/bin/sh',
      '-c',
      '{ ulimit -S -x "$0" || ulimit -S -w "$0"; } 2>/dev/null; exec "$@"',
      `7${owner}${place}`,
      ...argv,
    ]
  },
  find(mark): number[] {
    const [variable, limit] = [variableOf(mark), limitOf(mark)]
    return readdirSync('/proc')
      .map(Number)
      .filter((pid) => {
        const marks = pid > 0 ? marksOf(pid) : ''
        return variable.test(marks) || (limit.test(marks) && isRunning(pid))
      })
  },
}

export const PORTABLE_TRACKER: Tracker = {
  carry({owner, place}, argv): Argv {
    const file = join(markFolder(), owner + place)
    mkdirSync(markFolder(), {recursive: true, mode: 0o700})
    writeFileSync(file, '')
    return ['/bin/sh', '-c', 'exec "$@" 8<"$0"', file, ...argv]
  },
  find(mark): number[] {
    const variable = variableOf(mark)
    const withVariables = process.platform === 'darwin' ? '-axwwE' : 'axwwe'
    const listing = execFileSync('ps', [withVariables, '-o', 'pid=,command='], {encoding: 'utf8', maxBuffer: 2 ** 28})
    const files = markFiles(mark)
    const holders =
      files.length > 0 && spawnSync('lsof', ['-t', '-a', '-d', '8', '--', ...files], {encoding: 'utf8'}).stdout
    const lines = [...listing.split('\n').filter((line) => variable.test(line)), ...(holders || '').split('\n')]
    return [...new Set(lines.map((line) => Number.parseInt(line, 10)))].filter((pid) => pid > 0)
  },
  forget(owner): void {
    for (const file of markFiles({owner})) remove(file)
  },
}

function variableOf({owner = ANY, place = ANY}: Partial<Mark>): RegExp {
  return new RegExp(`${MARK_PREFIX}${owner}=${place}`)
}

function limitOf(mark: Partial<Mark>): RegExp {
  return new RegExp(`^Max file locks +7${digitsOf(mark)} `, 'm')
}

function digitsOf({owner = ANY, place = ANY}: Partial<Mark>): string {
  return owner + place
}

function markFolder(): string {
  return join(tmpdir(), `werk.${process.getuid?.()}.marks`)
}

function markFiles(mark: Partial<Mark>): string[] {
  const naming = new RegExp(`^${digitsOf(mark)}$`)
  return namesIn(markFolder()).flatMap((name) => (naming.test(name) ? [join(markFolder(), name)] : []))
}

/** The text in which a process's marks would be. A run asks many times, and most processes are strangers to it. */
function marksOf(pid: number): string {
  const entry = statSync(`/proc/${pid}`, {throwIfNoEntry: false})
  if (entry === undefined || strangers.get(pid) === entry.ino) return ''
  const text = procFile(pid, 'limits') + procFile(pid, 'environ')
  // One that has only just started may not show its variables yet, and a read that failed shows nothing.
  const isSettled = text !== '' && Date.now() - entry.mtimeMs > SETTLING_MS
  if (isSettled && !text.includes(MARK_PREFIX) && !ANY_LIMIT.test(text)) strangers.set(pid, entry.ino)
  return text
}

/** A process that has ended keeps its limits until its parent collects it. */
function isRunning(pid: number): boolean {
  return /^State:\s+[^ZX\s]/m.test(procFile(pid, 'status'))
}

function procFile(pid: number, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'latin1')
  } catch {
    return '' // It has ended, or it is another user's.
  }
}
