import {UNKNOWN} from '../../engine/globs.ts'
import type {Scope} from './words.ts'

/** Leaves in `scope` what holds whichever of the branches ran. */
export function joinBranches(scope: Scope, branches: readonly Scope[]): void {
  scope.folder = commonTo(branches.map(({folder}) => folder))
  joinVariables(scope, branches)
}

export function joinVariables(scope: Scope, branches: readonly Scope[]): void {
  for (const name of new Set(branches.flatMap(({variables}) => [...variables.keys()]))) {
    // An empty value is mostly a default that waits for the real one.
    scope.variables.set(name, commonTo(branches.flatMap(({variables}) => variables.get(name) || [])))
  }
}

/** The start that the values share, and `UNKNOWN` from where they differ. */
function commonTo([first = '', ...others]: readonly string[]): string {
  if (others.every((other) => other === first)) return first
  let length = 0
  while (length < first.length && others.every((other) => other[length] === first[length])) length += 1
  return first.slice(0, length) + UNKNOWN
}
