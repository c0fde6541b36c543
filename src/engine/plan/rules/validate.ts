import * as z from 'zod'
import {globMatcher, globProblem} from '../../globs.ts'
import {at, type Fault, type Problem, repeated, shapeIssues} from '../../problems.ts'
import {slips} from '../../typed/keys.ts'
import {isObject, listOf} from '../../values.ts'
import {BACKEND_REASONS, UNHOOKED} from '../catalog/backends.ts'
import {dispatchesOf, MOST_PHASES, phaseSchema, withoutNulls, workflowSchema} from '../workflow/workflow.ts'
import {type Draft, draftSchema, placeOf} from './draft.ts'
import {orderFaults, siblingFaults} from './order.ts'
import {phaseFaults} from './phase.ts'
import {roadmapProblems} from './roadmap.ts'

/** The rule that a malformed value under each of these keys breaks. */
const RULE_OF_KEY: Readonly<Record<string, string>> = {
  check: 'AP-CHECK-SHAPE',
  breaker: 'AP-BREAKER-INCOMPLETE',
  base: 'AP-BASE-INVALID',
  supersedes: 'AP-SUPERSEDES-INVALID',
  roundBreaker: 'AP-ROUNDBREAKER-INVALID',
  expectExit: 'AP-SCRIPT-NO-COMMAND',
}

export interface Validation {
  readonly problems: readonly Problem[]
  readonly warnings: readonly Problem[]
}

/** Everything that is wrong with a workflow. `files` are the paths in the checkout. */
export function validateWorkflow(typed: unknown, files: readonly string[]): Validation {
  // The rules compare each phase with all others.
  if (isObject(typed) && listOf(typed.phases).length > MOST_PHASES)
    return {problems: [{where: 'phases', message: `there are more than ${MOST_PHASES}`}], warnings: []}
  const value = withoutNulls(typed)
  const draft = draftSchema.parse(value)
  const inPhases = (faultsOf: typeof phaseFaults): Problem[] =>
    (draft.phases ?? []).flatMap((phase, index) => [...at(placeOf(draft, index), faultsOf(phase, draft))])
  const problems = [
    ...shapeProblems(value, draft),
    ...at('problem.acceptance', acceptanceFaults(draft.problem?.acceptance)),
    ...scopeProblems(draft, files),
    ...wholeProblems(draft),
    ...roadmapProblems(draft),
    ...at('backend', backendFaults(draft)),
    ...inPhases(phaseFaults),
    ...inPhases(orderFaults),
  ]
  return {problems, warnings: [...inPhases(siblingFaults), ...slipsIn(value, draft)]}
}

function* slipsIn(value: unknown, draft: Draft): Generator<Problem> {
  if (!isObject(value)) return
  yield* at('the file', slips(value, workflowSchema.shape))
  for (const [index, phase] of listOf(value.phases).entries())
    if (isObject(phase)) yield* at(placeOf(draft, index), slips(phase, phaseSchema.shape))
}

export function* acceptanceFaults(acceptance: NonNullable<Draft['problem']>['acceptance'] = []): Generator<Fault> {
  for (const id of repeated(acceptance.map(({id}) => id))) yield {message: `the id "${id}" is used twice`}
  if (acceptance.length > 0 && !acceptance.some(({check}) => check))
    yield {message: 'at least one criterion needs a check'}
}

function shapeProblems(value: unknown, draft: Draft): Problem[] {
  return shapeIssues(workflowSchema, value).flatMap(({path, message}) => {
    const [top, index, ...rest] = path
    const rule = path.map((key) => RULE_OF_KEY[String(key)]).find((each) => each !== undefined)
    // The rules for commands have more to say about these two.
    if (rest[0] === 'script' && (rest[1] === 'runtime' || rest[1] === 'command')) return []
    if (top !== 'phases' || typeof index !== 'number')
      return {rule, where: z.core.toDotPath(path) || 'the file', message}
    return {
      rule,
      where: placeOf(draft, index),
      message: rest.length > 0 ? `${z.core.toDotPath(rest)}: ${message}` : message,
    }
  })
}

function* scopeProblems(
  {writeScope, refereeOwned = [], werk, phases = []}: Draft,
  files: readonly string[],
): Generator<Problem> {
  const lists = {writeScope, refereeOwned, 'werk.changesTests': werk?.changesTests}
  for (const [where, globs = []] of Object.entries(lists)) {
    for (const glob of globs) if (globProblem(glob)) yield {where, message: `"${glob}" ${globProblem(glob)}`}
  }
  const where = 'refereeOwned'
  const scope = writeScope?.filter((glob) => !globProblem(glob))
  const isInScope = globMatcher(scope ?? [])
  for (const glob of refereeOwned.filter((each) => !globProblem(each))) {
    const isOwned = globMatcher([glob])
    if (scope !== undefined && !isInScope(glob) && !scope.some(isOwned))
      yield {rule: 'AP-REFOWNED-OUTSIDE-SCOPE', where, message: `"${glob}" is not in writeScope`}
    if (!files.some(isOwned) && !phases.some(({kind}) => kind === 'referee-fixture')) {
      const message = `no file matches "${glob}", and there is no referee-fixture phase to write one`
      yield {rule: 'AP-REFOWNED-NO-PRODUCER', where, message}
    }
  }
}

function* wholeProblems({runId, supersedes, budget, phases = []}: Draft): Generator<Problem> {
  if (supersedes !== undefined && supersedes === runId)
    yield {rule: 'AP-SUPERSEDES-INVALID', where: 'supersedes', message: 'a run cannot supersede itself'}
  const needed = dispatchesOf(phases)
  if ((budget?.totalDispatches ?? needed) < needed)
    yield {where: 'budget.totalDispatches', message: `the phases need ${needed}`}
  for (const {id} of phases)
    if (id !== undefined && id in Object.prototype) yield {where: 'phases', message: `the id "${id}" is reserved`}
  for (const key of ['id', 'marker'] as const) {
    for (const twice of repeated(phases.map((phase) => phase[key])))
      yield {where: 'phases', message: `the ${key} "${twice}" is used twice`}
  }
}

function* backendFaults({backend: {kind, why = [], acknowledgedGaps} = {}}: Draft): Generator<Fault> {
  for (const id of why) {
    const reason = BACKEND_REASONS.find((each) => each.id === id)
    if (reason === undefined)
      yield {message: `"${id}" is not one of the reasons: ${BACKEND_REASONS.map((each) => each.id).join(', ')}`}
    else if (kind !== undefined && !reason.permits.includes(kind))
      yield {message: `"${id}" is a reason for ${reason.permits.join(' or ')}, and not for ${kind}`}
  }
  if (kind === 'workflow' && !acknowledgedGaps?.includes(UNHOOKED))
    yield {message: `the kind "workflow" needs "acknowledgedGaps": ["${UNHOOKED}"]`}
}
