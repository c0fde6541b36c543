// Which of one file's imports and names lead to the target, as far as syntax tells.
import {posix} from 'node:path'
import {DEFAULT, WHOLE} from './imports.ts'
import type {Mention, Outline} from './outline.ts'
import {isInScope, type Search, type Sighting} from './sighting.ts'

const SHARES_ITS_FOLDER = ['Go', 'Java']
const SPELLS_OUT_PATHS = ['Rust', 'Java']

/** Where an import leads: to the target itself, to a file that passes the target's names on, or elsewhere. */
export interface Lead {
  readonly via: 'directly' | 're-export' | undefined
  readonly isSure: boolean
  /** The target's default export, under its own name. */
  readonly defaultExport?: string | undefined
}

export type Followed = Outline['imports'][number] & Lead

/** The names that the target defines, and those of them that are methods or fields. */
export interface TargetNames {
  readonly defined: ReadonlySet<string>
  readonly members: ReadonlySet<string>
}

interface Scope {
  readonly file: string
  readonly outline: Outline
  readonly imports: readonly Followed[]
  /** Asking for them has all of the target's files parsed. */
  readonly targetNames: () => TargetNames
  readonly leadsThere: (module: string) => boolean
}

/** The name that a mention has where it is defined, and whether that is in the target. */
interface Trace {
  readonly name: string
  readonly isTheirs: 'yes' | 'no' | 'maybe'
}

export function importsIn({file, imports, targetNames}: Scope): Sighting[] {
  return imports.flatMap(({module, names, isWildcard, start: at, via, isSure}): Sighting[] => {
    if (module === undefined) return [{file, at, what: 'imports a module whose name is computed', isSure: false}]
    if (via === undefined) return []
    const what = isSure ? `imports ${module}` : `imports ${module}, which werk cannot trace`
    if (via === 'directly' || [...names.values()].some((name) => targetNames().defined.has(name)))
      return [{file, at, what, isSure}]
    const takesAll = isWildcard || [...names.values()].includes(WHOLE)
    return takesAll ? [{file, at, what: `imports all of ${module}, which passes it on`, isSure: false}] : []
  })
}

export function mentionsIn(scope: Scope, search: Search): Sighting[] {
  const {file, outline} = scope
  const {defined} = scope.targetNames()
  const trace = tracerFor(scope, search.targets)
  return outline.mentions.flatMap((mention): Sighting[] => {
    const {name, isTheirs} = trace(mention)
    const isWanted = defined.has(name) && (search.to.symbol ?? name) === name
    if (!isWanted || isTheirs === 'no' || !isInScope(search, outline, mention)) return []
    const {row, column, isCall} = mention
    const seen = (what: string, isSure: boolean): Sighting[] => [{file, at: {row, column}, what, isSure}]
    // A parameter or a field that happens to share the name is no lead, unless it is called.
    if (isTheirs === 'maybe') return isCall ? seen(`calls ${name}, which werk cannot trace`, false) : []
    if (isCall || search.verb === 'use') return seen(`${isCall ? 'calls' : 'uses'} ${name}`, true)
    return seen(`uses ${name} without calling it there`, false)
  })
}

function tracerFor(scope: Scope, targets: ReadonlySet<string>): (mention: Mention) => Trace {
  const {file, outline, imports, leadsThere} = scope
  const {defined, members} = scope.targetNames()
  const own = new Set(outline.definitions.map(({name}) => name))
  const isNeighbour =
    SHARES_ITS_FOLDER.includes(outline.language) &&
    [...targets].some((each) => posix.dirname(each) === posix.dirname(file))
  const seesAll = isNeighbour || imports.some(({isWildcard, via, isSure}) => isWildcard && via && isSure)
  // A script without imports may live on globals that another has set.
  const mayReach =
    imports.length === 0 || outline.language === 'shell' || imports.some(({via, isSure}) => via || !isSure)
  const binding = (local: string): Followed | undefined => {
    const bindings = imports.filter(({names}) => names.has(local))
    return bindings.find(({via}) => via) ?? bindings[0]
  }

  const bare = (name: string): Trace => {
    const bound = binding(name)
    if (bound === undefined) {
      if (own.has(name)) return {name, isTheirs: targets.has(file) ? 'yes' : 'no'}
      return {name, isTheirs: seesAll ? 'yes' : mayReach ? 'maybe' : 'no'}
    }
    const original = bound.names.get(name) ?? name
    return {
      name: original === DEFAULT || original === WHOLE ? (bound.defaultExport ?? name) : original,
      isTheirs: !bound.isSure ? 'maybe' : bound.via ? 'yes' : 'no',
    }
  }
  const qualified = (name: string, receiver: string): Trace['isTheirs'] => {
    const bound = binding(receiver) ?? binding(/^(?:new )?([\w$]*)/.exec(receiver)?.[1] ?? '')
    if (bound?.via && bound.isSure) return 'yes'
    // An object from elsewhere may be an instance of the target's class, but a module's own function is not.
    if (bound !== undefined) return bound.isSure && bound.names.get(receiver) === WHOLE ? 'no' : 'maybe'
    if (SPELLS_OUT_PATHS.includes(outline.language) && leadsThere(receiver)) return 'yes'
    if (seesAll && defined.has(receiver)) return 'yes'
    return mayReach || members.has(name) ? 'maybe' : 'no'
  }
  return ({name, receiver}) => (receiver === undefined ? bare(name) : {name, isTheirs: qualified(name, receiver)})
}
