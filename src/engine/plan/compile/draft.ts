import {DEFAULT_BREAKER} from '../../contest/conclusion.ts'
import {globMatcher} from '../../globs.ts'
import {testFilesNamedIn} from '../../toolchains/test-files.ts'
import {freshAngles} from '../workflow/angles.ts'
import {isNoReferee} from '../workflow/cast.ts'
import {defaultUsd} from '../workflow/plan.ts'
import {sampleOf} from '../workflow/sample.ts'
import type {Phase, Workflow} from '../workflow/workflow.ts'
import type {Shape} from './shape.ts'

const DEFAULT_MINUTES = 30
const FIXTURE_USD = 2
const RE_DERIVE = {samplePct: 25, seed: 1}
// For the side-by-side comparison, and for a referee to see an amendment or two.
const SPARE_DISPATCHES = 3

/** Everything that a workflow is made from, once flags, werk.yaml and the scoper have had their say. */
export interface Draft extends Shape {
  readonly runId: string
  readonly statement: string
  readonly criteria: readonly {readonly criterion: string; readonly check?: string | null | undefined}[]
  readonly scope: readonly string[]
  readonly protect: readonly string[]
  readonly changesTests: readonly string[]
  readonly angles: readonly string[]
  readonly inSession: boolean
  /** A step's background is apart from the statement, since the tests that it names are not the step's to write. */
  readonly step?: {readonly node: string; readonly background: string} | undefined
  readonly builders: readonly string[]
  readonly referee: string
  readonly testWriter: string | undefined
  readonly model: string
  readonly usd: number | undefined
  readonly minutes: number | undefined
}

/** `files` are the paths in the checkout. A protected glob or a named test that matches none has to be written first. */
export function workflowOf(draft: Draft, files: readonly string[]): Workflow {
  const {runId, statement, criteria, candidates, builders, referee, testWriter, model: modelTier, changesTests} = draft
  const isMeantToChange = globMatcher(changesTests)
  const named = [statement, ...criteria.map(({check}) => check ?? '')].flatMap(testFilesNamedIn)
  // A sentence or a check that has changed folder may give only the end of a path.
  const isThere = (path: string): boolean => files.some((file) => `/${file}`.endsWith(`/${path}`))
  const isSpelledOut = (path: string): boolean =>
    [...named, ...draft.protect].some((other) => other.endsWith(`/${path}`))
  const unwritten = named.filter((path) => !isThere(path) && !isMeantToChange(path) && !isSpelledOut(path))
  const refereeOwned = [...new Set([...draft.protect, ...unwritten])]
  const needsFixture = refereeOwned.some((glob) => !files.some(globMatcher([glob])))
  const hasReferee = !isNoReferee(referee)

  const {sources} = draft
  const readers = sources.length > 0 ? sources.length + sampleOf(sources.length, RE_DERIVE).length : 0
  const breaker = {...DEFAULT_BREAKER, scope: 'per-batch'}
  const angles = freshAngles(candidates, draft.angles)
  const steps: (Omit<Phase, 'mode'> | false)[] = [
    needsFixture && {
      id: 'fixture',
      kind: 'referee-fixture',
      pattern: 'calibrate-then-measure',
      modelTier,
      writes: 'shared',
      marker: 'calibrated',
      why: 'the tests do not exist yet, and must be seen to fail first',
    },
    sources.length > 0 && {
      id: 'inventory',
      kind: 'fanout-readonly',
      pattern: 'map-reduce-disjoint',
      fanOut: sources.length,
      modelTier: 'haiku',
      writes: 'none',
      sources: [...sources],
      reDerive: RE_DERIVE,
      marker: 'inventoried',
      why: 'the places to change are spread wider than one builder can read',
    },
    {
      id: 'build',
      kind: 'fanout-redundant',
      pattern: 'best-of-n',
      fanOut: candidates,
      modelTier,
      writes: 'worktree',
      angles,
      breaker,
      marker: 'built',
      why: draft.why,
    },
    hasReferee && {
      id: 'referee',
      kind: 'fanout-blind',
      pattern: 'blind-referee',
      fanOut: candidates,
      modelTier,
      writes: 'none',
      marker: 'refereed',
      why: 'a diff can pass its checks and still miss the point',
    },
    {id: 'land', kind: 'single-writer', pattern: 'select-then-synthesize', writes: 'shared', marker: 'landed'},
  ]
  const chain = steps.filter((step) => step !== false)
  const inScope = globMatcher(draft.scope)

  return {
    schemaVersion: '2',
    runId,
    problem: {
      statement: draft.step ? `${statement}\n\n${draft.step.background}` : statement,
      shape: 'change',
      acceptance: criteria.map(({criterion, check}, at) => ({
        id: `a${at + 1}`,
        criterion,
        check: check?.trim() || null,
      })),
    },
    // The format wants protected files inside the scope. They stay protected.
    writeScope: [...new Set([...draft.scope, ...[...refereeOwned, ...changesTests].filter((glob) => !inScope(glob))])],
    ...(refereeOwned.length > 0 && {refereeOwned}),
    budget: {
      totalDispatches: Number(needsFixture) + readers + candidates * (hasReferee ? 2 : 1) + SPARE_DISPATCHES,
      wallClockMinutes: draft.minutes ?? DEFAULT_MINUTES,
      usd: draft.usd ?? defaultUsd(candidates) + readers + (needsFixture ? FIXTURE_USD : 0),
    },
    phases: chain.map(
      (step, at) => ({...step, mode: 'auto', requires: chain.slice(at - 1, at).map(({marker}) => marker)}) as Phase,
    ),
    backend: {kind: draft.inSession ? 'in-session' : 'matrix', why: ['writes-shared-tree'], acknowledgedGaps: []},
    werk: {
      version: 1,
      builders: [...builders],
      referee,
      testWriter,
      changesTests: [...changesTests],
      minutesFollowChecks: draft.minutes === undefined,
      ...(draft.step && {node: draft.step.node}),
    },
  }
}
