import fc from 'fast-check'
import {describe, expect, test} from 'vitest'
import {validateWorkflow} from '../../../src/engine/plan/rules/validate.ts'
import {parseWorkflow} from '../../../src/engine/plan/workflow/workflow.ts'
import {holds} from '../../support/properties.ts'
import {
  adjudicate,
  build,
  contract,
  fixture,
  judge,
  script,
  survey,
  synthesize,
  workflow,
  writer,
} from '../../support/workflows.ts'

const FILES = ['src/kept.txt', 'docs/a.md']
const problemsOf = (spec) => validateWorkflow(spec, FILES).problems
const breaker = (acceptNumerator, more = {}) => ({breaker: {acceptNumerator, acceptDenominator: 3, ...more}})
const judged = [build(), judge({requires: ['build-done']})]
const ON_WORKFLOW = {
  backend: {kind: 'workflow', why: ['fixed-graph-returns-data'], acknowledgedGaps: ['workflow-tool-unhooked']},
}
const EVERY_KIND = workflow(
  [
    fixture(),
    survey(),
    contract({mode: 'plan'}),
    ...judged,
    build({id: 'more', base: 'build', requires: ['judge-done']}),
    synthesize(),
    writer(),
    script('sh a.sh {runId}'),
    adjudicate(),
  ],
  {
    checks: ['true', ['a', 'b'], null],
    refereeOwned: ['src/new.test.js'],
    supersedes: 'older',
    roundBreaker: {maxAdvancingRounds: 2},
  },
)

test('a workflow with every kind of phase is valid, also with null for what is absent', () => {
  expect(validateWorkflow(EVERY_KIND, FILES)).toEqual({problems: [], warnings: []})
  expect(problemsOf(workflow([build({modelTier: null, base: null})], {refereeOwned: null}))).toEqual([])
})

test.each([
  ['AP-CHECK-SHAPE', workflow([build()], {checks: ['true', []]})],
  ['AP-REFOWNED-NO-PRODUCER', workflow([build()], {refereeOwned: ['src/new.test.js']})],
  ['AP-REFOWNED-OUTSIDE-SCOPE', workflow([build()], {refereeOwned: ['docs/a.md']})],
  ['AP-OUTPUT-OUTSIDE-SCOPE', workflow([build({outputs: ['docs/b.md']})])],
  ['AP-OUTPUT-REFOWNED', workflow([build({outputs: ['src/kept.txt']})], {refereeOwned: ['src/kept.txt']})],
  ['AP-BREAKER-KIND', workflow([writer(breaker(2))])],
  ['AP-BREAKER-INCOMPLETE', workflow([build(breaker(true))])],
  ['AP-BREAKER-DISABLED', workflow([build(breaker(0))])],
  ['AP-BREAKER-RATIO', workflow([build(breaker(4))])],
  ['AP-BREAKER-SCOPE', workflow([build(breaker(2, {scope: 'cumulative'}))])],
  ['AP-BASE-INVALID', workflow([build({base: 7})])],
  ['AP-BASE-INVALID', workflow([...judged, writer({base: 'build', requires: ['judge-done']})])],
  ['AP-BASE-INVALID', workflow([...judged, build({id: 'more', base: 'judge', requires: ['judge-done']})])],
  ['AP-BASE-INVALID', workflow([build(), build({id: 'more', base: 'build', requires: ['build-done']})])],
  ['AP-BASE-INVALID', workflow([...judged, build({id: 'more', base: 'build'})])],
  ['AP-BASE-BACKEND', workflow([...judged, build({id: 'more', base: 'build', requires: ['judge-done']})], ON_WORKFLOW)],
  ['AP-SUPERSEDES-INVALID', workflow([build()], {supersedes: 'flow'})],
  ['AP-SUPERSEDES-INVALID', workflow([build()], {supersedes: ''})],
  ['AP-ROUNDBREAKER-INVALID', workflow([build()], {roundBreaker: {maxAdvancingRounds: 1}})],
  ['AP-SOURCES-OVERLAP', workflow([survey({sources: ['src/**', 'SRC/a/**', 'docs/**']})])],
  ['AP-SCRIPT-NO-RUNTIME', workflow([script('sh a.sh', {script: {runtime: 'cobol'}})])],
  ['AP-SCRIPT-NO-COMMAND', workflow([script('sh a.sh | tee log')])],
  ['AP-SCRIPT-NO-COMMAND', workflow([script('sh a.sh', {script: {expectExit: []}})])],
  ['AP-SCRIPT-RUNTIME-MISMATCH', workflow([script('node a.js')])],
  ['AP-NODE-NO-SCHEMA', workflow([script('sh a.sh', {outputSchema: undefined})])],
  ['AP-SCHEMA-NOT-STRICT', workflow([script('sh a.sh', {outputSchema: {type: 'object'}})])],
])('%s', (rule, spec) => {
  expect(problemsOf(spec).map((problem) => problem.rule)).toEqual([rule])
})

test.each([
  ['is rejected: the author marks', workflow([build({pattern: 'build-and-verify-in-one-dispatch'})])],
  ['Did you mean: best-of-n', workflow([build({pattern: 'best-of-m'})])],
  ['needs "writes": "none"', workflow([writer({mode: 'plan'})])],
  ['no phase writes the shared tree', workflow([writer({writes: 'shared'})], ON_WORKFLOW)],
  ['not for in-session', workflow([build()], {backend: {kind: 'in-session', why: ['does-it-fire']}})],
  ['before every fan-out', workflow([build(), fixture()])],
  ['which no earlier phase produces', workflow([build({requires: ['judge-done']}), judge()])],
  ['which is no criterion', workflow([build(), synthesize()])],
  ['reDerive is missing', workflow([survey({reDerive: null})])],
  ['fanOut is missing', workflow([judge({fanOut: null})])],
])('a problem without a rule: %s', (message, spec) => {
  expect(problemsOf(spec)).toEqual([expect.objectContaining({message: expect.stringContaining(message)})])
})

describe('AP-SIBLING-INVISIBLE', () => {
  const warningsOf = (...between) =>
    validateWorkflow(
      workflow([...judged, ...between, build({id: 'more', requires: [between[0]?.marker ?? 'judge-done']})]),
      FILES,
    ).warnings
  test('is a warning, unless a phase between has written the shared tree', () => {
    expect(warningsOf()).toMatchObject([{rule: 'AP-SIBLING-INVISIBLE', where: 'phases[2] (more)'}])
    expect(warningsOf(writer({writes: 'shared', requires: ['judge-done']}))).toEqual([])
  })
})

test('a malformed value hides no other problem', () => {
  const spec = workflow([build({fanOut: 'two', ...breaker(0)}), script('node a.js')], {checks: [7, 'true'], budget: {}})
  expect(problemsOf(spec).map(({rule, where}) => rule ?? where)).toEqual([
    ...['AP-CHECK-SHAPE', 'budget.totalDispatches', 'budget.wallClockMinutes', 'phases[0] (build)'],
    ...['AP-BREAKER-DISABLED', 'AP-SCRIPT-RUNTIME-MISMATCH'],
  ])
})

test('any value in any place is either reported or can be run', () => {
  const pathsIn = (value) =>
    typeof value === 'object' && value !== null
      ? Object.entries(value).flatMap(([key, member]) => [[key], ...pathsIn(member).map((path) => [key, ...path])])
      : []
  const property = fc.property(fc.constantFrom(...pathsIn(EVERY_KIND)), fc.jsonValue({maxDepth: 2}), (path, value) => {
    const spec = structuredClone(EVERY_KIND)
    path.slice(0, -1).reduce((parent, key) => parent[key], spec)[path.at(-1)] = value
    if (problemsOf(spec).length === 0) expect(parseWorkflow(spec).phases).toHaveLength(10)
  })
  holds(property, 500)
})

test('a key that the plugin passes over rejects nothing', () => {
  const phase = script('sh a.sh', {why: ['a list'], script: {parse: null}})
  expect(validateWorkflow(workflow([phase]), []).problems).toEqual([])
})
