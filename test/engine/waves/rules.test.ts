import fc from 'fast-check'
import {expect, test} from 'vitest'
import {graphOf} from '../../../src/engine/graph.ts'
import {sha256} from '../../../src/engine/store/hash.ts'
import {digestOf, keysOf} from '../../../src/engine/waves/design/digest.ts'
import {taskOf, withOwnTests} from '../../../src/engine/waves/design/task.ts'
import {validateDesign} from '../../../src/engine/waves/rules/validate.ts'
import {verdictOf} from '../../../src/engine/waves/run/gates.ts'
import {designOf, nodeOf, row, sh} from '../../support/designs.ts'
import {holds} from '../../support/properties.ts'

const valid = () =>
  designOf([{rows: [row('a'), row('b')], pause: 'Look'}, [row('c')]], {
    scripts: [{id: 'count', goal: 'Count', runtime: 'node'}],
    smoke: [sh('true')],
    review: true,
  })

/** The valid design, with each value set at "node.key.key", or at ".key" of the whole. */
function changed(changes) {
  const design = valid()
  for (const [place, value] of Object.entries(changes)) {
    const [id, ...keys] = place.split('.')
    const holder = keys.slice(0, -1).reduce((at, key) => at[key], id === '' ? design : nodeOf(design, id))
    holder[keys.at(-1)] = value
  }
  return JSON.parse(JSON.stringify(design))
}

const problemsOf = (changes) => validateDesign(changed(changes), ['src/a.js']).problems ?? []

test.each([
  ['AP-NODE-BAD-MODEL', {'a.model': 'inherit'}],
  ['AP-NODE-BAD-MODEL', {'count.script.author.model': 'gpt'}],
  ['AP-NODE-NO-SCHEMA', {'review.output_schema.type': 'array'}],
  ['AP-SCHEMA-NOT-STRICT', {'review.output_schema.additionalProperties': true}],
  ['AP-NODE-NO-SCOPE', {'a.writeScope': []}],
  ['AP-NODE-NO-SCOPE', {'review.writeScope': undefined}],
  ['AP-NODE-NO-SCOPE', {'a.writeScope': 'a/**'}],
  ['AP-NODE-NO-SCOPE', {'c.writeScope': ['src']}],
  ['WERK-WRITES-ROADMAP', {'c.writeScope': ['analysis/roadmap/**']}],
  ['AP-INPUT-CONTENT', {'a.inputs': ['some prose']}],
  ['AP-SCRIPT-NO-RUNTIME', {'.gates.0.runtime': 'cobol'}],
  ['AP-SCRIPT-NO-COMMAND', {'a.acceptance.0.command': 'sh a && sh b'}],
  ['AP-SCRIPT-NO-COMMAND', {'preflight.script.expectExit': []}],
  ['AP-SCRIPT-RUNTIME-MISMATCH', {'smoke.steps.0.command': 'go test'}],
  ['AP-DEPENDS-UNKNOWN', {'c.depends_on': ['gate-l']}],
  ['AP-DEPENDS-CYCLE', {'a.depends_on': ['c']}],
  ['AP-HUMAN-GATE-INSIDE', {'c.depends_on': ['gate-1']}],
  ['AP-GATES-UNDECLARED', {'.gates': []}],
  ['AP-WAVE-NO-GATE', {'gate-1.depends_on': ['a'], 'pause-1.depends_on': ['gate-1', 'b']}],
  [
    'AP-WAVE-NO-BASE',
    {'c.depends_on': ['preflight'], 'pause-1.depends_on': ['gate-1', 'c'], 'gate-2.depends_on': ['pause-1']},
  ],
  ['AP-WAVE-SCOPE-OVERLAP', {'a.writeScope': ['Cargo.toml'], 'b.writeScope': ['crates/a/**']}],
  ['AP-WAVE-SCOPE-OVERLAP', {'a.writeScope': ['Src/A.go'], 'b.writeScope': ['src/a.go']}],
  ['AP-WAVE-ORDER', {'count.depends_on': ['pause-1'], 'smoke.depends_on': ['count', 'gate-2']}],
  ['AP-SWARM-INCOMPLETE', {'a.swarm': 3}],
  ['AP-SWARM-INCOMPLETE', {'a.swarm': 3, 'a.referee': {agentType: 'r', model: 'gpt'}}],
  ['AP-GATE-NOT-PRIMARY', {'gate-1.where': 'worktree'}],
  ['AP-SMOKE-NOT-SCRATCH', {'smoke.where': 'primary'}],
  ['AP-SMOKE-UNDECLARED', {'smoke.steps': undefined}],
  ['AP-AGENT-CONFLICT', {'a.tools': ['Read']}],
  ['AP-AGENT-KEYS-UNAPPLIED', {'a.agentType': 'other', 'a.skills': ['x']}],
  ['AP-AUTHOR-KIND', {'count.writeScope': ['x/**']}],
  ['AP-AUTHOR-LANG', {'count.script.runtime': 'go', 'count.script.command': 'go run x.go'}],
  ['AP-AUTHOR-COMMAND', {'count.script.command': 'node other.mjs'}],
  [
    'AP-AUTHOR-COMMAND',
    {'count.script.runtime': 'powershell', 'count.script.command': 'pwsh .claude/workflows/demo.steps/count.ps1'},
  ],
  ['AP-AUTHOR-NO-CONTRACT', {'count.script.author.purpose': ' '}],
  ['AP-AUTHOR-NO-CONTRACT', {'count.script.author.sample.expectExit': [7]}],
])('%s for %j', (rule, changes) => {
  expect(problemsOf(changes).map((problem) => problem.rule)).toEqual([rule])
})

test.each([
  [{'fix.when.field': 'blockng'}, 'Did you mean: blocking'],
  [{'fix.when.node': 'smoke'}, 'must be in its depends_on'],
  [{'a.depends_on': ['c']}, 'a → c → pause-1 → gate-1 → a'],
  [{'.integration.branch': 'main/next'}, 'must differ'],
  [{'.integration.branch': '-x'}, 'name of a branch'],
  [{'.integration': undefined}, 'is missing'],
  [{'.offLimits': ['src']}, 'Write "src/**"'],
  [{'c.wave': 3, 'gate-2.wave': 3}, 'without gaps'],
  [{'preflight.script.command': 'python3 x.py {wave}'}, '{wave} has no value'],
  [{'a.output_schema.required': ['notes']}, 'must have branch, baseSha'],
  [{'b.id': 'a'}, 'used twice'],
])('%j is rejected: %s', (changes, message) => {
  expect(problemsOf(changes)).toEqual([expect.objectContaining({message: expect.stringContaining(message)})])
})

test.each([
  [{}],
  [{'a.model': null, '.budget': null, '.comment': 'kept'}],
  [{'pause-1.where': 7}],
  [{'b.writeScope': ['a/**'], 'b.depends_on': ['a']}],
])('%j is valid', (changes) => {
  expect(validateDesign(changed(changes))).toMatchObject({warnings: []})
})

test('one pass reports every problem, and a misspelt key is named', () => {
  const rules = problemsOf({'a.model': 'x', 'c.writeScope': [], '.gates': [], 'b.writeScope': ['a/b']}).map(
    ({rule}) => rule,
  )
  expect(rules.sort()).toEqual([
    'AP-GATES-UNDECLARED',
    'AP-NODE-BAD-MODEL',
    'AP-NODE-NO-SCOPE',
    'AP-WAVE-SCOPE-OVERLAP',
  ])
  const {warnings} = validateDesign(changed({'a.acceptance': undefined, 'a.acceptence': []}))
  expect(warnings[0].message).toContain('Did you mean: acceptance')
})

test('whatever value stands wherever, it is accepted or a problem is named', () => {
  const placesIn = (value, path) =>
    typeof value === 'object'
      ? Object.entries(value).flatMap(([key, member]) => [`${path}.${key}`, ...placesIn(member, `${path}.${key}`)])
      : []
  const places = fc.constantFrom(...placesIn(valid(), ''))
  holds(
    fc.property(places, fc.option(fc.jsonValue({maxDepth: 2}), {nil: undefined}), (place, value) => {
      const validation = validateDesign(changed({[place]: value}))
      return 'design' in validation || validation.problems.length > 0
    }),
    400,
  )
})

test('the hash is that of canonical JSON', () => {
  expect(digestOf({b: [1, null], a: {é: 'ü', 10: 1, 9: 2}})).toBe(sha256('{"a":{"10":1,"9":2,"é":"ü"},"b":[1,null]}'))
})

test.each([
  [{'b.goal': 'other'}, ['b', 'gate-1', 'pause-1', 'c', 'gate-2', 'count', 'smoke', 'review', 'fix']],
  [{'review.model': 'opus'}, ['review', 'fix']],
  [{'.budget': {totalDispatches: 9}}, []],
])('the edit %j voids %j', (changes, voided) => {
  const [before, after] = [keysOf(valid()), keysOf(changed(changes))]
  expect([...after.keys()].filter((id) => before.get(id) !== after.get(id))).toEqual(voided)
})

test.each([
  [['new/**', 'test/**'], 'node --test', 'failed', ['new/**']],
  [['test/**'], 'node --test test/old.test.js test/new.test.js', 'failed', ['test/new.test.js']],
  [['cmd/**'], 'go test ./cmd/...', 'no-tests', ['cmd/**']],
  [['cmd/**'], 'go test ./cmd/...', 'failed', []],
])('a row in %j, whose check "%s" is %s on the base, owns the tests %j', (writeScope, command, finding, own) => {
  const task = taskOf({offLimits: []}, {goal: 'g', writeScope, acceptance: [{command}]})
  expect(withOwnTests(task, ['cmd/main.go', 'test/old.test.js'], {results: [{finding}]}).changesTests).toEqual(own)
})

test('descent is reachability', () => {
  const edges = fc.array(fc.array(fc.nat(), {maxLength: 2}), {minLength: 30, maxLength: 70})
  holds(
    fc.property(edges, (picks) => {
      const nodes = picks.map((some, at) => ({
        id: `${at}`,
        depends_on: at === 0 ? [] : some.map((pick) => `${pick % at}`),
      }))
      const reached = []
      for (const {depends_on} of nodes) reached.push(new Set(depends_on.flatMap((id) => [id, ...reached[id]])))
      const {descends} = graphOf(nodes.toReversed())
      return nodes.every((node) => nodes.every((other) => descends(node, other) === reached[node.id].has(other.id)))
    }),
    40,
  )
})

test.each([
  ['passed', 'passed', undefined, undefined],
  ['failed', 'failed', 'script', 'both'],
  ['passed', 'failed', 'script', 'primary-only'],
  ['missing-file', 'passed', 'script', 'clean-only'],
  ['passed', 'timeout', 'environment', undefined],
  ['no-tests', 'no-tests', 'environment', undefined],
  ['missing-tool', 'passed', 'environment', undefined],
])('a gate that is %s when clean and %s with local files stops with %s', (clean, primary, kind, source) => {
  const halt = verdictOf([{gate: 'g', clean: {finding: clean}, primary: {finding: primary}}], {
    branch: 'i',
    target: 'main',
  })
  expect([halt?.kind, halt?.findings?.[0].source]).toEqual([kind, source])
})
