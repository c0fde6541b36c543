import {existsSync} from 'node:fs'
import {expect, test} from 'vitest'
import {findProgram} from '../../../src/engine/process/environment.ts'
import {approved, designOf, nodeOf, row, sh, strict} from '../../support/designs.ts'
import {project} from '../../support/plans.ts'

const STEP = 'analysis/arbeitsplan/demo-run/steps/step.sh'

/** A design whose last script is authored. The author answers with each of `sources` in turn. */
async function authored(runtime, sources, waves = [[row('a')]]) {
  const design = designOf(waves, {scripts: [{id: 'step', goal: 'Say ok', runtime}]})
  const step = Object.assign(nodeOf(design, 'step'), {
    retries: sources.length - 1,
    output_schema: strict({ok: {type: 'boolean'}}),
  })
  step.script.parse = 'json'
  const repo = await approved(design, {step: 'cat $HOME/source.$(grep -c author $HOME/calls)'})
  for (const [at, source] of sources.entries())
    repo.write({[repo.inHome(`source.${at + 1}`)]: JSON.stringify({source})})
  return repo
}

const LANGUAGES = [
  ['shell', 'bash', `echo '{"ok": true}'`],
  ['powershell', 'pwsh', `'{"ok": true}'`],
  ['ruby', 'ruby', `puts '{"ok": true}'`],
  ['node', 'node', 'console.log(JSON.stringify({ok: true}))'],
  ['python', 'python3', `print('{"ok": true}')`],
]

for (const [runtime, program, source] of LANGUAGES) {
  test.runIf(findProgram(program))(`a step in ${runtime} is checked, sent back once, and run`, async () => {
    const repo = await authored(runtime, [`${source}\n)`, source])
    const {exit, nodes, halt} = await repo.run()
    expect([exit, halt, nodes.find(({id}) => id === 'step').output]).toEqual([0, null, {ok: true}])
    expect(repo.read(repo.inHome('brief.step'))).toContain('its syntax check failed')
  })
}

test('a step whose sample breaks its contract never runs, and its tries are bounded', async () => {
  const repo = await authored('shell', [`touch litter; echo '{"ok": 1}'`])
  await repo.run()
  expect(await repo.run()).toMatchObject({
    exit: 1,
    halt: {reason: expect.stringMatching(/AUTHOR CONTRACT.*does not fit/)},
  })
  expect(repo.calls().filter((call) => call === 'author')).toHaveLength(1)
  expect(existsSync(`${repo.root}/litter`)).toBe(false)
})

test('a step that is edited is verified again, and a teammate runs the saved design with it', async () => {
  const repo = await authored('shell', [`echo '{"ok": true}'`], [[row('a')]])
  repo.edit((design) =>
    Object.assign(nodeOf(design, 'smoke'), {skip: undefined, steps: [sh('test -e designs/demo.md')]}),
  )
  await repo.approve()
  expect(await repo.run()).toMatchObject({exit: 1, halt: {node: 'smoke'}})
  repo.edit((design) => Object.assign(nodeOf(design, 'step'), {goal: 'Say <b>ok</b> | again'}))
  await repo.approve()
  repo.write({[STEP]: 'exit 9'})
  expect((await repo.run()).halt.reason).toContain('its sample check failed')
  repo.write({[STEP]: `echo '{"ok": false}'`})
  await repo.run()

  repo.write({'designs/demo.md': 'mine'})
  expect(await repo.json(['plan', 'save'])).toMatchObject({exit: 2, error: {code: 'file-exists'}})
  repo.sh('rm designs/demo.md')
  expect((await repo.json(['plan', 'save'])).files).toHaveLength(3)
  repo.sh('git add -A; git commit -qm design; git clone -q . ../teammate')
  const runbook = repo.read('designs/demo.md')
  expect(runbook).toContain(String.raw`Say \<b\>ok\</b\> \| again`)
  let last = {}
  for (const [, line] of runbook.matchAll(/^werk (.*)/gm))
    last = await repo.json(line.split(' '), {cwd: `${repo.dir}/teammate`})
  expect(last).toMatchObject({exit: 0, state: 'done', spent: {dispatches: 1}})
  expect(last.nodes.find(({id}) => id === 'step').output).toEqual({ok: false})
})

test('a design is drafted, mended once and shown, and none of its commands runs', async () => {
  const gates = [
    {id: 'test', ...sh('touch $HOME/ran')},
    {id: 'zig', runtime: 'zig', command: 'zig build'},
  ]
  const table = (scope) =>
    `cat <<'END'\n${JSON.stringify({name: 'demo', gates, waves: [{rows: [row('a'), row('b', {writeScope: [scope]})]}]})}\nEND`
  const repo = project({
    agent: `if grep -q 'can match the same file'; then\n${table('b/**')}\nelse\n${table('package.json')}\nfi`,
  })
  const design = await repo.json(['plan', 'design', 'split it', '--agent', 'agent'])
  expect(design).toMatchObject({exit: 0, approved: false, drafting: {dispatches: 2}, integration: {target: 'main'}})
  expect(design.nodes[2]).toMatchObject({
    what: 'Write b',
    where: 'writes b/**',
    when: 'after preflight',
    how: expect.stringContaining('agent'),
  })
  expect(design.toolchains).toMatchObject([
    {name: 'shell', status: 'present'},
    {status: findProgram('zig') ? 'present' : 'missing'},
  ])
  expect(await repo.json(['plan', 'run'])).toMatchObject({exit: 4, next: `werk plan approve ${design.runId}`})
  expect([existsSync(repo.inHome('ran')), repo.git('status', '--porcelain'), repo.git('branch')]).toEqual([
    false,
    '',
    '* main',
  ])
})

test("a design's own toolchain is probed only once it is approved, and before anything is paid for", async () => {
  const design = designOf([[row('a')]])
  design.toolchains = {shell: {executables: ['sh'], version: sh('touch $HOME/probed; false').command}}
  const repo = await approved(design)
  expect(existsSync(repo.inHome('probed'))).toBe(false)
  expect(await repo.run()).toMatchObject({
    exit: 3,
    halt: {reason: expect.stringContaining('toolchain shell is missing')},
  })
  expect(repo.calls()).toEqual([])
})
