import {readdirSync} from 'node:fs'
import {join} from 'node:path'
import {describe, expect, test} from 'vitest'
import {agent, bash, captured, DECLARATION, fenced, guardedRepo, write} from './support.ts'

const LOCK = 'analysis/arbeitsplan/run_scope.json'
const RUN = 'analysis/arbeitsplan/r1'
const [C1, C2] = ['.arbeitsplan/r1/c1', '.arbeitsplan/r1/c2']
const lines = (...entries) => entries.map((entry) => `${JSON.stringify(entry)}\n`).join('')

function openRun(lock = {}) {
  const repo = guardedRepo(undefined, {
    '.gitignore': 'dist/\n.arbeitsplan/\n',
    'README.md': '',
    'src/a.ts': '',
    'src/a.test.ts': '',
  })
  for (const worktree of [C1, C2]) repo.git('worktree', 'add', '-q', worktree)
  const candidates = [C1, C2].map((path, index) => ({id: `c${index + 1}`, worktree: join(repo.root, path)}))
  const defaults = {
    runId: 'r1',
    phase: 'build',
    kind: 'fanout-redundant',
    sharedTreeWritable: false,
    writeScope: ['src/**'],
  }
  repo.write({
    [LOCK]: JSON.stringify({...defaults, candidates, budget: {totalDispatches: 3}, ...lock}),
    [`${RUN}/workflow.json`]: JSON.stringify({refereeOwned: ['*.test.ts']}),
  })
  return {...repo, ledger: () => readdirSync(join(repo.root, RUN, 'dispatch'))}
}

async function expectReasons(repo, cases) {
  for (const [call, reason, cwd = '.'] of cases) {
    const objection = await repo.judge(call, {cwd: join(repo.root, cwd)})
    expect(objection?.reason, JSON.stringify(call)).toEqual(reason && expect.stringContaining(reason))
  }
}

describe('writes', () => {
  test('during a fan-out', async () => {
    const repo = openRun()
    repo.sh(`ln -s ../../../../src ${C1}/src/shared`)
    await expectReasons(repo, [
      [write(`${C1}/src/b.ts`), undefined],
      [write('b.ts'), undefined, `${C1}/src`],
      [bash('mkdir -p .takt/r1 && touch .takt/r1/built > /tmp/log 2>/dev/null'), undefined],
      [bash('echo > dist/out.js'), undefined, C1],
      [write(`${C1}/README.md`), "'README.md' is outside the write scope (src/**)"],
      [bash('rm README.md'), 'outside the write scope', C1],
      [write(`${C1}/src/a.test.ts`), 'is protected'],
      [write('src/a.ts'), 'shared tree'],
      [bash('rm draft.md'), 'shared tree'],
      [bash('rm draft.md && git restore README.md'), undefined, C1],
      [bash(`echo > ${repo.root}/src/a.ts`), 'shared tree', C1],
      [write('../c2/src/a.ts'), 'sibling', C1],
      [write(`${C1}/src/shared/a.ts`), 'a link leads'],
      [write('../elsewhere.ts'), 'outside the repository'],
      [bash('touch "$1"'), 'not spelled out'],
      [{tool_name: 'Write', tool_input: {}}, 'ARBEITSPLAN_DISABLE_GUARD=1'],
      [write(LOCK), 'A person has to allow it'],
      [bash(`rm -r ${RUN}`), 'A person has to allow it'],
    ])
  })

  test('a subagent keeps to the first worktree that it writes', async () => {
    const by = (agent_id, worktree) => ({...write(`${worktree}/src/a.ts`), agent_id})
    await expectReasons(openRun(), [[by('x', C1)], [by('y', C2)], [by('x', C1)], [by('x', C2), 'sibling']])
  })

  test('a single writer has the shared tree, and only the fixture phase has the protected files', async () => {
    const single = {sharedTreeWritable: true, candidates: []}
    await expectReasons(openRun({...single, kind: 'single-writer'}), [
      [write('src/a.ts')],
      [write('README.md'), 'scope'],
      [write('src/a.test.ts'), 'protected'],
    ])
    await expectReasons(openRun({...single, kind: 'referee-fixture'}), [[write('src/a.test.ts')]])
    await expectReasons(openRun({...single, writeScope: []}), [[write('src/a.ts'), 'which is empty']])
  })

  test('work in another worktree is not swept in', async () => {
    const repo = openRun({budget: {}})
    repo.git('worktree', 'add', '-q', '../other')
    await expectReasons(repo, [
      [write('README.md'), undefined, '../other'],
      [agent('helper'), undefined, '../other'],
      [write(`${repo.root}/README.md`), 'shared tree', '../other'],
    ])
    expect((await repo.hook({cwd: join(repo.dir, 'other')}, {event: 'stop'})).exitCode).toBe(0)
  })

  test.each([
    ['{"runId": "r1"}', '"phase"'],
    ['{"runId": "../x", "phase": "p"}', '"runId"'],
    ['{"run', 'not a JSON object'],
  ])('the damaged lock %s denies all but its repair', async (text, cause) => {
    const repo = guardedRepo(undefined)
    repo.write({[LOCK]: text})
    await expectReasons(repo, [
      [write('README.md'), cause],
      [write(LOCK), 'A person has to allow it'],
    ])
    expect(await repo.verdict(write('README.md'), {env: {ARBEITSPLAN_DISABLE_GUARD: '1'}})).toBe('pass')
  })
})

describe('dispatches', () => {
  test('are recorded under the signature that arbeitsplan gives them, and count once under either name', async () => {
    const repo = openRun()
    const call = (tool) => agent('arbeitsplan:candidate-builder', '\u00e9', tool)
    await expectReasons(repo, [[call('Agent')], [call('Agent'), 'identical'], [call('Task'), 'identical']])
    expect(repo.ledger()).toEqual(['584cf075e75d59527f6a7932f95e3ff1.json'])
  })

  test.each([
    ['identical', () => 'same', 1],
    ['different', String, 3],
  ])('of 20 %s ones at once, as many pass as may', async (_, promptOf, admitted) => {
    const repo = openRun()
    const results = await Promise.all(
      Array.from({length: 20}, (_, index) => repo.hook(agent('builder', promptOf(index)))),
    )
    expect(results.filter(({exitCode}) => exitCode === 0)).toHaveLength(admitted)
    expect(results.filter(({stderr}) => /identical|budget of 3/.test(stderr))).toHaveLength(20 - admitted)
    expect(repo.ledger()).toHaveLength(admitted)
  })

  test('one that a beat refuses, or that is only asked about, is not counted', async () => {
    const repo = openRun()
    repo.write({[DECLARATION]: fenced({beats: [{id: 'b', skills: ['builder'], require: '.takt/go'}]})})
    await expectReasons(repo, [[agent('builder'), "beat 'b'"]])
    repo.write({'.takt/go': ''})
    expect((await repo.json(['takt', 'check', '--skill', 'builder'])).exit).toBe(0)
    await expectReasons(repo, [[agent('builder')]])
    expect(repo.ledger()).toHaveLength(1)
  })

  test('without a budget none passes', async () => {
    await expectReasons(openRun({budget: {totalDispatches: 0}}), [
      [agent('builder'), 'no budget'],
      [write(`${C1}/src/a.ts`)],
    ])
  })

  test.each([
    ['d2', 'd:x', undefined, 'in_progress'],
    ['d2', 'a:x', 'cycle (a -> b -> c -> a)', 'denied'],
    ['d3', 'e:x', 'depth of 3', 'denied'],
    ['loop', 'e:x', undefined, 'in_progress'],
  ])('below %s, delegating to %s', async (delegationParent, target, reason, status) => {
    const repo = openRun({delegationParent})
    const chain = lines(
      {id: 'd1', parent: null, source: 'a', target: 'b:x'},
      {id: 'd2', parent: 'd1', source: 'b', target: 'c:x'},
      {id: 'd3', parent: 'd2', source: 'c', target: 'd:x'},
      {id: 'loop', parent: 'loop', source: 'a', target: 'b:x'},
    )
    repo.write({[`${RUN}/delegation.jsonl`]: `not json\n${chain}`})
    await expectReasons(repo, [[agent(target), reason]])
    const last = JSON.parse(repo.read(`${RUN}/delegation.jsonl`).trim().split('\n').at(-1))
    expect(last).toMatchObject({runId: 'r1', parent: delegationParent, target, pattern: 'serial', status})
  })
})

describe('stop', () => {
  const event = (status, node_id = 'build') => ({kind: 'event', node_id, status})
  const stop = (repo, name, options) => repo.hook(captured(name, repo.root), {event: 'stop', ...options})

  test.each([
    ['claude-stop-none', 2],
    ['codex-stop-none', 2],
    ['gemini-afteragent-none', 2],
    ['claude-stop-none-active', 0],
    ['claude-stop-none-background-task', 0],
  ])('%s exits %i while a phase is open', async (name, exit) => {
    expect((await stop(guardedRepo(), name)).exitCode).toBe(0)
    expect((await stop(openRun(), name)).exitCode).toBe(exit)
  })

  test.each([
    [lines(event('opened'), event('closed')), ''],
    [lines(event('opened'), event('halted')), ''],
    [lines(event('opened'), event('closed', 'other')), 'Record the phase as closed, or close it with a halt'],
    [lines(event('closed'), event('opened')), 'no terminal event'],
    [`damaged\n${lines(event('closed'))}`, 'run.jsonl:1 is not JSON'],
  ])('with the record %j', async (record, reason) => {
    const repo = openRun()
    repo.write({[`${RUN}/run.jsonl`]: record})
    expect(await stop(repo, 'claude-stop-none')).toMatchObject({
      exitCode: reason ? 2 : 0,
      stderr: expect.stringContaining(reason),
    })
  })

  test('neither a torn payload nor a switched-off guard traps a session', async () => {
    const repo = openRun()
    expect((await repo.hook('{"stop_ho', {event: 'stop'})).exitCode).toBe(0)
    expect((await stop(repo, 'claude-stop-none', {env: {ARBEITSPLAN_DISABLE_GUARD: '1'}})).exitCode).toBe(0)
  })
})
