// What takt has to say about changes that werk itself makes, which pass through no hook.
import {dirname, join, relative} from 'node:path'
import type {Repo} from '../git/repo.ts'
import {hasWildcard, mayMatch, mayOverlap, normalizeGlob} from '../globs.ts'
import {findIn, type Project, projectsAround} from '../project/project.ts'
import {isSwitchedOff, pausedUntil} from '../project/switches.ts'
import {someOf} from '../words.ts'
import {decide, explain, howToMeet} from './decide.ts'
import {DECLARATION, type Declaration, loadDeclaration} from './declaration.ts'
import {stateOf} from './state.ts'

export interface UnmetBeat {
  readonly beat: string
  /** Those of the given paths or globs that the beat gates. */
  readonly gated: readonly string[]
  /** Names the beat, its reason, the missing marker and the next step. */
  readonly message: string
}

/** The unmet beats that gate any of these repository-relative paths. Throws if a declaration is broken. */
export function beatsGating(repo: Repo, paths: readonly string[], env = process.env): UnmetBeat[] {
  const unmet: UnmetBeat[] = []
  for (const [declaration, governed] of declarationsOver(repo, paths, env)) {
    const {project, beats} = declaration
    for (const beat of beats) {
      const state = stateOf(beat, project)
      if (state.state !== 'blocked') continue
      const refused = governed.flatMap((path) => {
        // As the shell, because a landing may create, edit and delete.
        const target = {kind: 'path', tool: 'Bash', name: relative(project.root, join(repo.root, path))} as const
        const refusal = decide(declaration, [target], (each) => (each === beat ? state : {state: 'satisfied'}))
        return refusal === undefined ? [] : {path, refusal}
      })
      const [first] = refused
      if (first) unmet.push({beat: beat.id, gated: refused.map(({path}) => path), message: explain(first.refusal)})
    }
  }
  return unmet
}

/** The unmet beats that may gate a path in this scope. Throws if a declaration is broken. */
export function beatsAheadOfScope(repo: Repo, scope: readonly string[], env = process.env): UnmetBeat[] {
  const declarations = declarationsOver(repo, scope.map(normalizeGlob), env)
  return declarations.flatMap(([declaration, governed]) =>
    declaration.beats.flatMap((beat) => {
      const {project} = declaration
      const gated = governed.filter((glob) =>
        (hasWildcard(glob) ? mayOverlap : mayMatch)(
          beat.paths,
          relative(project.root, join(repo.root, glob)),
          declaration,
        ),
      )
      const state = stateOf(beat, project)
      if (gated.length === 0 || state.state !== 'blocked') return []
      const message = `The scope (${someOf(gated)}) may run ahead of beat '${beat.id}'. ${beat.reason} ${state.cause} ${howToMeet(beat)}`
      return {beat: beat.id, gated, message}
    }),
  )
}

/** Each declaration in force, with the paths that lie below it. */
function declarationsOver(repo: Repo, paths: readonly string[], env: NodeJS.ProcessEnv): [Declaration, string[]][] {
  if (isSwitchedOff('takt', env)) return []
  const governed = new Map<string, {project: Project; paths: string[]}>()
  for (const [folder, inFolder] of Map.groupBy(paths, (path) => dirname(join(repo.root, path)))) {
    for (const project of projectsAround(folder)) {
      if (findIn(project, DECLARATION) === undefined || pausedUntil(project) !== undefined) continue
      governed.set(project.root, {project, paths: [...(governed.get(project.root)?.paths ?? []), ...inFolder]})
    }
  }
  return [...governed.values()].map((each) => [loadDeclaration(each.project), each.paths])
}
