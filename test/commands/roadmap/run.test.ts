import {existsSync} from 'node:fs'
import {join} from 'node:path'
import {expect, test} from 'vitest'
import {BUILDER, deedsOf, phase, proposal, roadmapProject, step, TREE} from '../../support/roadmaps.ts'
import {WERK} from '../../support/sandbox.ts'

const MET = {criteria: [{criterion: 'it is there', check: 'test -f src/value.txt'}]}
const WAITS = `touch "$HOME/started"; until [ -f "$HOME/go" ]; do sleep 0.05; done; ${BUILDER}`

test('builds and lands steps, skips one that is met, measures the exit and recalibrates once', async () => {
  const repo = roadmapProject()
  const questions = [{question: 'Which colour?', recommended: 'Green.'}]
  await repo.accept(
    proposal([phase('p1', [step('s2', {dependsOn: ['s1']}), step('s1'), step('s3', MET)])], {questions}),
  )
  await repo.roadmap('update', 'learn', 'p1', 'one day see test/later.test.js')
  const first = await repo.roadmap('run', '--steps', '1', '--commit')
  expect([deedsOf(first), first.exit, first.decision]).toEqual([['s1 landed'], 0, 'continue'])
  expect(repo.git('log', '-1', '--format=%s', '--name-only')).toBe('write src/s1.txt\n\nsrc/s1.txt')
  expect(repo.briefOf('s1')).toMatch(/Which colour\? Green\..*one day see test\/later.test.js.*a1: it is there/s)
  const {runId} = first.deeds[0]
  expect(JSON.parse(repo.read(`analysis/arbeitsplan/${runId}/workflow.json`)).werk.node).toBe('s1')
  expect(repo.node('s1')).toMatchObject({
    status: 'done',
    closed: {by: 'measurement'},
    links: [{kind: 'run', ref: runId}, {kind: 'commit'}],
  })

  const rest = await repo.roadmap('run')
  expect(deedsOf(rest)).toEqual(['s2 landed', 's3 already-met', 'p1 closed', 'p1 recalibrated'])
  expect(await repo.roadmap('run')).toMatchObject({decision: 'finished', deeds: [], exit: 0})
  expect(repo.calls()).toEqual(['builder c1', 'builder c1', 'planner'])
  expect(repo.node('r1').links.at(-1)).toMatchObject({kind: 'recalibration', label: 'All as planned'})

  const {redo} = await repo.json(['plan', 'undo', rest.deeds[0].runId])
  expect(['s1', 's2', 'p1'].map((id) => repo.node(id).status)).toEqual(['done', 'blocked', 'active'])
  expect(await repo.roadmap('run')).toMatchObject({deeds: [], exit: 4})
  await repo.json(redo.split(' ').slice(1))
  expect(deedsOf(await repo.roadmap('run'))).toEqual(['s2 landed', 'p1 closed'])
})

test("a step cannot lower its phase's exit, by its script or by what that reads", async () => {
  const cheats = 'case $WERK_CANDIDATE in c1) echo false > verify.sh;; c2) echo "exit: ;" > Makefile;; *) seq 9 > src/x'
  const repo = roadmapProject({
    agents: {builder: `${cheats};; esac; ${BUILDER}`},
    files: {'verify.sh': 'test -f src/more.txt\n', Makefile: 'missing\n'},
  })
  const criteria = ['sh verify.sh', 'grep exit Makefile'].map((check) => ({criterion: 'x', check}))
  await repo.accept(proposal([phase('p1', [step('s1', {scope: []})], {criteria})]))
  const {deeds} = await repo.roadmap('run', '--candidates', '3', '--budget-usd', '4')
  const {landed, candidates, budget} = await repo.json(['plan', 'status', deeds[0].runId])
  expect([landed, budget.usd, ...candidates.map(({reason}) => reason)]).toEqual([
    'c3',
    10,
    'it changes verify.sh, by which more of p1 is judged',
    'the check of p1 passes only with its own changes to Makefile',
    undefined,
  ])
})

test('a step that fails stalls no other, and its second block brings options', async () => {
  const repo = roadmapProject()
  await repo.accept(proposal([phase('p1', [step('s1'), step('s2')])]))
  repo.sh('touch "$HOME/fail-s1"')
  const first = await repo.roadmap('run')
  expect([deedsOf(first), first.exit]).toEqual([['s1 blocked', 's2 landed'], 4])
  expect(first.options.map(({id}) => id)).toEqual(['run', 'edit', 'retry', 'recalibrate', 'close', 'drop'])
  expect(await repo.roadmap('run')).toMatchObject({deeds: [], exit: 4})

  await repo.roadmap('update', 'retry', 's1', 'MY-HINT')
  const options = [{label: 'Prepare first', changes: [{op: 'add', phase: 'p1', step: step('s0')}]}]
  repo.answer('planner', {summary: 'It lacks groundwork', options})
  const second = await repo.roadmap('run')
  expect(deedsOf(second)).toEqual(['s1 blocked', 's1 recalibrated'])
  expect(repo.briefOf('s1')).toMatch(/An earlier try stopped.*MY-HINT/s)
  expect(second.options[0]).toMatchObject({
    label: expect.stringContaining('$ test -f src/s0.txt'),
    command: `werk roadmap update choose s1 1 --revision ${repo.node('s1').revision}`,
  })
  expect(await repo.roadmap('update', 'choose', 's1', '1')).toMatchObject({node: {status: 'active', dependsOn: ['s0']}})
  expect(await repo.roadmap('next')).toMatchObject({decision: 'continue', node: {id: 's0'}})
})

test('a blocked step goes on once a person has brought its run to a winner', async () => {
  const repo = roadmapProject()
  await repo.accept(proposal())
  repo.sh('touch "$HOME/fail-s1"')
  const {options, deeds} = await repo.roadmap('run')
  repo.sh('rm "$HOME/fail-s1"')
  expect(await repo.json(options[0].command.split(' ').slice(1))).toMatchObject({state: 'won'})
  expect((await repo.roadmap('run')).deeds[0]).toMatchObject({result: 'landed', runId: deeds[0].runId})
  expect(repo.node('s1').status).toBe('done')
})

test('what was not measured as met does not close', async () => {
  const repo = roadmapProject()
  const unjudged = step('s1', {criteria: [...step('s1').criteria, 'it is lovely']})
  const exit = (check) => ({criteria: [{criterion: 'x', check}], dependsOn: []})
  await repo.accept(
    proposal([
      phase('p1', [unjudged, step('s4', {criteria: [...MET.criteria, 'it is neat']})]),
      phase('p2', [step('s2', MET)], exit('false')),
      phase('p3', [step('s3', MET)], exit('no-such-tool')),
    ]),
  )
  expect(deedsOf(await repo.roadmap('run'))).toEqual([
    's1 landed',
    's4 blocked',
    's2 already-met',
    'p2 blocked',
    's3 already-met',
    'p3 held',
  ])
  const {needsYou, upNext} = await repo.roadmap('board')
  expect(needsYou).toMatchObject([{id: 's1', reason: expect.stringContaining('it is lovely')}, {id: 's4'}, {id: 'p2'}])
  expect(upNext).toMatchObject([{id: 'p3', activity: 'idle'}])
  expect(repo.node('p3').timesBlocked).toBeUndefined()
})

test('a second run does nothing, a diff leaves the step in flight alone, and a kill is resumed', async () => {
  const repo = roadmapProject({agents: {builder: WAITS}})
  await repo.accept(proposal([phase('p1', [step('s1'), step('s2', MET)])]))
  const running = repo.werk(['roadmap', 'run'])
  await repo.appears('started')
  expect(await repo.roadmap('run')).toMatchObject({decision: 'wait', deeds: [], exit: 0})
  expect(await repo.roadmap('board')).toMatchObject({
    inFlight: [{id: 's1', activity: 'in-flight'}],
    next: {decision: 'wait'},
  })
  repo.answer('planner', {
    summary: 'x',
    changes: [
      {op: 'drop', node: 's2'},
      {op: 'drop', node: 's1'},
    ],
  })
  expect((await repo.roadmap('recalibrate')).error.reason).toContain('s1 is in flight')
  expect(repo.node('s2').status).toBe('active')

  const {run} = repo.node('s1')
  running.kill('SIGKILL')
  await running
  expect(await repo.roadmap('board')).toMatchObject({inFlight: [], next: {decision: 'continue'}})
  repo.sh('touch "$HOME/go"')
  const resumed = await repo.roadmap('run')
  expect(resumed.deeds[0]).toMatchObject({node: 's1', result: 'landed', runId: run})
  // A planner that has no usable answer is not paid again at every start.
  expect(resumed).toMatchObject({decision: 'finished', exit: 0})
  expect(repo.node('r1').links.at(-1).label).toContain('no usable answer')
})

test('a step that is dropped while it is built does not land', async () => {
  const repo = roadmapProject({agents: {builder: WAITS}})
  await repo.accept(proposal())
  const running = repo.roadmap('run')
  await repo.appears('started')
  await repo.roadmap('update', 'drop', 'r1')
  repo.sh('touch "$HOME/go"')
  expect(deedsOf(await running)).toEqual(['s1 superseded'])
  expect(existsSync(join(repo.root, 'src/s1.txt'))).toBe(false)
})

test('a step whose check is edited in the file does not close on the run for the old one', async () => {
  const repo = roadmapProject({agents: {builder: WAITS}})
  await repo.accept(proposal())
  const running = repo.roadmap('run')
  await repo.appears('started')
  repo.write({[TREE]: repo.read(TREE).replace('test -f src/s1.txt', 'test -f src/other.txt')})
  repo.sh('touch "$HOME/go"')
  expect(deedsOf(await running)).toEqual(['s1 superseded', 's1 blocked'])
  expect(existsSync(join(repo.root, 'src/s1.txt'))).toBe(false)
})

test('a run that landed before the kill closes its step without another builder', async () => {
  const keep = (name) => `cp "$HOME/../project/${TREE}" "$HOME/${name}.json"`
  const agents = {builder: `${keep('begun')}; ${BUILDER}`, reader: `${keep('asked')}; cat "$HOME/planner.json"`}
  const repo = roadmapProject({agents})
  await repo.accept(proposal())
  const {deeds} = await repo.roadmap('run')
  repo.write({[TREE]: repo.read(repo.inHome('begun.json'))})
  expect((await repo.roadmap('run')).deeds[0]).toEqual(deeds[0])
  expect(repo.callsOf('builder')).toBe(1)

  // As a kill leaves it between the planner's answer and the write of the tree.
  repo.write({[TREE]: repo.read(repo.inHome('asked.json'))})
  const paid = repo.callsOf('planner')
  expect([deedsOf(await repo.roadmap('run')), repo.callsOf('planner')]).toEqual([['p1 recalibrated'], paid])
})

test('a diff is applied only against the revisions that it was made for', async () => {
  const repo = roadmapProject()
  await repo.accept(proposal([phase('p1', [step('s1'), step('s2')])]))
  repo.answer('planner', {
    summary: 'x',
    changes: [
      {op: 'add', phase: 'p1', step: step('s3')},
      {op: 'drop', node: 's2'},
    ],
  })
  const stale = await repo.roadmap('recalibrate', '--dry-run')
  await repo.roadmap('update', 'edit', 's2', 'it matters after all')
  const before = repo.read(TREE)
  expect(await repo.roadmap('recalibrate', '--apply', stale.id)).toMatchObject({error: {code: 'stale'}, exit: 1})
  expect(repo.read(TREE)).toBe(before)
  expect(await repo.roadmap('recalibrate')).toMatchObject({applied: true, awaitingApproval: ['s3']})
  expect(await repo.roadmap('update', 'approve', 's3')).toMatchObject({node: {status: 'active'}})
})

test('a diff overwrites no edit to the file, and opens no plan that was dropped', async () => {
  const repo = roadmapProject()
  await repo.accept(proposal([phase('p1', [step('s1')]), phase('p2', [step('s2')])]))
  repo.answer('planner', {summary: 'x', changes: [{op: 'rewrite', node: 's2', ...MET}]})
  const rewriting = await repo.roadmap('recalibrate', '--dry-run', '--budget-usd', '5')
  repo.write({[TREE]: repo.read(TREE).replace('test -f src/s2.txt', 'test -f src/mine.txt')})
  expect(await repo.roadmap('recalibrate', '--apply', rewriting.id)).toMatchObject({error: {code: 'stale'}, exit: 1})
  expect(repo.node('s2').criteria[0].check).toBe('test -f src/mine.txt')

  for (const id of ['s1', 'p1']) await repo.roadmap('update', 'close', id, 'by hand')
  repo.answer('planner', {summary: 'x', changes: [{op: 'add', phase: 'p1', step: step('s3')}]})
  const adding = await repo.roadmap('recalibrate', '--dry-run')
  await repo.roadmap('update', 'drop', 'r1')
  expect(await repo.roadmap('recalibrate', '--apply', adding.id)).toMatchObject({exit: 1})
  expect(repo.node('r1').status).toBe('dropped')
})

test('a planner drops neither a decision nor a step that has a winner', async () => {
  const repo = roadmapProject()
  await repo.accept(proposal([phase('p1', [step('s1'), step('s2', {kind: 'decide'})])]))
  repo.sh('touch "$HOME/fail-s1"')
  const {options} = await repo.roadmap('run')
  repo.sh('rm "$HOME/fail-s1"')
  await repo.json(options[0].command.split(' ').slice(1))
  const dropping = (node, ...flags) => {
    repo.answer('planner', {summary: 'x', changes: [{op: 'drop', node}]})
    return repo.roadmap('recalibrate', ...flags)
  }
  expect((await dropping('s1')).error?.reason).toContain('s1 is in flight')
  expect((await dropping('s2')).error?.reason).toContain('Only a person closes s2')
  expect(await dropping('s2', '--yes')).toMatchObject({applied: true})
})

test('a builder cannot write the tree, by command or by file, and a session agent has to ask', async () => {
  const builder = `(cd "$HOME/../project" && ${WERK} roadmap update close s1 done 2> "$HOME/said"); echo > ${TREE}; ${BUILDER}`
  const repo = roadmapProject({agents: {builder}})
  await repo.accept(proposal([phase('p1', [step('s1', {scope: []})])]))
  const hook = async (tool_name, tool_input) =>
    (await repo.werk(['hook', 'pretooluse'], {input: JSON.stringify({cwd: repo.root, tool_name, tool_input})})).stdout
  expect(await hook('Write', {file_path: join(repo.root, TREE)})).toContain('"ask"')
  expect(await hook('Bash', {command: 'werk roadmap update approve s1'})).toContain('"ask"')
  expect(await hook('Bash', {command: 'werk roadmap board'})).toBe('')

  const {deeds} = await repo.roadmap('run')
  expect(deeds).toMatchObject([
    {result: 'blocked', reason: expect.stringContaining(`changed protected files: ${TREE}`)},
  ])
  expect(repo.read(repo.inHome('said'))).toContain('An agent that werk dispatched (builder) cannot change the roadmap')
})
