import {messageOf} from '../errors.ts'
import {findIn, type Project, placesOf} from '../project/project.ts'
import {statOf} from '../store/links.ts'
import {spacedJson} from '../store/python-json.ts'
import {readTyped} from '../typed/file.ts'
import {isObject, tryJson} from '../values.ts'
import type {Beat} from './beat.ts'

export type BeatState =
  | {readonly state: 'satisfied'}
  | {readonly state: 'not-in-force'; readonly cause: string}
  /** `isUndecided`: the file of its `when` cannot be read, so nobody can tell whether the beat applies. */
  | {readonly state: 'blocked'; readonly cause: string; readonly isUndecided?: true}

const KIND_NAMES = {file: 'a file', dir: 'a directory'}

/** Looks at a beat's `when` and its marker. A linked worktree also sees those of the main checkout. */
export function stateOf(beat: Beat, project: Project): BeatState {
  return (beat.when && whenState(beat.when, project)) ?? markerState(beat, project)
}

export function markerState({require, marker, requireKind}: Beat, project: Project): BeatState {
  const found = placesOf(project, marker).flatMap((path) => statOf(path) ?? [])
  const fits = found.some(
    (stats) => requireKind === 'any' || (requireKind === 'dir' ? stats.isDirectory() : stats.isFile()),
  )
  if (fits) return {state: 'satisfied'}
  const name = marker === require ? `'${require}'` : `'${require}' (${marker})`
  const kind = requireKind === 'any' ? '' : ` as ${KIND_NAMES[requireKind]}`
  return {state: 'blocked', cause: `Required marker ${name} does not exist${kind}.`}
}

/** Undefined while the condition holds. */
function whenState({path, equals}: NonNullable<Beat['when']>, project: Project): BeatState | undefined {
  const file = findIn(project, path)
  if (file === undefined) return {state: 'not-in-force', cause: `${path} does not exist.`}
  try {
    const actual = tryJson(readTyped(file, 16) ?? '')
    if (!isObject(actual)) throw new Error(`${path} does not hold a JSON object`)
    const differs = (key: string): boolean =>
      !Object.hasOwn(actual, key) || spacedJson(actual[key]) !== spacedJson(equals[key])
    const key = Object.keys(equals).find(differs)
    if (key === undefined) return undefined
    return {state: 'not-in-force', cause: `"${key}" in ${path} is not ${JSON.stringify(equals[key])}.`}
  } catch (error) {
    return {state: 'blocked', cause: `Its "when" cannot be decided: ${messageOf(error)}.`, isUndecided: true}
  }
}
