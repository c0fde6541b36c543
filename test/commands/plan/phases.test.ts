import {existsSync} from 'node:fs'
import {join} from 'node:path'
import {describe, expect, test} from 'vitest'
import {CHECK, eventsOf, outcomes, RIGHT, recordOf, verdict, WRONG} from '../../support/plans.ts'
import {
  adjudicate,
  answer,
  build,
  contract,
  fixture,
  judge,
  script,
  survey,
  synthesize,
  troupe,
  workflow,
  writer,
} from '../../support/workflows.ts'

const TWO = {checks: [CHECK, 'test -f src/second']}
const SECOND = 'touch src/second'
const referee = verdict()
const item = (id) => ({id, path: 'src/value.txt'})
const extractor = answer({items: [item('the-value')]})
const statesOf = ({phases}) => phases.map(({state}) => state).join(' ')

test('six phases: a pause before each in plan mode, consent to new checks, and no dispatch twice', async () => {
  const acceptance = [
    {id: 'a1', criterion: 'is 42', check: CHECK},
    {id: 'a2', criterion: 'new', check: 'test -f src/second'},
  ]
  const repo = troupe({
    extractor,
    referee,
    'contract-author': answer({acceptance}),
    c1: RIGHT,
    c2: `${RIGHT}; ${SECOND}`,
    adjudicator: answer({verdict: 'land', cannotEstablish: [{id: 'a2', evidence: 'thin', resolves_if: 'it is read'}]}),
  })
  const phases = [survey(), contract({mode: 'plan'}), build(), judge(), synthesize(), adjudicate({mode: 'plan'})]
  const paused = await repo.start(workflow(phases, {checks: [CHECK, 'true']}))
  expect(paused).toMatchObject({exit: 4, state: 'waiting', halt: {before: 'contract'}, next: 'werk plan run flow'})
  expect(statesOf(paused)).toBe('closed pending pending pending pending pending')
  expect(eventsOf(paused).at(-1)).toMatchObject({span: 'plan_node', node_id: 'contract', status: 'pending'})

  expect((await repo.run()).halt.reason).toMatch(/a model wrote.*\n\$ test -f src\/second$/)
  expect(await repo.run()).toMatchObject({exit: 4, winner: null, halt: {before: 'adjudicate'}})
  expect(await repo.json(['plan', 'land', '--candidate', 'c2'])).toMatchObject({exit: 4, error: {code: 'phases-ahead'}})

  const won = await repo.run()
  expect(won).toMatchObject({exit: 0, winner: 'c2', doubts: [{resolvesIf: 'it is read'}]})
  expect(won.phases[4].summary).toBe('not needed, since nothing can beat c2 on a2')
  expect(repo.calls()).toEqual([
    'adjudicator',
    'builder c1',
    'builder c2',
    'contract-author',
    ...Array(6).fill('extractor'),
    'referee',
  ])
  expect(repo.brief('builderc1')).toContain('the-value')
  expect(repo.brief('adjudicator')).toContain('+42')
  expect(await repo.json(['plan', 'land'])).toMatchObject({paths: ['src/second', 'src/value.txt']})
})

describe('a read-only fan-out', () => {
  test('doubts what a second reader, or the repository, does not bear out', async () => {
    const unsteady = `if [ "$WERK_SOURCE" = 'lib/**' ]; then echo '{"items": [{"id": "'$$'", "path": "ghost"}]}'; else ${extractor}; fi`
    const run = await troupe({extractor: unsteady}).start(workflow([survey()]))
    expect(run).toMatchObject({exit: 0, state: 'done', winner: null, next: null})
    expect(run.doubts.map(({doubt}) => doubt)).toEqual([
      expect.stringMatching(/^Two readers of lib/),
      expect.stringContaining('lists ghost'),
    ])
    expect(recordOf(run, 'phases/inventory.json').partitions).toHaveLength(3)
  })

  test('halts if too few answer, and then pays only for the rest', async () => {
    const repo = troupe({extractor: `[ -f ~/up ] || [ "$WERK_SOURCE" = 'src/**' ] && ${extractor}`, c1: RIGHT})
    const budget = {totalDispatches: 5, wallClockMinutes: 10}
    expect(await repo.start(workflow([survey(), writer()], {budget}))).toMatchObject({exit: 3, spent: {dispatches: 1}})
    repo.sh('touch ~/up')
    // One second reader, of three, leaves the writer its dispatch.
    expect(await repo.run()).toMatchObject({exit: 0, spent: {dispatches: 5}})
  })
})

test("a person's contract takes the agent's place, and a mistake in it is named", async () => {
  const repo = troupe({c1: WRONG})
  const {dir} = await repo.start(workflow([contract({mode: 'plan'}), writer()]))
  const typed = (check) =>
    repo.write({
      [join(dir, 'phases/contract.json')]:
        `\ufeff{"acceptance": [\r\n{"id": "x", "criterion": "41", "check": ${check}}]}`,
    })
  typed('null')
  expect((await repo.run()).error.message).toMatch(/contract.json:1: acceptance: at least one criterion needs a check/)
  typed('"grep 41 src/value.txt"')
  expect(await repo.run()).toMatchObject({winner: 'c1', criteria: [{id: 'x'}]})
})

describe('contests in a row', () => {
  const stacked = [
    build(),
    judge({requires: ['build-done']}),
    build({id: 'more', base: 'build', requires: ['judge-done']}),
  ]

  test('with a base, the second builds on the best of the first, and both land', async () => {
    const repo = troupe({c1: WRONG, c2: RIGHT, c3: 'true', c4: `${CHECK} && ${SECOND}`})
    const run = await repo.start(workflow(stacked, TWO))
    expect(run).toMatchObject({winner: 'c4', candidates: [{id: 'c3', reason: 'it changed nothing'}, {id: 'c4'}]})
    expect(await repo.json(['plan', 'land', '--candidate', 'c2'])).toMatchObject({
      error: {code: 'candidate-superseded'},
    })
    expect(await repo.json(['plan', 'land'])).toMatchObject({paths: ['src/second', 'src/value.txt']})
  })

  test('nothing is built on work that breaks what passed', async () => {
    const repo = troupe({builder: `${RIGHT}; echo 0 > src/sound`}, {files: {'src/sound': '1'}})
    expect(await repo.start(workflow(stacked, {checks: [CHECK, 'grep 1 src/sound']}))).toMatchObject({exit: 1})
    expect(repo.calls()).toHaveLength(2)
  })

  test('a test that an earlier phase weakened does not judge a later one', async () => {
    const repo = troupe({c1: 'echo true > src/a.test.sh', c2: SECOND}, {files: {'src/a.test.sh': CHECK}})
    const run = await repo.start(
      workflow([writer(), writer({id: 'docs'})], {checks: ['sh src/a.test.sh', TWO.checks[1]]}),
    )
    expect(run).toMatchObject({winner: null, candidates: [{reason: expect.stringContaining('src/a.test.sh')}]})
  })

  test('without a base, the second is a wider batch of the same contest', async () => {
    const run = await troupe({c3: RIGHT, builder: WRONG}).start(workflow([build(), build({id: 'wider'})]))
    expect([run.winner, ...outcomes(run)]).toEqual(['c3', 'rejected', 'rejected', 'accepted', 'rejected'])
  })

  test('a blind phase that comes later judges those that stand', async () => {
    const repo = troupe({builder: RIGHT, referee: verdict('rejected')})
    const run = await repo.start(workflow([build(), script('sh -c true', {script: {parse: 'exit-only'}}), judge()]))
    expect([run.exit, statesOf(run), ...outcomes(run)]).toEqual([1, 'closed closed closed', 'rejected', 'rejected'])
  })
})

describe('a synthesis', () => {
  test('lands where it meets what nobody did', async () => {
    const repo = troupe({c1: RIGHT, c2: `${SECOND}; touch src/clue`, synthesizer: `${RIGHT}; ${SECOND}`, referee})
    expect(await repo.start(workflow([build(), judge(), synthesize()], TWO))).toMatchObject({winner: 'c3'})
    expect(repo.brief('synthesizerc3')).toMatch(/### c1[\s\S]*a2: unmet[\s\S]*\+42[\s\S]*### c2[\s\S]*src\/clue/)
  })

  test('that measures no better leaves the plain winner', async () => {
    const repo = troupe({builder: `${RIGHT}; ${SECOND}`, synthesizer: 'rm src/second'})
    const run = await repo.start(workflow([build(), synthesize()], {checks: [CHECK, null]}))
    expect(run).toMatchObject({
      winner: 'c1',
      candidates: [{}, {}, {reason: 'it measures no better than the winner on a2'}],
    })
  })
})

describe('a script', () => {
  const files = {'report.sh': 'echo noise; echo "{\\"value\\": $(cat src/value.txt)$1}"'}

  test('runs on the winner with its placeholders filled, and again if that is amended', async () => {
    const repo = troupe({c1: RIGHT}, {files})
    const spec = workflow([writer(), script('sh report.sh {digit}')], {checks: ['grep 42 src/value.txt']})
    expect((await repo.start(spec)).error.hint).toBe('Run: werk plan run flow --arg digit=VALUE')
    expect(await repo.run('--arg', 'digit=$(id)')).toMatchObject({exit: 2})
    const run = await repo.run('--arg', 'digit=0')
    expect(recordOf(run, 'phases/script.json')).toMatchObject({exit: 0, parsed: {value: 420}})

    const {path} = await repo.json(['plan', 'open', 'c1'])
    repo.write({[join(path, 'src/value.txt')]: '42.5'})
    expect(await repo.json(['plan', 'land'])).toMatchObject({exit: 4})
    expect((await repo.json(['plan', 'status'])).halt.reason).toMatch(/^SCRIPT CONTRACT.*value: expected int/)
  })

  test.each([
    ['sh -c "exit 3"', 1, 'it exited with 3, and not with 0'],
    ['sh -c absent-tool', 3, 'absent-tool was not found'],
  ])('%s halts the run', async (command, exit, reason) => {
    expect(await troupe({}).start(workflow([script(command), writer()]))).toMatchObject({
      exit,
      halt: {reason: expect.stringContaining(reason)},
    })
  })
})

test('an adjudicator can hold a result for a person', async () => {
  const repo = troupe({c1: RIGHT, adjudicator: answer({verdict: 'hold', note: 'odd'})})
  const run = await repo.start(workflow([writer(), adjudicate()]))
  expect(run).toMatchObject({exit: 4, next: 'werk plan land flow --candidate c1 --vouch'})
  expect(await repo.run()).toMatchObject({exit: 4, spent: {dispatches: 2}})
  expect(await repo.json(run.next.split(' ').slice(1))).toMatchObject({candidate: 'c1'})
})

describe('what has to judge the candidate that lands', () => {
  const wantsSecond = script('sh -c "test -f src/second"', {script: {parse: 'exit-only'}})
  const anyValue = script('sh -c "grep 42 src/value.txt"', {script: {parse: 'exit-only'}})
  const follow = (repo, {next}) => repo.json(next.split(' ').slice(1))

  test('a runner-up does not land on the strength of a script that the winner passed', async () => {
    const repo = troupe({c1: `${RIGHT}; ${SECOND}`, c2: `${RIGHT}; touch src/x src/y`})
    expect(await repo.start(workflow([build(), wantsSecond]))).toMatchObject({winner: 'c1'})
    expect(await repo.json(['plan', 'land', '--candidate', 'c2'])).toMatchObject({error: {code: 'phases-ahead'}})
  })

  test('a script runs again when a later phase changes the leader', async () => {
    const repo = troupe({builder: RIGHT, synthesizer: SECOND, adviser: answer({note: 'go on'})})
    const phases = [build(), anyValue, contract({id: 'advise'}), synthesize()]
    expect(await follow(repo, await repo.start(workflow(phases, TWO)))).toMatchObject({candidate: 'c3'})
    expect(repo.calls().filter((role) => role === 'adviser')).toHaveLength(1)
  })

  test('a hold names the diff that was read, which goes through the scripts and is not built on', async () => {
    const parts = {c1: `${RIGHT}; ${SECOND}`, c2: RIGHT, adjudicator: answer({verdict: 'hold'})}
    expect(await troupe(parts).start(workflow([build(), adjudicate(), anyValue]))).toMatchObject({
      next: 'werk plan land flow --candidate c2 --vouch',
      phases: [{}, {}, {summary: 'exit 0'}],
    })
    expect(await troupe(parts).start(workflow([build(), adjudicate(), writer()]))).toMatchObject({
      exit: 4,
      spent: {dispatches: 3},
    })
  })

  test('nobody is asked to vouch for a candidate that fails a script', async () => {
    const repo = troupe({builder: RIGHT, referee: verdict('cannot_judge')})
    expect(await repo.start(workflow([build(), judge(), wantsSecond]))).toMatchObject({next: 'werk plan open c1 flow'})
  })

  test('a cheat does not keep the next batch from being built', async () => {
    const repo = troupe({c3: RIGHT, builder: 'echo true > src/a.test.sh'}, {files: {'src/a.test.sh': CHECK}})
    const spec = workflow([build(), build({id: 'wider'})], {checks: ['sh src/a.test.sh']})
    expect(await repo.start(spec)).toMatchObject({winner: 'c3'})
  })

  test('tests are written before anything is built, wherever their phases stand', async () => {
    const repo = troupe({c1: SECOND, builder: RIGHT, fixture: `echo '${CHECK}' > src/new.test.sh`})
    const phases = [writer({writes: 'shared'}), fixture(), fixture({id: 'twice'}), build()]
    const run = await repo.start(workflow(phases, {checks: ['sh src/new.test.sh'], refereeOwned: ['src/new.test.sh']}))
    expect(await follow(repo, run)).toMatchObject({paths: ['src/new.test.sh', 'src/second', 'src/value.txt']})
  })

  test('an amendment lands without the next contest being opened', async () => {
    const repo = troupe({c1: RIGHT})
    await repo.start(workflow([writer(), {...anyValue, mode: 'plan'}, writer({id: 'docs'})]))
    const {path} = await repo.json(['plan', 'open', 'c1'])
    repo.write({[join(path, 'src/second')]: ''})
    expect(await repo.json(['plan', 'land', '--candidate', 'c1', '--vouch'])).toMatchObject({candidate: 'c1'})
  })

  test('a workflow without candidates is offered dispatches that get it further', async () => {
    const repo = troupe({extractor, adviser: answer({note: 'fine'})})
    const halted = await repo.start(workflow([survey(), contract({id: 'advise'})]), '--dispatches', '3')
    expect([halted.state, halted.doubts[0].doubt]).toEqual(['halted', expect.stringContaining('3 second readers')])
    expect(await follow(repo, halted)).toMatchObject({state: 'done'})
  })

  test('an amendment goes through both blind phases, and its rival through neither again', async () => {
    const counts = `[ $(grep -c referee ~/heard) = 6 ] && ${verdict('rejected')} || ${referee}`
    const repo = troupe({c1: RIGHT, c2: `${RIGHT}; ${SECOND}`, referee: `echo referee >> ~/heard; ${counts}`})
    expect(await repo.start(workflow([build(), judge(), judge({id: 'again'})]))).toMatchObject({winner: 'c1'})
    const {path} = await repo.json(['plan', 'open', 'c1'])
    repo.write({[join(path, 'src/third')]: ''})
    expect((await repo.json(['plan', 'list'])).runs).toMatchObject([{next: 'werk plan run flow'}])
    expect(outcomes(await repo.run())).toEqual(['rejected', 'accepted'])
    expect(repo.calls().filter((role) => role === 'referee')).toHaveLength(6)
  })
})

describe('in-session slots that are left as they are', () => {
  const backend = {kind: 'in-session', why: ['writes-shared-tree']}
  const buildIn = (repo, {halt}, value) => repo.write({[join(halt.slots[0].path, 'src/value.txt')]: value})

  test('do not undo the work of agents that take over', async () => {
    const repo = troupe({builder: RIGHT})
    await repo.start(workflow([build()], {backend}))
    await repo.run('--agent', 'actor')
    expect(await repo.json(['plan', 'land'])).toMatchObject({candidate: 'c1', paths: ['src/value.txt']})
  })

  test('are no reason to run again', async () => {
    const repo = troupe({})
    buildIn(repo, await repo.start(workflow([build()], {backend})), '41\n')
    expect(await repo.run()).toMatchObject({next: 'werk plan run flow --widen'})
  })

  test.each([
    [['run'], {winner: 'c1'}],
    [['land', '--candidate', 'c1', '--vouch'], {candidate: 'c1'}],
  ])('keep neither a winner waiting nor the guard armed: %s', async (command, result) => {
    const repo = troupe({})
    buildIn(repo, await repo.start(workflow([build(), synthesize()], {backend, checks: [CHECK, null]})), '42\n')
    const {dir, halt} = await repo.run()
    expect(halt.slots).toMatchObject([{id: 'c3'}])
    expect(await repo.json(['plan', ...command])).toMatchObject(result)
    expect(existsSync(join(dir, '../run_scope.json'))).toBe(false)
  })
})

describe('a run that supersedes another', () => {
  test('shows its single writer the hole that the last run shared', async () => {
    const repo = troupe({builder: `if grep -q '^+41' ~/brief-builderc1; then ${RIGHT}; else ${WRONG}; fi`})
    expect(await repo.start(workflow([build(), judge()]))).toMatchObject({exit: 1})
    expect(await repo.start(workflow([writer()], {runId: 'next', supersedes: 'flow'}))).toMatchObject({winner: 'c1'})
  })

  test('is not started when each round only moves the problem', async () => {
    const repo = troupe({
      builder: RIGHT,
      referee,
      adjudicator: `echo '{"verdict": "hold", "round": {"outcome": "advanced", "blocking": "'$WERK_RUN'"}}'`,
    })
    const round = (runId, supersedes) =>
      repo.start(
        workflow([build(), judge(), adjudicate({id: 'weigh'})], {
          runId,
          supersedes,
          roundBreaker: {maxAdvancingRounds: 2},
        }),
      )
    expect(await round('one')).toMatchObject({exit: 4})
    await round('two', 'one')
    expect(await round('three', 'two')).toMatchObject({
      exit: 1,
      spent: {dispatches: 0},
      halt: {reason: expect.stringContaining('moving-residual')},
    })
  })
})

test('in-session: werk opens guarded slots, and measures what was built in them', async () => {
  const repo = troupe({referee})
  const spec = workflow([build({fanOut: 3, angles: ['x', 'y', 'z']}), judge()], {
    backend: {kind: 'in-session', why: ['writes-shared-tree']},
  })
  const {exit, halt} = await repo.start(spec)
  const [first, second] = halt.slots
  expect([exit, repo.read(first.brief)]).toEqual([4, expect.stringContaining('make it 42')])
  const write = async (path) => {
    const input = JSON.stringify({cwd: repo.root, tool_name: 'Write', tool_input: {file_path: path}})
    return (await repo.werk(['hook', 'pretooluse'], {input})).exitCode
  }
  const tries = [join(first.path, 'src/value.txt'), join(first.path, 'notes.txt'), join(repo.root, 'src/value.txt')]
  expect(await Promise.all(tries.map(write))).toEqual([0, 2, 2])
  expect(await repo.run()).toMatchObject({exit: 4})

  repo.write({[join(first.path, 'src/value.txt')]: '41\n', [join(second.path, 'src/value.txt')]: '42\n'})
  const run = await repo.run()
  expect([run.winner, ...outcomes(run), ...repo.calls()]).toEqual([
    'c2',
    'rejected',
    'accepted',
    'unmeasured',
    'referee',
  ])
  expect(existsSync(join(run.dir, '../run_scope.json'))).toBe(false)
  expect(await repo.json(['plan', 'land'])).toMatchObject({diverged: false})
})

test('status and list read a run that the plugin wrote, and nothing runs it', async () => {
  const repo = troupe({})
  const event = (span, node_id, status, detail) =>
    JSON.stringify({kind: 'event', at: '2026-09-12T09:10:00+00:00', span, node_id, status, detail})
  const files = {
    'workflow.json': JSON.stringify(workflow([build(), judge()])),
    'run.jsonl': [
      '{"kind": "header", "plugin": "arbeitsplan", "run_id": "flow", "schema": 1}',
      ...[
        event('phase build', 'build', 'opened'),
        event('phase build', 'build', 'closed'),
        event('phase judge', 'judge', 'opened'),
      ],
      event('halt', 'judge', 'halted', {reason: 'NO CANDIDATE ACCEPTED'}),
    ].join('\n'),
    'candidates/c1.json': JSON.stringify({
      candidateId: 'c1',
      measured: true,
      diff: '+++ a\n+41\n',
      filesTouched: ['a'],
      checks: [{id: 'a1', exit: 1}],
    }),
    'candidates/c2.json': JSON.stringify({candidateId: 'c2', measured: false, diff: null}),
    'referee/c1.json': JSON.stringify({candidateId: 'c1', verdict: 'rejected', perCriterion: []}),
    'dispatch/aa.json': '{}',
  }
  repo.write(
    Object.fromEntries(Object.entries(files).map(([name, text]) => [`analysis/arbeitsplan/flow/${name}`, text])),
  )
  const status = await repo.json(['plan', 'status'])
  expect(status).toMatchObject({
    state: 'halted',
    halt: {reason: 'NO CANDIDATE ACCEPTED'},
    spent: {dispatches: 1},
    candidates: [{criteria: {a1: 'unmet'}, diff: {added: 1}}, {}],
  })
  expect([statesOf(status), ...outcomes(status)]).toEqual(['closed opened', 'rejected', 'unmeasured'])
  expect((await repo.json(['plan', 'list'])).runs).toMatchObject([{runId: 'flow', state: 'halted'}])
  expect(await repo.run()).toMatchObject({error: {code: 'foreign-run'}})
})

test('AP-CHECK-NOT-RAN and warnings reject a spec only on request', async () => {
  const repo = troupe({})
  const siblings = [build(), build({id: 'more', requires: ['build-done']})]
  repo.write({'spec.json': JSON.stringify(workflow(siblings, {checks: [CHECK, 'absent-tool']}))})
  const compile = (...flags) => repo.json(['plan', 'compile', '--spec', 'spec.json', ...flags])
  expect((await compile('--strict', '--probe-checks')).problems.map(({rule}) => rule)).toEqual([
    'AP-SIBLING-INVISIBLE',
    'AP-CHECK-NOT-RAN',
  ])
  expect(await compile()).toMatchObject({exit: 0, warnings: [expect.stringContaining('AP-SIBLING-INVISIBLE')]})
})

test('a comparison does not take the dispatch that a later phase needs', async () => {
  const repo = troupe({c1: RIGHT, c2: `${RIGHT}; ${SECOND}`, referee, adjudicator: answer({verdict: 'land'})})
  const budget = {totalDispatches: 5, wallClockMinutes: 10}
  expect(await repo.start(workflow([build(), judge(), adjudicate()], {budget}))).toMatchObject({winner: 'c1'})
  expect(repo.calls()).not.toContain('comparer')
})

test('from prose, compile picks the patterns and says why', async () => {
  const scoping = {shape: 'change', scope: ['src/**'], acceptance: [{criterion: '42', check: CHECK}]}
  const scoper = answer({...scoping, oneRightAnswer: true, sources: ['src/**', 'docs/**']})
  const repo = troupe({scoper, extractor, builder: RIGHT})
  expect((await repo.json(['plan', 'compile', 'make it 42', '--referee', 'none'])).phases).toMatchObject([
    {pattern: 'map-reduce-disjoint', fanOut: 2},
    {pattern: 'best-of-n', fanOut: 1, why: expect.stringContaining('one right answer')},
    {id: 'land'},
  ])
  expect(await repo.run()).toMatchObject({winner: 'c1', spent: {dispatches: 4}})
})
