import fc from 'fast-check'
import {describe, expect, test} from 'vitest'
import manifest from '../../../oclif.manifest.json'
import {adviseOnBackend} from '../../../src/engine/advice/backend.ts'
import {fitsOf} from '../../../src/engine/advice/fit.ts'
import {adviseOnPatterns} from '../../../src/engine/advice/patterns.ts'
import {WORKFLOWS} from '../../../src/engine/advice/workflows.ts'
import {BACKEND_REASONS} from '../../../src/engine/plan/catalog/backends.ts'
import {validateWorkflow} from '../../../src/engine/plan/rules/validate.ts'
import {createRepo} from '../../support/sandbox.ts'
import {build, fixture, judge, script, workflow} from '../../support/workflows.ts'

const ROWS = BACKEND_REASONS.map(({id}) => id)

test('every command that the advice names exists, with its flags', () => {
  const lines = [
    ...adviseOnPatterns(undefined).patterns.map(({command}) => command),
    ...WORKFLOWS.flatMap(({steps}) => steps.map(({run}) => run)),
    ...ROWS.flatMap((id) =>
      [true, false].map((hasOneRightAnswer) => adviseOnBackend({reasons: [id], hasOneRightAnswer}).next),
    ),
  ]
  for (const [, topic, verb, ...words] of lines.filter(Boolean).map((line) => line.split(' '))) {
    const flags = words.filter((word) => word.startsWith('--') && word !== '--help').map((word) => word.slice(2))
    expect(Object.keys(manifest.commands[`${topic}:${verb}`].flags)).toEqual(expect.arrayContaining(flags))
  }
})

test('a rejected pattern comes with what replaces it, and each figure with its basis', () => {
  expect(adviseOnPatterns('Serial fix loop')).toMatchObject({
    rejected: [{id: 'serial-fix-loop'}],
    patterns: [{id: 'best-of-n', width: {basis: 'reasoned'}, cost: {basis: 'measured'}}],
  })
  expect(() => adviseOnPatterns('best-of')).toThrow(expect.objectContaining({hint: 'Did you mean: best-of-n'}))
})

describe('the backend', () => {
  test.each([
    [[], undefined, undefined],
    [['writes-shared-tree'], 'matrix', ['writes-shared-tree']],
    [['runtime-fanout-width', 'writes-shared-tree'], 'in-session', ['writes-shared-tree', 'runtime-fanout-width']],
    [['script-sequence', 'does-it-fire'], 'matrix', ['does-it-fire']],
    [['writes-shared-tree', 'fixed-graph-returns-data'], 'matrix', ['writes-shared-tree']],
    [['context-exceeds-session'], 'workflow', ['context-exceeds-session']],
  ])('for %j is %s', (reasons, kind, why) => {
    const {backend} = adviseOnBackend({reasons})
    expect([backend?.kind, backend?.why]).toEqual([kind, why])
  })

  test('is one that the first row permits and the compiler accepts, whatever applies', () => {
    const property = fc.property(fc.subarray(ROWS, {minLength: 1}), (reasons) => {
      const {backend} = adviseOnBackend({reasons: reasons.toReversed()})
      expect(backend.why[0]).toBe(reasons[0])
      expect(validateWorkflow(workflow([build(), judge()], {backend}), []).problems).toEqual([])
    })
    fc.assert(property, {seed: 9})
  })

  test('is read from the phases of a spec, with what else would have to change', () => {
    const advise = (phases, ...reasons) => adviseOnBackend({reasons, spec: workflow(phases, {backend: undefined})})
    expect(advise([script('sh x')]).backend.kind).toBe('in-session')
    expect(advise([build(), judge()])).toMatchObject({
      backend: {acknowledgedGaps: ['workflow-tool-unhooked']},
      changes: [],
    })
    expect(advise([fixture(), build()], 'context-exceeds-session').backend.kind).toBe('matrix')
    expect(advise([build({agentType: 'a:b'})], 'does-it-fire').changes).toMatchObject([{where: 'phases[0] (build)'}])
  })
})

describe('plan start', () => {
  test.each([
    ['add a per-key rate limit to the search endpoint', 'build'],
    ['Please add a crash report to the CLI', 'build'],
    ['build a feature', 'build'],
    ['split the monolith into three packages', 'waves'],
    ['migrate the whole codebase to ESM', 'waves'],
    ['make a roadmap for team accounts', 'roadmap'],
    ['add a roadmap page', 'build'],
    ['which workflow fits fixing this bug?', 'fix'],
    ['the export doesn’t work since Tuesday', 'fix'],
    ['harden the ingest pipeline', 'harden'],
    ['help me understand this repo', 'understand'],
    ['how does the cache work?', 'understand'],
    ['design a settings screen', 'design-ui'],
    ['review my plugin', 'review-plugin'],
    ['run this prompt with and without the plugin', 'compare'],
    ['is haiku as good as sonnet here', 'compare'],
    ['is my branch ready to merge?', 'verify-merge'],
    ['are my tests any good', 'check-tests'],
    ['stop the agent from pushing before the tests ran', 'enforce-order'],
    ['what is the capital of France', undefined],
    ['write a poem about autumn', undefined],
    ['make me a sandwich', undefined],
  ])('%s: %s', (task, id) => expect(fitsOf(task)[0]?.id).toBe(id))

  test('names what is missing and how to install it, and writes nothing', async () => {
    const repo = createRepo()
    const installs = async () =>
      (await repo.json(['plan', 'start', 'explain this repo'])).missing.map(({install}) => install)
    expect(await installs()).toEqual([
      'npm install -g @anthropic-ai/claude-code',
      'claude plugin marketplace add Anselmoo/werkstoff',
      'claude plugin install befund@werkstoff',
    ])
    repo.write({
      '../home/.claude/plugins/installed_plugins.json':
        '{"version": 2, "plugins": {"befund@werkstoff": [{"scope": "user"}]}}',
    })
    expect((await installs()).at(-1)).toBe('claude plugin enable befund@werkstoff')
    repo.write({'../home/.claude/settings.json': '{"enabledPlugins": {"befund@werkstoff": true}}'})
    expect(await installs()).toHaveLength(1)

    const fix = await repo.json(['plan', 'start', "fix $& it's broken"])
    expect([fix.permissionMode, fix.steps[0].run]).toEqual([
      'acceptEdits',
      String.raw`werk gate change 'fix $& it'\''s broken'`,
    ])
    expect(await repo.json(['plan', 'start', 'book a flight'])).toMatchObject({workflow: null, exit: 0})
    expect(repo.git('status', '--porcelain', '--ignored')).toBe('')
  })
})
