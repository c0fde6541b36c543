// What `find` selects among the files that are there now.
import {basename} from 'node:path'
import {fnmatch} from '../../engine/fnmatch.ts'
import {UNKNOWN} from '../../engine/globs.ts'
import type {Disk} from './disk.ts'
import {MOST_SEARCHED, MOST_SPELLED_OUT} from './limits.ts'

const RUNS = /^-(?:exec|ok)(?:dir)?$/
const PRINTS = /^-print0?$/
const TAKES_NO_VALUE = /^-(?:delete|print0?|prune|empty|depth|xdev|mount|ls|quit|true|false|nouser|\w+able)$/

/** One test or action, with its arguments. */
export type Primary = readonly string[]

interface Entry {
  readonly path: string
  readonly depth: number
  readonly isFolder: boolean
}

/** Undefined where only running it could tell, as for `-mtime`. */
type Truth = boolean | undefined

/** Calls `reach` for each primary that may be evaluated on the entry. */
type Expression = (entry: Entry, reach: (primary: Primary, isCertain: boolean) => void) => Truth

export class Find {
  private readonly primaries: Primary[] = []
  private readonly starts: readonly string[]
  private readonly rest: string[]
  private readonly expression: Expression

  constructor(args: readonly string[]) {
    this.rest = args.filter((arg) => !/^-[HLP]$/.test(arg))
    const end = this.rest.findIndex((arg) => /^[-(!]/.test(arg))
    this.starts = this.rest.splice(0, end === -1 ? this.rest.length : end)
    this.expression = this.either()
  }

  /** Each `-delete` and `-exec`, with the command that it comes to. `{}` stands for the file. */
  actions(): {primary: Primary; words: readonly string[]}[] {
    return this.primaries.flatMap((primary) => {
      const [name = '', ...words] = primary
      if (/^-f(?:print|ls)/.test(name)) return {primary, words: ['tee', ...words]}
      return name === '-delete' ? {primary, words: ['rm', '{}']} : RUNS.test(name) ? {primary, words} : []
    })
  }

  /** The paths that it may print. Undefined if it may print anything else. */
  printed(disk: Disk): string[] | undefined {
    if (this.primaries.some(([name = '']) => RUNS.test(name) || /^-(?:printf|ls)$/.test(name))) return undefined
    const prints = this.primaries.filter(([name = '']) => PRINTS.test(name))
    return this.reaching(prints, disk)
  }

  /** The paths that may get as far as one of `wanted`. Without any, those that the whole expression may select. */
  reaching(wanted: readonly Primary[], disk: Disk): string[] {
    const depth = (name: string): number => Number(this.primaries.find(([each]) => each === name)?.[1])
    const [least, most] = [depth('-mindepth'), depth('-maxdepth')]
    const pruned: string[] = []
    const found = (this.starts.length > 0 ? this.starts : ['.'])
      .flatMap((start) => entriesBelow(start.replace(/(?<=.)\/+$/, ''), disk))
      .filter((entry) => {
        disk.budget.spend('steps', 1 + ((this.primaries.length + pruned.length) >> 2))
        const isOutOfDepth = !entry.path.includes(UNKNOWN) && (entry.depth < least || entry.depth > most)
        if (isOutOfDepth || pruned.some((folder) => entry.path.startsWith(folder))) return false
        let isReached = false
        const truth = this.expression(entry, (primary, isCertain) => {
          isReached ||= wanted.includes(primary)
          if (primary[0] === '-prune' && isCertain) pruned.push(`${entry.path}/`)
        })
        return wanted.length > 0 ? isReached : truth !== false
      })
    if (found.length === 0) return [ignoredFile(this.primaries.find(([name]) => name === '-name')?.[1])]
    return found.length > MOST_SPELLED_OUT ? [UNKNOWN] : found.map(({path}) => path)
  }

  private either(): Expression {
    const left = this.both()
    return this.take('-o', '-or') ? negated(conjunction(negated(left), negated(this.either()))) : left
  }

  private both(): Expression {
    this.take('-a', '-and')
    if (/^(?:-o|-or|\))$/.test(this.rest[0] ?? ')')) return () => true
    return conjunction(this.single(), this.both())
  }

  private single(): Expression {
    if (this.take('!', '-not')) return negated(this.single())
    if (this.take('(')) {
      const inner = this.either()
      this.take(')')
      return inner
    }
    const primary = this.primary()
    this.primaries.push(primary)
    return (entry, reach) => {
      reach(primary, true)
      return truthOf(primary, entry)
    }
  }

  private primary(): Primary {
    const [name = '', next = ''] = this.rest
    if (!RUNS.test(name))
      return this.rest.splice(0, TAKES_NO_VALUE.test(name) || /^(?:-[a-z]|[()!]$)/.test(next) ? 1 : 2)
    const end = this.rest.findIndex((word) => word === ';' || word === '+')
    return end === -1 ? this.rest.splice(0) : this.rest.splice(0, end + 1).slice(0, -1)
  }

  private take(...words: readonly string[]): boolean {
    return words.includes(this.rest[0] ?? '') && this.rest.shift() !== undefined
  }
}

/** Stands for what a search may find among the files that git ignores. It lies nowhere, but a copy of it may. */
export function ignoredFile(name = '_'): string {
  return `/dev/null/${name}`
}

function conjunction(left: Expression, right: Expression): Expression {
  return (entry, reach) => {
    const first = left(entry, reach)
    if (first === false) return false
    const second = right(entry, (primary, isCertain) => reach(primary, isCertain && first === true))
    return second && first
  }
}

function negated(inner: Expression): Expression {
  return (entry, reach) => {
    const truth = inner(entry, reach)
    return truth === undefined ? undefined : !truth
  }
}

function truthOf([name = '', value = '']: Primary, {path, isFolder}: Entry): Truth {
  if (/^-(?:delete|print0?|prune|m(?:in|ax)depth)$/.test(name)) return true
  if (path.includes(UNKNOWN) || value.includes(UNKNOWN)) return undefined
  if (/^-i?(?:name|path)$/.test(name)) {
    const fold = (text: string): string => (name.startsWith('-i') ? text.toLowerCase() : text)
    return fnmatch(fold(name.endsWith('name') ? basename(path) : path), fold(value).replaceAll('[^', '[!'))
  }
  if (name === '-type') return isFolder ? value.includes('d') : value === 'f' || (value === 'd' ? false : undefined)
  // A folder is an entry only because of the files in it.
  return name === '-empty' && isFolder ? false : undefined
}

/** The files below `start` and the folders that hold them, each folder before what is in it. */
function entriesBelow(start: string, disk: Disk): Entry[] {
  const entries = new Map<string, Entry>()
  const top = start.split('/').length
  for (const file of disk.watches(start) ? disk.filesBelow(start, MOST_SEARCHED) : [`${start}/${UNKNOWN}`]) {
    const names = file.split('/')
    // No program removes or replaces ".".
    for (let length = start === '.' ? 2 : top; length <= names.length; length += 1) {
      const path = names.slice(0, length).join('/')
      entries.set(path, {path, depth: length - top, isFolder: length < names.length})
    }
  }
  return [...entries.values()]
}
