// The rules that one phase has to keep by itself.

import {isDeepStrictEqual} from 'node:util'
import {globMatcher, globProblem, hasWildcard, mayOverlap} from '../../globs.ts'
import {type Fault, repeated} from '../../problems.ts'
import {commandFaults} from '../../scripts/command.ts'
import {schemaFaults} from '../../scripts/output-schema.ts'
import {suggestion} from '../../suggest.ts'
import {PATTERNS, REJECTED_PATTERNS} from '../catalog/patterns.ts'
import {isFanOut, type Phase} from '../workflow/workflow.ts'
import type {Draft, DraftPhase} from './draft.ts'

/** What each kind but the single writer fixes. */
const FIXED: Partial<Record<Phase['kind'], Partial<Pick<Phase, 'writes' | 'pattern'>>>> = {
  'fanout-redundant': {writes: 'worktree'},
  'fanout-blind': {writes: 'none'},
  'fanout-readonly': {writes: 'none'},
  'referee-fixture': {writes: 'shared', pattern: 'calibrate-then-measure'},
  script: {writes: 'none', pattern: 'script-step'},
}

export function* phaseFaults(phase: DraftPhase, draft: Draft): Generator<Fault> {
  for (const rule of [kindFaults, patternFaults, widthFaults, sourceFaults, breakerFaults, outputFaults, scriptFaults])
    yield* rule(phase, draft)
}

function* kindFaults(phase: DraftPhase, {backend, refereeOwned}: Draft): Generator<Fault> {
  const {kind, mode, writes, agentType, outputs} = phase
  const fixed = (kind && FIXED[kind]) || {}
  for (const key of ['writes', 'pattern'] as const) {
    if (fixed[key] && phase[key] && phase[key] !== fixed[key])
      yield {message: `a ${kind} phase needs "${key}": "${fixed[key]}"`}
  }
  if (mode === 'plan' && writes && writes !== 'none') yield {message: 'in plan mode it needs "writes": "none"'}
  if (backend?.kind === 'workflow' && writes === 'shared')
    yield {message: 'under the workflow backend no phase writes the shared tree'}
  if (backend?.kind === 'matrix' && agentType) yield {message: 'under the matrix backend a phase has no agentType'}
  if (kind !== 'referee-fixture') return
  if (outputs && !isDeepStrictEqual(outputs, refereeOwned)) yield {message: 'its outputs must be those of refereeOwned'}
}

function* patternFaults({pattern, borrowGate}: DraftPhase, {problem}: Draft): Generator<Fault> {
  const ids = PATTERNS.map(({id}) => id)
  const rejected = REJECTED_PATTERNS.find(({id}) => id === pattern)
  if (rejected)
    yield {message: `the pattern "${pattern}" is rejected: ${rejected.objection}. Use ${rejected.instead.join(' or ')}`}
  else if (pattern !== undefined && !ids.includes(pattern)) {
    yield {
      message: `there is no pattern "${pattern}". ${suggestion(pattern, ids) ?? `Use one of ${ids.join(', ')}`}`,
    }
  }
  if (borrowGate && pattern !== 'select-then-synthesize')
    yield {message: 'only select-then-synthesize has a borrowGate'}
  for (const id of borrowGate?.mustBeatWinnerOn ?? []) {
    if (problem?.acceptance?.every((each) => each.id !== id))
      yield {message: `its borrowGate names "${id}", which is no criterion`}
  }
}

function* widthFaults(phase: DraftPhase): Generator<Fault> {
  const {kind, pattern, fanOut, reDerive} = phase
  if (isFanOut(phase) && !('fanOut' in phase)) yield {message: 'fanOut is missing'}
  if ((kind === 'script' || kind === 'referee-fixture') && fanOut) yield {message: `a ${kind} phase has no fanOut`}
  const lists = [
    ...(kind === 'fanout-redundant' ? ['angles' as const] : []),
    ...(pattern === 'map-reduce-disjoint' ? ['sources' as const] : []),
  ]
  for (const key of lists) {
    const list = phase[key] ?? []
    if (list.length !== (fanOut ?? list.length) || repeated(list).length > 0)
      yield {message: `it needs exactly fanOut ${key}, all different`}
  }
  if (pattern === 'map-reduce-disjoint' && !reDerive && !('reDerive' in phase)) yield {message: 'reDerive is missing'}
}

export function* sourceFaults({sources = []}: DraftPhase): Generator<Fault> {
  for (const source of sources)
    if (globProblem(source)) yield {message: `the source "${source}" ${globProblem(source)}`}
  const usable = [...new Set(sources)].filter((source) => !globProblem(source))
  for (const [index, one] of usable.entries()) {
    for (const other of usable.slice(index + 1)) {
      if (
        (hasWildcard(one) && hasWildcard(other) && mayOverlap([one], other, {ignoreCase: true})) ||
        isPathIn(one, other) ||
        isPathIn(other, one)
      )
        yield {rule: 'AP-SOURCES-OVERLAP', message: `the sources "${one}" and "${other}" can match the same file`}
    }
  }
}

function isPathIn(path: string, glob: string): boolean {
  return globMatcher([glob], {ignoreCase: true})(path)
}

function* breakerFaults(phase: DraftPhase): Generator<Fault> {
  if ('breaker' in phase && phase.kind && !isFanOut(phase))
    yield {rule: 'AP-BREAKER-KIND', message: 'only a fan-out has a breaker'}
  if (phase.breaker === undefined) return
  const {acceptNumerator, acceptDenominator, scope = 'per-batch'} = phase.breaker
  if (acceptNumerator === 0)
    yield {rule: 'AP-BREAKER-DISABLED', message: 'a breaker with acceptNumerator 0 never trips'}
  else if (acceptNumerator < 1 || acceptNumerator > acceptDenominator)
    yield {rule: 'AP-BREAKER-RATIO', message: 'acceptNumerator must be from 1 to acceptDenominator'}
  if (scope !== 'per-batch') yield {rule: 'AP-BREAKER-SCOPE', message: 'the scope of a breaker must be "per-batch"'}
}

function* outputFaults(phase: DraftPhase, {writeScope, refereeOwned = []}: Draft): Generator<Fault> {
  const matcherOf = (globs: readonly string[]): ((path: string) => boolean) =>
    globMatcher(globs.filter((glob) => !globProblem(glob)))
  for (const path of phase.outputs ?? []) {
    if (writeScope && !matcherOf(writeScope)(path))
      yield {rule: 'AP-OUTPUT-OUTSIDE-SCOPE', message: `its output "${path}" is not in writeScope`}
    else if (isFanOut(phase) && matcherOf(refereeOwned)(path))
      yield {
        rule: 'AP-OUTPUT-REFOWNED',
        message: `its output "${path}" is in refereeOwned, which no candidate may write`,
      }
  }
}

function* scriptFaults({kind, script, outputSchema}: DraftPhase, {toolchains}: Draft): Generator<Fault> {
  if (kind === 'script') {
    yield* commandFaults(script ?? {}, toolchains)
    yield* schemaFaults(outputSchema)
  } else if (kind && (script || outputSchema)) yield {message: 'only a script phase has "script" and "outputSchema"'}
}
