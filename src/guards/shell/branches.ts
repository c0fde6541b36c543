import {dirname} from 'node:path'
import {UNKNOWN} from '../../engine/globs.ts'
import {MOST_FOLDERS} from './limits.ts'
import {BREAK, diskOf, type Scope} from './scope.ts'

/** Leaves in `scope` what holds whichever of the branches ran. */
export function joinBranches(scope: Scope, branches: readonly Scope[]): void {
  standIn(scope, branches.flatMap(foldersOf))
  joinVariables(scope, branches)
}

export function foldersOf({folder, otherFolders}: Scope): string[] {
  return [folder, ...otherFolders]
}

export function standIn(scope: Scope, folders: readonly string[]): void {
  const [folder = UNKNOWN, ...others] = new Set(folders)
  const isLost = others.length >= MOST_FOLDERS
  scope.folder = isLost ? UNKNOWN : folder
  scope.otherFolders = isLost ? [] : others
}

export function joinVariables(scope: Scope, branches: readonly Scope[]): void {
  for (const name of new Set(branches.flatMap(({variables}) => [...variables.keys()]))) {
    scope.budget.spend('steps', branches.length)
    // An empty value is mostly a default that waits for the real one.
    const values = new Set(branches.flatMap(({variables}) => variables.get(name) || []))
    scope.variables.set(name, commonTo([...values], scope))
  }
}

/** The start that the values share, and `UNKNOWN` from where they differ. */
function commonTo(values: readonly string[], scope: Scope): string {
  const [first = '', ...others] = values
  if (others.length === 0) return first
  let length = 0
  while (length < first.length && others.every((other) => other[length] === first[length])) length += 1
  scope.budget.spend('steps', length * others.length)
  const start = first.slice(0, length)
  // A start above the project would hide that one of the paths lies in it.
  const disk = diskOf(scope)
  const isAbove =
    start.startsWith('/') && !disk.watches(dirname(`${start}_`)) && values.some((path) => disk.watches(path))
  const gap = [BREAK, ' ', '\n', '\t'].find((each) => values.some((value) => value.includes(each, length)))
  return (isAbove ? '' : start) + UNKNOWN + (gap === undefined ? '' : gap + UNKNOWN)
}
