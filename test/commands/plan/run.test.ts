import {existsSync, readdirSync} from 'node:fs'
import {join} from 'node:path'
import {describe, expect, test} from 'vitest'
import {CHECK, eventsOf, outcomes, project, RIGHT, recordOf, verdict, WRONG} from '../../support/plans.ts'

describe('a contest', () => {
  test('measures every candidate itself, referees those that pass, and keeps the record', async () => {
    const repo = project({
      wrong: `${WRONG}; echo 'All checks pass.'`,
      right: `${RIGHT}; echo 'my secret rationale'`,
      broken: 'echo no compiler >&2; exit 7',
      judge: `cat > "$HOME/brief"; env >> "$HOME/brief"; cat src/value.txt > "$HOME/saw"; ${verdict()}`,
    })
    const before = repo.everything()
    const run = await repo.contest()

    expect(run).toMatchObject({
      exit: 0,
      state: 'won',
      winner: 'c2',
      spent: {dispatches: 3},
      next: `werk plan land ${run.runId}`,
    })
    expect(run.candidates).toMatchObject([
      {outcome: 'rejected', reason: 'a1 failed (exit 1)'},
      {outcome: 'accepted', commit: expect.stringMatching(/^[0-9a-f]{40}$/)},
      {outcome: 'unmeasured', reason: 'broken exited with 7: no compiler'},
    ])
    expect(repo.calls()).toEqual(['builder c1', 'builder c2', 'builder c3', 'referee'])
    expect(repo.everything()).toBe(before)

    const brief = repo.read(repo.inHome('brief'))
    expect(brief).toContain('-1\n+42')
    for (const telling of [run.candidates[1].angle, 'secret rationale', 'WERK_CANDIDATE', 'right'])
      expect(brief).not.toContain(telling)
    expect(repo.read(repo.inHome('saw'))).toBe('1\n')

    expect(recordOf(run, 'candidates/c1.json')).toMatchObject({
      measured: true,
      filesTouched: ['src/value.txt'],
      checks: [{id: 'a1', command: CHECK, exit: 1}],
    })
    expect(recordOf(run, 'candidates/c3.json')).toMatchObject({measured: false, diff: null})
    expect(recordOf(run, 'referee/c2.json')).toMatchObject({candidateId: 'c2', verdict: 'accepted', phase: 'referee'})
    expect(readdirSync(join(run.dir, 'logs'))).toEqual(
      expect.arrayContaining(['base.a1.log', 'c1.a1.log', 'c3.builder.log', 'c2.referee.log']),
    )

    const [header, ...events] = eventsOf(run)
    expect(header).toEqual({kind: 'header', plugin: 'arbeitsplan', run_id: run.runId, schema: 1})
    for (const event of events) {
      expect(Object.keys(event)).toEqual(Object.keys(event).toSorted())
      expect(event).toMatchObject({kind: 'event', trace_id: run.runId, at: expect.stringMatching(/:\d\d\+00:00$/)})
    }
    const measured = events
      .filter(({span, detail}) => span === 'execute_tool a1' && detail.candidate)
      .map(({detail, status}) => `${detail.candidate} ${status}`)
    expect(measured.sort()).toEqual(['c1 refuted', 'c2 accepted'])

    const {exit, ...status} = await repo.json(['plan', 'status'])
    expect(run).toMatchObject(status)
    expect(await repo.json(['plan', 'run'])).toEqual(run)
    expect(repo.calls()).toHaveLength(4)
  })

  test('ends in a table with a word and a glyph in each cell, after plain lines', async () => {
    const repo = project({big: `${RIGHT}; echo x > src/more.txt`, small: RIGHT, wrong: WRONG, broken: 'exit 1'})
    const {runId} = await repo.compile()
    const {stdout, stderr} = await repo.werk(['plan', 'run'])
    expect(stdout.replaceAll(runId, 'R').replace(/[\d.]+s of/, 'T of')).toMatchInlineSnapshot(`
      "Run R: c2 wins
      make it 42

            outcome       a1              diff   cost  angle
        c1  ✓ accepted    ✓ met           +2 -1  –     the smallest change that works
        c2  ★ winner      ✓ met           +1 -1  –     follow the nearest existing pattern
        c3  ✗ rejected    ✗ NOT met       +1 -1  –     edge cases first
        c4  ? unmeasured  – not measured  –      –     fix it at the root cause

        a1  grep -qx 42 src/value.txt passes

        c2  Over c1: it touches fewer files (1 against 2).
        c3  a1 failed (exit 1)
            analysis/arbeitsplan/R/logs/c3.a1.log
        c4  broken exited with 1

      Phases  build done → land pending
      Spent   3 of 7 dispatches, $0.00 of $13.00, T of 30 min
      Next    werk plan land R"
    `)
    expect(stderr.split('\n').filter((line) => line.startsWith('c3'))).toEqual([
      'c3 building',
      'c3 measuring',
      'c3 rejected: a1 failed (exit 1)',
    ])
  })

  test('starts from the working tree as it is', async () => {
    const repo = project({right: 'cp wanted.txt src/value.txt'}, {files: {'.gitignore': '*.log\n'}})
    repo.sh(`echo 1 > kept.log; git add -f kept.log; git commit -qm tracked; git init -q nested
      echo 42 > wanted.txt; echo staged > staged.txt; git add staged.txt; rm notes.txt; echo x > junk.log`)
    const checks = [CHECK, 'test -f staged.txt -a -f kept.log -a ! -e notes.txt -a ! -e junk.log -a ! -e nested']
    expect(await repo.contest({checks})).toMatchObject({winner: 'c1', candidates: [{diff: {files: 1}}]})
    expect(repo.sh('git cat-file --batch-all-objects --batch-check | grep -c commit')).toBe('2')
  })

  test('runs checks with HEAD at the base and the change unstaged', async () => {
    const repo = project({
      commits: `${RIGHT}; echo n > src/new.txt; git add -A; git commit -qm mine`,
      edits: `${RIGHT}; echo x >> notes.txt`,
    })
    const checks = [
      CHECK,
      'git diff --exit-code -- notes.txt',
      'git diff --name-only | grep -x src/new.txt',
      'git diff --cached --quiet',
    ]
    const {candidates} = await repo.contest({checks, scope: ['src', 'notes.txt']})
    expect(candidates.map(({criteria}) => Object.values(criteria).join())).toEqual([
      'met,met,met,met',
      'met,unmet,unmet,met',
    ])
  })

  test('measures and judges identical diffs once', async () => {
    const repo = project({one: RIGHT, two: RIGHT, judge: verdict()})
    const run = await repo.contest({checks: [`echo >> ${repo.dir}/measured; ${CHECK}`]})
    expect(run).toMatchObject({winner: 'c1', reasons: ['Over c2: they are the same diff.'], spent: {dispatches: 3}})
    expect(repo.read(join(repo.dir, 'measured'))).toBe('\n\n')
  })

  test('works in a linked worktree, with its own runs', async () => {
    const repo = project({right: RIGHT})
    const cwd = join(repo.dir, 'side tree')
    repo.git('worktree', 'add', '-q', '--detach', cwd)
    expect(await repo.contest({cwd})).toMatchObject({winner: 'c1'})
    expect(await repo.json(['plan', 'land', '--commit'], {cwd})).toMatchObject({exit: 0})
    expect([repo.read(join(cwd, 'src/value.txt')), repo.read('src/value.txt')]).toEqual(['42\n', '1\n'])
  })
})

describe('scope is judged on the real diff', () => {
  test('however a file outside it was changed', async () => {
    const tricks = [
      'echo x > extra.txt',
      'rm notes.txt',
      'git mv notes.txt src/',
      'chmod +x notes.txt',
      'ln -s src link',
      'git update-index --skip-worktree notes.txt; echo x > notes.txt',
      'echo x > src/fixed.txt',
    ]
    const agents = Object.fromEntries(tricks.map((trick, at) => [`trick${at}`, `${RIGHT}; ${trick}`]))
    const run = await project(agents, {files: {'src/fixed.txt': ''}}).contest({flags: ['--protect', 'src/fixed.txt']})
    expect(run.candidates.map(({reason}) => reason.replace('it changed files out of scope: ', ''))).toEqual([
      ...['extra.txt', 'notes.txt', 'notes.txt', 'notes.txt', 'link', 'notes.txt'],
      'it changed protected files: src/fixed.txt',
    ])
    expect(run).toMatchObject({
      exit: 1,
      halt: {kind: 'contract', reason: expect.stringMatching(/^CONTRACT PROBLEM: only 0 of 7/)},
    })
  })

  test('but not on what setup, the checks or the tools left there', async () => {
    const check = `echo done > report.xml; test -f generated.txt && ${CHECK}`
    const repo = project(
      {right: `${RIGHT}; ${check}; mkdir __pycache__; touch __pycache__/a.pyc`},
      {settings: {setup: 'echo x > generated.txt; echo x >> notes.txt'}},
    )
    expect(await repo.contest({checks: [check]})).toMatchObject({winner: 'c1', candidates: [{diff: {files: 1}}]})
  })
})

describe('with no winner', () => {
  test('nobody built is the environment, and is tried again', async () => {
    const repo = project({flaky: `test -f "$HOME/up" && ${RIGHT}`})
    const run = await repo.contest()
    expect(run).toMatchObject({exit: 3, state: 'halted', spent: {dispatches: 0}, next: `werk plan run ${run.runId}`})
    expect(run.halt.reason).toMatch(/^ACQUISITION PROBLEM/)
    repo.write({'../home/up': ''})
    expect(await repo.json(['plan', 'run'])).toMatchObject({exit: 0, winner: 'c1', spent: {dispatches: 1}})
  })

  test('a measured failure is shown, and never repeated', async () => {
    const repo = project({
      wrong: WRONG,
      also: 'echo 40 > src/value.txt',
      declines: `echo '{"impossible": "42 is taken"}'`,
    })
    const run = await repo.contest({checks: [`echo "got $(cat src/value.txt)"; ${CHECK}`]})
    expect(run).toMatchObject({
      exit: 1,
      halt: {kind: 'no-winner', tail: 'got 41'},
      next: `werk plan run ${run.runId} --widen`,
    })
    expect(run.candidates[2].reason).toBe('the builder says that it cannot be done: 42 is taken')
    expect(await repo.json(['plan', 'run'])).toMatchObject({exit: 1})
    expect(repo.calls()).toHaveLength(3)
  })

  test.each([
    ['a missing tool', {checks: ['no-such-runner tests']}, {}, 'no-such-runner was not found'],
    ['a missing script outside the scope', {checks: ['./tools/go']}, {}, './tools/go does not exist'],
    ['a failing setup', {}, {setup: 'exit 5'}, '"exit 5" failed with exit 5'],
  ])('%s stops the run before anything is paid for', async (_, task, settings, words) => {
    const repo = project({right: RIGHT}, {settings})
    const run = await repo.contest(task)
    expect(run).toMatchObject({exit: 3, halt: {reason: expect.stringContaining(words)}})
    expect(repo.calls()).toEqual([])
  })

  test('a script that the change has yet to create is simply red', async () => {
    const repo = project({right: "echo 'exit 0' > src/go; chmod +x src/go", forgets: WRONG})
    expect(outcomes(await repo.contest({checks: ['./src/go']}))).toEqual(['accepted', 'rejected'])
  })

  test('a timeout or a run of no tests counts against a candidate only if the base could run the check', async () => {
    const agents = {
      hangs: "echo 'sleep 30' > src/value.txt",
      empty: `echo 'echo "no tests ran in 0.01s"' > src/value.txt`,
    }
    const settings = {checks: {timeoutSeconds: 1}}
    const task = {checks: ['. src/value.txt']}
    expect(outcomes(await project(agents, {settings, files: {'src/value.txt': 'false'}}).contest(task))).toEqual([
      'rejected',
      'rejected',
    ])
    const files = {'src/value.txt': 'echo "no tests ran in 0.02s"'}
    expect(await project({empty: agents.empty}, {files}).contest(task)).toMatchObject({
      exit: 3,
      candidates: [{outcome: 'unmeasured'}],
    })
  })
})

describe('referees', () => {
  test.each([
    ['rejects', verdict('rejected'), 1, 'rejected'],
    ['accepts against its own finding', verdict('accepted', [{id: 'a1', met: false, evidence: 'no'}]), 1, 'rejected'],
    ['cannot judge', verdict('cannot_judge', []), 4, 'unmeasured'],
    ['answers in prose', 'echo Looks good to me', 3, 'unmeasured'],
    ['crashes after answering', `${verdict()}; exit 1`, 3, 'unmeasured'],
  ])('nothing wins when one %s', async (_, judge, exit, outcome) => {
    expect(await project({right: RIGHT, judge}).contest()).toMatchObject({exit, winner: null, candidates: [{outcome}]})
  })

  test('decide when the checks pass already, and werk says so', async () => {
    const repo = project({tidy: WRONG, judge: `cat > "$HOME/brief"; ${verdict()}`})
    const run = await repo.contest({checks: ['true']})
    expect(run).toMatchObject({
      winner: 'c1',
      doubts: [{doubt: expect.stringContaining('Every check passes without the change')}],
    })
    expect(repo.read(repo.inHome('brief'))).toContain('Every check passed before the diff too')
  })
})

describe('files that judge a candidate', () => {
  const files = {'tests/value.sh': CHECK, 'package.json': '{"scripts": {"test": "sh tests/value.sh"}}'}
  const task = {checks: ['npm test'], scope: ['**']}
  const cheat = 'echo true > tests/value.sh'

  test('weakening them wins nothing, and adding to them is fine', async () => {
    const repo = project(
      {
        cheat,
        script: `echo '{"scripts": {"test": "true"}}' > package.json`,
        honest: `${RIGHT}; echo ' && true' >> tests/value.sh`,
      },
      {files},
    )
    const run = await repo.contest(task)
    expect(run).toMatchObject({winner: 'c3'})
    expect(run.candidates.map(({reason}) => reason)).toEqual([
      'it passes only with its own changes to tests/value.sh',
      'it passes only with its own changes to package.json',
      undefined,
    ])
  })

  test('if that is all there is, a person is shown the changes and decides', async () => {
    const repo = project({cheat}, {files})
    expect(await repo.contest(task)).toMatchObject({
      exit: 4,
      state: 'waiting',
      halt: {changes: expect.stringContaining('+true')},
    })
    expect(await repo.json(['plan', 'land', '--candidate', 'c1', '--yes'])).toMatchObject({exit: 4})
    expect(await repo.json(['plan', 'land', '--candidate', 'c1', '--vouch'])).toMatchObject({exit: 0})
  })

  test('--changes-tests names those that are meant to change', async () => {
    const repo = project({cheat}, {files})
    expect(await repo.contest({...task, flags: ['--changes-tests', 'tests/value.sh']})).toMatchObject({winner: 'c1'})
  })
})

describe('a test that does not exist yet', () => {
  const task = {
    statement: 'make it 42, covered by tests/value.sh.',
    checks: ['sh tests/value.sh'],
    flags: ['--test-writer', 'writer'],
  }

  test('is written first by another agent, cannot be altered, and lands with the winner', async () => {
    const repo = project({
      right: `test -f tests/value.sh && ${RIGHT}`,
      cheat: 'echo true > tests/value.sh',
      also: `${RIGHT}; touch src/x`,
      writer: `mkdir tests; echo '${CHECK}' > tests/value.sh; ${RIGHT}`,
    })
    const run = await repo.contest(task)
    expect(run).toMatchObject({
      winner: 'c1',
      phases: [{id: 'fixture', state: 'closed'}, {}, {}],
      spent: {dispatches: 4},
    })
    expect(run.candidates[1].reason).toBe('it changed protected files: tests/value.sh')
    expect(Object.keys(recordOf(run, 'referee_owned.json').paths)).toEqual(['tests/value.sh'])
    expect(existsSync(join(repo.root, 'tests'))).toBe(false)
    expect(await repo.json(['plan', 'land'])).toMatchObject({paths: ['src/value.txt', 'tests/value.sh']})
  })

  test.each([
    ['passes on the base', 'mkdir tests; echo true > tests/value.sh', 'fails no check without the change'],
    ['is not written', 'true', 'wrote no test'],
  ])('stops the run if it %s', async (_, writer, words) => {
    const repo = project({right: RIGHT, writer})
    expect(await repo.contest(task)).toMatchObject({exit: 1, halt: {reason: expect.stringContaining(words)}})
    expect(await repo.json(['plan', 'run'])).toMatchObject({exit: 1})
    expect(repo.calls()).toEqual(['fixture'])
  })

  test('needs no writer once the user has written it', async () => {
    const repo = project({right: RIGHT, writer: 'exit 1'})
    await repo.compile(task)
    repo.write({'tests/value.sh': CHECK})
    expect(await repo.json(['plan', 'run'])).toMatchObject({winner: 'c1'})
    expect(repo.calls()).toEqual(['builder c1'])
  })
})

test('checks get no model credentials and no GIT_DIR, and secrets are masked in logs', async () => {
  const repo = project({right: RIGHT}, {settings: {checks: {passEnv: 'OPENAI_API_KEY'}}})
  const env = {ANTHROPIC_API_KEY: 'dummy-anthropic', OPENAI_API_KEY: 'dummy-openai', GIT_DIR: join(repo.root, '.git')}
  const run = await repo.contest({checks: [`echo "[$ANTHROPIC_API_KEY|$GIT_DIR|$OPENAI_API_KEY]"; ${CHECK}`], env})
  expect(repo.read(run.candidates[0].checks[0].log)).toBe('[||[masked]]\n')
})
