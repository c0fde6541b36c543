import {join, relative} from 'node:path'
import {describe, expect, test} from 'vitest'
import {CHECK, outcomes, project, RIGHT, verdict, WRONG} from '../../support/plans.ts'

/** Runs `command` each time, and notes the value that it was run on. */
const noted = (command) => `cat src/value.txt >> $LOG; ${command}`

function gated(agents, gate, files = {}) {
  const repo = project(agents, {settings: {gate}, files: {'src/other.txt': 'fine\n', ...files}})
  repo.env.LOG = join(repo.dir, 'log')
  repo.write({'../log': ''})
  return {...repo, gateRuns: () => repo.read('../log').split('\n').filter(Boolean)}
}

describe('the gate', () => {
  const SUITE = noted('grep -q fine src/other.txt')
  const value = (name) => `printf '42 ${name}\\n' > src/value.txt`
  const task = {checks: ['grep -q ^42 src/value.txt']}

  test('is run on the leader alone, whose receipt then covers the commit', async () => {
    const repo = gated({a: value('a'), b: value('b'), c: `${value('c')}; echo broken > src/other.txt`}, {unit: SUITE})
    expect(await repo.contest(task)).toMatchObject({winner: 'c1'})
    expect(repo.gateRuns()).toEqual(['42 a'])

    // Any other has to go through it before it lands.
    expect(await repo.json(['plan', 'land', '--candidate', 'c3'])).toMatchObject({error: {code: 'candidate-rejected'}})
    repo.write({'../log': ''})
    await repo.json(['plan', 'land', '--commit'])
    expect(await repo.json(['gate', 'verify', '--commit', 'HEAD'])).toMatchObject({verdict: 'pass', cached: true})
    expect(repo.gateRuns()).toEqual([])
  })

  test('turns down a leader that breaks what was green, whatever else was red, and goes on to the next', async () => {
    const agents = {breaks: `${value('a')}; echo broken > src/other.txt`, sound: `${value('b')}; touch src/x src/y`}
    const run = await gated(agents, {lint: 'exit 1', unit: SUITE}).contest(task)
    expect(run).toMatchObject({winner: 'c2', doubts: [{doubt: expect.stringContaining('lint stage')}]})
    expect(run.candidates[0].reason).toMatch(/^it breaks the gate's unit stage/)
  })

  test('prefers a candidate that turns green a suite which the base fails for want of the change', async () => {
    const agents = {breaks: `${value('a')}; echo broken > src/other.txt`, sound: `${value('b')}; touch src/x src/y`}
    const run = await gated(agents, {unit: `${SUITE} && ${task.checks[0]}`}).contest(task)
    expect(run).toMatchObject({winner: 'c2', reasons: [expect.stringContaining("fewer of the gate's test suites red")]})
  })

  test('cannot be switched off or weakened by a candidate', async () => {
    const breaks = `${RIGHT}; echo broken > src/other.txt`
    const repo = gated(
      {off: `${breaks}; echo '{}' > werk.yaml`, weak: `${breaks}; echo true > tests/a.sh`},
      {unit: 'sh tests/a.sh'},
      {'tests/a.sh': SUITE},
    )
    const run = await repo.contest({scope: ['**']})
    expect(run).toMatchObject({exit: 4, winner: null, halt: {changes: expect.stringContaining('+true')}})
    expect(run.candidates[1].reason).toBe("the gate's unit stage passes only with its own changes to tests/a.sh")
  })

  test('decides nothing where it is flaky', async () => {
    const repo = gated({right: RIGHT}, {unit: noted('[ $(wc -l < $LOG) != 1 ]')})
    expect(await repo.contest()).toMatchObject({winner: 'c1', doubts: [{doubt: expect.stringMatching(/^Flaky on c1/)}]})
  })

  test('is not skipped when a referee was interrupted and is then done without', async () => {
    const judge = 'touch ~/judging; sleep 600'
    const repo = gated({breaks: `${RIGHT}; echo broken > src/other.txt`, judge}, {unit: SUITE})
    await repo.compile()
    const running = repo.werk(['plan', 'run'])
    await repo.appears('judging')
    running.kill('SIGINT')
    await running
    expect(await repo.json(['plan', 'run', '--referee', 'none'])).toMatchObject({exit: 1, winner: null})
  })

  test('is not skipped for an amended winner whose run was killed in it', async () => {
    const stalls = `${SUITE} || { [ -f $LOG.stalled ] && exit 1; touch $LOG.stalled; sleep 600; }`
    const repo = gated({right: RIGHT}, {unit: stalls})
    await repo.contest()
    const {path} = await repo.json(['plan', 'open', 'c1'])
    repo.write({[join(path, 'src/other.txt')]: 'broken\n'})
    const running = repo.werk(['plan', 'run'])
    await repo.appears(relative(repo.inHome('.'), `${repo.env.LOG}.stalled`))
    running.kill('SIGKILL')
    await running
    expect(await repo.json(['plan', 'land'])).toMatchObject({error: {code: 'candidate-rejected'}})
  })

  test('can be left out', async () => {
    const repo = gated({right: RIGHT}, {unit: SUITE})
    await repo.compile()
    expect(await repo.json(['plan', 'run', '--no-gate'])).toMatchObject({winner: 'c1'})
    expect(repo.gateRuns()).toEqual([])
  })
})

describe('among accepted candidates', () => {
  const ranks = `cat > ~/brief-$WERK_ROLE
    if [ $WERK_ROLE = referee ]; then ${verdict()}; exit; fi
    best=$(awk '/^### /{label=$2} /^\\+careful/{print label}' ~/brief-comparer); echo $best >> ~/labels
    printf '{"ranking": ["%s", "%s"], "reason": "It is careful."}' $best $(echo $best | tr AB BA)`

  test('the referee compares them side by side, blind and in shuffled order', async () => {
    const repo = project({short: RIGHT, long: `${RIGHT}; echo careful > src/more`, judge: ranks})
    const labels = () => new Set(repo.read(repo.inHome('labels')).trim().split('\n'))
    let run = await repo.contest()
    expect(run).toMatchObject({
      winner: 'c2',
      reasons: ['Over c1: the referee ranks it higher side by side.'],
      spent: {dispatches: 5},
    })
    expect(repo.read(repo.inHome('brief-comparer'))).not.toMatch(/\bc[12]\b|smallest change/)
    for (let tries = 0; labels().size < 2 && tries < 30; tries++) run = await repo.contest()
    expect({winner: run.winner, labels: labels()}).toEqual({winner: 'c2', labels: new Set(['A', 'B'])})
  })

  test('a comparison that fails leaves the pick to the other rules, and says so', async () => {
    const run = await project({long: `${RIGHT}; touch src/more`, short: RIGHT, judge: verdict()}).contest()
    expect(run).toMatchObject({
      winner: 'c2',
      spent: {dispatches: 4},
      doubts: [{doubt: expect.stringContaining('not compared')}],
    })
  })

  test('--mutate prefers the diff whose tests notice more, and takes no builder at its word', async () => {
    const code = (comment = '') => `${RIGHT}; echo 'limit=3 ${comment}' > src/limit.sh`
    const repo = gated(
      {
        untested: code(),
        excused: code('# werk-equivalent: trust me'),
        tested: `${code()}; echo '. src/limit.sh; [ $limit = 3 ]' > tests/limit.sh`,
        inert: `${RIGHT}; touch src/a src/b src/c; echo 'limit=$(echo 3)' > src/limit.sh`,
      },
      {unit: 'for t in tests/*.sh; do sh $t || exit; done'},
      {'tests/old.sh': 'true'},
    )
    await repo.compile({scope: ['src', 'tests']})
    const run = await repo.json(['plan', 'run', '--mutate'])
    expect(run).toMatchObject({
      winner: 'c3',
      reasons: [
        expect.stringMatching(/^Over c4: it touches fewer/),
        'Over c1, c2: fewer of its mutants survive (0 against 1).',
      ],
      doubts: [{doubt: 'Mutation says nothing about c4: its diff has nothing to mutate.'}],
    })
    expect(run.candidates[0].mutants).toEqual({total: 1, survived: 1, places: ['src/limit.sh:1 value']})
  })

  test("each one's new tests are run against the others", async () => {
    const thorough = `${RIGHT}; echo edge > src/edge; echo 'test -f src/edge' > tests/edge.sh`
    const repo = gated(
      {hasty: RIGHT, thorough},
      {unit: 'for t in tests/*.sh; do sh $t || exit; done'},
      {'tests/old.sh': 'true'},
    )
    const run = await repo.contest({scope: ['src', 'tests']})
    expect(run).toMatchObject({
      winner: 'c2',
      reasons: ['Over c1: it fails the new tests of fewer rivals (0 against 1).'],
    })
    expect(run.candidates.map(({gate}) => gate?.broken)).toEqual([[], []])
  })
})

describe('a flaky check', () => {
  /** Fails on the base, and then on the given runs of a changed tree. */
  const failsOn = (run) => `! grep -qx 1 src/value.txt && { ${noted(`[ $(grep -c 42 $LOG) != ${run} ]`)}; }`

  test('does not reject a candidate that a steady check shows to be right', async () => {
    const run = await gated({right: RIGHT, judge: verdict()}, {}).contest({checks: [CHECK, failsOn(1)]})
    expect(run).toMatchObject({winner: 'c1', candidates: [{criteria: {a1: 'met', a2: 'flaky'}}]})
    expect(run.doubts[0].doubt).toMatch(/^Flaky on c1/)
  })

  test('does not make a winner', async () => {
    const run = await gated({lucky: RIGHT, unlucky: 'echo 1 > src/value.txt; touch src/x'}, {}).contest({
      checks: [failsOn(2)],
    })
    expect(run).toMatchObject({
      exit: 4,
      winner: null,
      candidates: [{reason: 'only a flaky check shows the change'}, {outcome: 'rejected'}],
    })
  })
})

describe('--widen', () => {
  test('adds candidates under new angles, within the budget, and repeats no dispatch', async () => {
    const learns = `cksum >> ~/briefs; if [ $WERK_CANDIDATE = c4 ]; then ${RIGHT}; else echo $WERK_CANDIDATE > src/value.txt; fi`
    const repo = project({a: learns, b: learns})
    const halted = await repo.contest()
    expect(halted.next).toBe(`werk plan run ${halted.runId} --widen`)
    const run = await repo.json(['plan', 'run', '--widen'])
    expect([run.winner, ...outcomes(run)]).toEqual(['c4', 'rejected', 'rejected', 'rejected', 'accepted'])
    expect(new Set(repo.read(repo.inHome('briefs')).trim().split('\n')).size).toBe(4)
    expect(repo.calls()).toHaveLength(4)
  })

  test('is refused when the dispatches are used up, and when the builders say that it cannot be done', async () => {
    const repo = project({wrong: WRONG})
    await repo.contest()
    expect(await repo.json(['plan', 'run', '--widen', '--dispatches', '1'])).toMatchObject({
      error: {code: 'cannot-widen'},
      exit: 1,
    })

    const declined = project({honest: `echo '{"impossible": "There is no such value."}'`})
    expect((await declined.contest()).halt.reason).toContain('cannot be done: There is no such value.')
    expect(await declined.json(['plan', 'run', '--widen'])).toMatchObject({error: {code: 'cannot-widen'}})
  })
})

test('--race ends at the first candidate that is accepted and passes the gate', async () => {
  const agents = {
    breaks: `${RIGHT}; echo broken > src/other.txt`,
    right: `until [ -s $LOG ]; do sleep 0.05; done; ${RIGHT}`,
    slow: 'sleep 600',
  }
  const repo = gated(agents, {unit: noted('grep -q fine src/other.txt')})
  await repo.compile()
  const run = await repo.json(['plan', 'run', '--race'])
  expect(run).toMatchObject({exit: 0, winner: 'c2', spent: {dispatches: 2}})
  expect(run.candidates[2].reason).toBe('cancelled, since c2 was accepted first')
})

test('default minutes grow by what the checks were measured to need, and chosen ones do not', async () => {
  const agents = Object.fromEntries(Array.from({length: 16}, (_, at) => [`a${at}`, 'exit 1']))
  const minutesOf = async (flags) => (await project(agents).contest({checks: ['sleep 2; false'], flags})).budget.minutes
  const [grown, chosen] = await Promise.all([minutesOf([]), minutesOf(['--minutes', '30'])])
  expect([grown > 30, chosen]).toEqual([true, 30])
})
