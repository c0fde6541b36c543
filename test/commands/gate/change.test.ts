import {existsSync} from 'node:fs'
import {join} from 'node:path'
import {describe, expect, test, vi} from 'vitest'
import {FEE, HOLLOW_TEST, REAL_TEST, shellRepo} from '../../support/mutation.ts'
import {startModel, steps, tool} from '../../support/scripted-model.ts'

const FLAT_FEE = 'fee() {\n  fee=5\n}\n'
const writes = (path, text) => `cat > ${path} <<'END'\n${text}END`
const TESTER = writes('test/fee.sh', REAL_TEST)
const BUILDER = writes('fee.sh', FEE)

/** An agent that keeps each brief in the home folder, under the name of its turn. */
function project({tester = TESTER, builder = BUILDER, files = {}, gate} = {}) {
  const command = `echo $WERK_CANDIDATE >> "$RUNS"; cat > "$HOME/$WERK_CANDIDATE"
    if [ $WERK_ROLE = fixture ]; then :\n${tester}\nelse :\n${builder}\nfi`
  const repo = shellRepo({'fee.sh': FLAT_FEE, 'notes.txt': 'notes\n', ...files}, {agents: {script: {command}}, gate})
  const args = (more) => ['gate', 'change', 'Waive the fee from 50 on', '--agent', 'script', ...more]
  return {
    ...repo,
    change: (...more) => repo.json(args(more)),
    text: (...more) => repo.werk(args(more)),
    brief: (turn) => repo.read(join(repo.env.HOME, turn)),
  }
}

describe('a change that works', () => {
  test('gets its test first, is told its failure, is mutated, lands and can be reported', async () => {
    const wrong = writes('fee.sh', FEE.replace('-ge', '-gt'))
    const repo = project({
      tester: `${TESTER}\n${BUILDER}`,
      builder: `if [ $WERK_CANDIDATE = attempt-1 ]; then ${wrong}\nelse ${BUILDER}\nfi`,
    })
    repo.write({'notes.txt': 'uncommitted\n'})
    const change = await repo.change()

    expect(change).toMatchObject({
      exit: 0,
      outcome: 'landed',
      attempts: 2,
      proof: {how: 'red'},
      mutation: {verdict: 'pass'},
    })
    expect(repo.runs()).toEqual(['tests-1', 'attempt-1', 'attempt-2'])
    expect(repo.brief('attempt-2')).toMatch(/try 2 of 8[\s\S]*expected 5 0, got 5 5/)
    expect([repo.read('fee.sh'), repo.git('status', '--short')]).toEqual([
      FEE,
      ' M fee.sh\n M notes.txt\n?? test/fee.sh',
    ])
    const {markdown} = await repo.json(['gate', 'report'])
    expect(markdown).toMatch(/Gate\*\*: PASS[\s\S]*first\*\*: `test\/fee.sh`[\s\S]*Mutation\*\*: PASS/)

    repo.git('apply', '-R', change.patch)
    expect(repo.git('status', '--short')).toBe(' M notes.txt')
  })

  test('is told of survivors, and may add a test for them', async () => {
    const repo = project({
      tester: writes('test/fee.sh', '. ./fee.sh\nfee 99\n[ $fee = 0 ]\n'),
      builder: `${BUILDER}\nif [ $WERK_CANDIDATE = attempt-2 ]; then ${writes('test/edge.sh', REAL_TEST)}\nfi`,
    })
    expect(await repo.change()).toMatchObject({exit: 0, attempts: 2, paths: ['fee.sh', 'test/edge.sh', 'test/fee.sh']})
    expect(repo.brief('attempt-2')).toContain('fee.sh:2 boundary')
  })

  test('needs, if it only restructures, a test that catches a fault which the earlier ones missed', async () => {
    const repo = project({
      files: {'fee.sh': FEE},
      tester: `if [ $WERK_CANDIDATE = tests-1 ]; then ${writes('test/fee.sh', HOLLOW_TEST)}\nelse ${TESTER}\nfi\necho It covers fee.sh.`,
      builder: writes('fee.sh', FEE.replace('2 + 3', '1 + 4')),
    })
    expect(await repo.change()).toMatchObject({exit: 0, proof: {how: 'mutant', mutant: {file: 'fee.sh'}}})
    expect(repo.brief('tests-2')).toContain('no new test fails')
  })

  test('passes a gate that has mutation as a stage', async () => {
    expect(await project({gate: {mutate: 'werk gate mutate'}}).change()).toMatchObject({exit: 0, attempts: 1})
  })
})

test('the real Claude Code CLI writes the test and then the change', async () => {
  const repo = shellRepo({'fee.sh': FLAT_FEE})
  const write = (path, content) => (request) => tool('Write', {file_path: join(request.cwd, path), content})
  const read = (request) => tool('Read', {file_path: join(request.cwd, 'fee.sh')})
  const [tester, builder] = [steps(write('test/fee.sh', REAL_TEST)), steps(read, write('fee.sh', FEE))]
  const model = await startModel(
    (request) => (request.prompt.includes('# Write the test') ? tester : builder)(request),
    repo.env,
  )

  const change = await repo.json(['gate', 'change', 'Waive the fee from 50 on'], {env: model.env})
  expect(change).toMatchObject({exit: 0, outcome: 'landed', attempts: 1, spent: {dispatches: 2}})
  expect(repo.read('fee.sh')).toBe(FEE)
})

describe('giving up', () => {
  test('happens before any agent is paid if the gate is red', async () => {
    const repo = project({files: {'test/start.sh': 'echo already broken; false\n'}})
    expect(await repo.change()).toMatchObject({exit: 1, error: {code: 'gate-not-green', reason: /already broken/}})
    expect(repo.runs()).toEqual([])
  })

  test('happens after 8 attempts, and names the assertion, the last diff and what was ruled out', async () => {
    const repo = project({
      builder: 'echo "fee() { fee=1$(echo $WERK_CANDIDATE | cut -d- -f2); }" > fee.sh; echo "tried $WERK_CANDIDATE"',
    })
    const before = repo.footprint()
    const {stdout, exitCode} = await repo.text()

    expect([exitCode, repo.runs().length]).toEqual([1, 9])
    expect(stdout).toMatch(
      /1\. stage 'unit' failed.*tried attempt-1[\s\S]*\+fee\(\) \{ fee=18; \}[\s\S]*expected 5 0, got 18 18[\s\S]*Gave up after 8 attempts/,
    )
    expect(repo.footprint()).toEqual(before)
    expect(await repo.change()).toMatchObject({exit: 1, outcome: 'gave-up'})
    expect(repo.runs()).toEqual([])
  })

  test('waits for more minutes when they are used up', async () => {
    const repo = project({tester: 'exit 1'})
    await repo.change()
    repo.sh(`cd .git/werk/changes/*; sed 's/"ms":[0-9]*/"ms":60000/' state.json > new; mv new state.json`)
    expect(await repo.change('--minutes', '1')).toMatchObject({exit: 3, error: {code: 'out-of-time'}})
  })

  test('is all that a builder gets for weakening the tests or the gate', async () => {
    const repo = project({builder: 'echo true > test/fee.sh; echo "gate: {unit: true}" > werk.yaml'})
    const change = await repo.change()
    expect(change).toMatchObject({exit: 1, failure: {kind: 'gate'}})
    expect(change.ruledOut[0]).toContain('edits to test/fee.sh, werk.yaml were put back')
    expect(change.ruledOut[1]).toContain('same as attempt 1')
  })

  test.each([
    ['no test can fail', {tester: writes('test/fee.sh', HOLLOW_TEST)}, 'tests', 3],
    ['survivors stay', {tester: writes('test/fee.sh', '. ./fee.sh\nfee 99\n[ $fee = 0 ]\n')}, 'survivors', 3],
    ['the agent declines', {builder: `echo '{"impossible": "there is no fee"}'`}, 'declined', 2],
  ])('happens when %s', async (_, agent, kind, dispatches) => {
    const repo = project(agent)
    expect(await repo.change('--source', 'fee.sh')).toMatchObject({exit: 1, failure: {kind}, spent: {dispatches}})
    expect(repo.git('status', '--short')).toBe('')
  })
})

describe('going on', () => {
  test('a crash of the agent is no attempt', async () => {
    const repo = project({builder: `[ -e "$HOME/mended" ] || exit 7\n${BUILDER}`})
    expect(await repo.change()).toMatchObject({exit: 3, error: {code: 'agent-crash'}})
    repo.write({'../home/mended': ''})
    expect(await repo.change()).toMatchObject({exit: 0, attempts: 1, spent: {dispatches: 2}})
  })

  test('after kill -9 the test is not written again, and edits made since are measured and kept', async () => {
    const repo = project({builder: `[ -e "$HOME/begun" ] || { touch "$HOME/begun"; sleep 60; }\n${BUILDER}`})
    const running = repo.text()
    await vi.waitFor(() => expect(existsSync(join(repo.env.HOME, 'begun'))).toBe(true), {timeout: 30_000})
    expect(await repo.change()).toMatchObject({exit: 2, error: {code: 'busy'}})
    running.kill('SIGKILL')
    await running

    repo.write({'test/mine.sh': '. ./fee.sh\nfee 60\n[ $fee = 5 ]\n'})
    expect(await repo.change()).toMatchObject({exit: 1, error: {code: 'landing-failed'}})
    repo.write({'test/mine.sh': 'true\n'})
    expect(await repo.change()).toMatchObject({exit: 0, outcome: 'landed'})
    expect(repo.runs()).toEqual(['tests-1', 'attempt-1', 'attempt-1'])
    expect([repo.read('test/mine.sh'), (await repo.json(['gate', 'report'])).gate.mode]).toEqual(['true\n', 'clean'])
  })
})

test.each([
  [[]],
  [['  ']],
  [['x', '--url', 'cart']],
  [['x', '--selector', 'p']],
  [['--url', 'http://localhost/iframe.html?id=a']],
])('%j is bad usage', async (args) => {
  expect(await project().json(['gate', 'change', ...args])).toMatchObject({exit: 2, error: {code: 'usage'}})
})
