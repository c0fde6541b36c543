// The stream: stages in order, and a wire between each two neighbours.
import {globMatcher, hasWildcard, type PathMatcher} from '../globs.ts'
import type {Evidence, Gap, Stage} from './docs.ts'
import {normalizeWire, wireId} from './terms.ts'

/** As much of a stage as says what it consists of. */
export type StagePaths = Pick<Stage, 'title' | 'paths'>

export interface Wire<S extends StagePaths = Stage> {
  readonly id: string
  readonly from: S
  readonly to: S
}

export function wiresOf<S extends StagePaths>(stages: readonly S[]): Wire<S>[] {
  return stages.flatMap((from, at) => {
    const to = stages[at + 1]
    return to === undefined ? [] : {id: wireId(from.title, to.title), from, to}
  })
}

/** Between any two stages, neighbours or not. */
export function findWire(stages: readonly Stage[], typed: string): Wire | undefined {
  const [from, to, ...rest] = normalizeWire(typed)
    .split('->')
    .map((name) => findStage(stages, name))
  return from && to && rest.length === 0 ? {id: wireId(from.title, to.title), from, to} : undefined
}

/** By its title, or as a legacy link or a person may name it. */
export function findStage(stages: readonly Stage[], typed: string): Stage | undefined {
  const folded = typed.toLowerCase()
  return (
    stages.find(({title}) => title === typed) ??
    stages.find(({title, slug}) => title.toLowerCase() === folded || slug.toLowerCase() === folded)
  )
}

/** The wire that a fix has to prove: the one out of its stage, or into the last. A lone stage has none. */
export function wireOfGap(stages: readonly Stage[], gap: Pick<Gap, 'stage' | 'wire'>): Wire | undefined {
  if (gap.wire !== undefined) return findWire(stages, gap.wire)
  const wires = wiresOf(stages)
  return wires.find(({from}) => from.title === gap.stage) ?? wires.find(({to}) => to.title === gap.stage)
}

/** A stage without paths is every folder and file of its name, such as `src/ingest/` or `ingest.py`. */
export function globsOf({title, paths}: StagePaths): string[] {
  if (paths.length === 0) return [`**/${title}/**`, `${title}.*`]
  return paths.flatMap((path) => {
    if (hasWildcard(path)) return path
    const bare = path.replace(/^\.?\/+|\/+$/g, '')
    return bare === '.' || bare === ''
      ? '**'
      : /\.\w+$/.test(bare) && !path.endsWith('/')
        ? [bare, `${bare}/**`]
        : `${bare}/**`
  })
}

export function stageMatcher(...stages: readonly StagePaths[]): PathMatcher {
  return globMatcher(stages.flatMap(globsOf))
}

/** Legacy stages have no `order`. Theirs follows from the wires that the ledger names. */
export function inStreamOrder(stages: readonly Stage[], evidence: readonly Evidence[]): Stage[] {
  if (stages.some(({order}) => order !== undefined)) return stages.toSorted((a, b) => (a.order ?? 0) - (b.order ?? 0))
  const named = stages.flatMap(({body}) => body.match(/(?<![\w.-])[\w.-]+ ?(?:->|→) ?[\w.-]*\w/g) ?? [])
  const wires = [...new Set([...named, ...evidence.map(({wire}) => wire ?? '')])].flatMap(
    (typed) => findWire(stages, typed) ?? [],
  )
  const [seen, ordered] = [new Set<Stage>(), [] as Stage[]]
  const place = (stage: Stage): void => {
    if (seen.has(stage)) return
    seen.add(stage)
    for (const {from, to} of wires) if (to === stage) place(from)
    ordered.push(stage)
  }
  stages.forEach(place)
  return ordered
}
