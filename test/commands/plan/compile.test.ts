import {existsSync, statSync} from 'node:fs'
import {join} from 'node:path'
import {describe, expect, test} from 'vitest'
import {CHECK, project, RIGHT, verdict} from '../../support/plans.ts'
import {createRepo} from '../../support/sandbox.ts'

const answer = (value) =>
  `cat > "$HOME/brief"; cp "$WERK_SCHEMA" "$HOME/schema"; echo 'Here it is:'; echo '${JSON.stringify(value)}'`

describe('with --check and --scope', () => {
  test('prints the whole plan, stores it read-only, and runs nothing', async () => {
    const repo = createRepo({'src/a.js': ''})
    const check = 'touch ran &&\n  npm test'
    const {stdout} = await repo.werk([
      'plan',
      'compile',
      '--check',
      check,
      '--scope',
      './src/',
      'add a limit',
      '--protect',
      'src/a.js',
    ])
    const [runId] = /ap-\d{4}-\d\d-\d\d-[0-9a-f]{4}/.exec(stdout)
    expect(stdout.replaceAll(runId, 'R').replace(/ {2}rights.*\n.*\n/, '')).toMatchInlineSnapshot(`
      "Run R: compiled
      add a limit

        shape       change
        scope       src/**
        protected   src/a.js
        acceptance  a1  $ touch ran &&
                          npm test
        builders    c1  claude (sonnet)  the smallest change that works
                    c2  claude (sonnet)  follow the nearest existing pattern
                    c3  claude (sonnet)  edge cases first
        referee     claude (sonnet)
        setup       nothing to install
        budget      9 dispatches, 30 min, $10.00
        phases      build    best-of-n × 3           no one way is known to be the best
                    referee  blind-referee × 3       a diff can pass its checks and still miss the point
                    land     select-then-synthesize

      Warning: This plan needs Claude Code, which is not on PATH. To install it, run: npm install -g @anthropic-ai/claude-code
      Wrote analysis/arbeitsplan/R/workflow.json. No check has run yet.
      Next  werk plan run R"
    `)

    const file = `analysis/arbeitsplan/${runId}/workflow.json`
    expect(statSync(join(repo.root, file)).mode & 0o222).toBe(0)
    expect(JSON.parse(repo.read(file))).toMatchObject({
      schemaVersion: '2',
      runId,
      problem: {statement: 'add a limit', shape: 'change', acceptance: [{id: 'a1', check}]},
      writeScope: ['src/**'],
      refereeOwned: ['src/a.js'],
      budget: {totalDispatches: 9, wallClockMinutes: 30, usd: 10},
      phases: [
        {id: 'build', kind: 'fanout-redundant', fanOut: 3, modelTier: 'sonnet', requires: []},
        {id: 'referee', kind: 'fanout-blind', requires: ['built']},
        {id: 'land', kind: 'single-writer', requires: ['refereed']},
      ],
      backend: {kind: 'matrix'},
    })
    expect(repo.git('status', '--porcelain')).toBe('')
  })

  test('deals agents in turn, and works from a subdirectory', async () => {
    const repo = project({one: RIGHT, two: RIGHT})
    const flags = ['--check', CHECK, '--scope', 'src', '--agent', 'one', '--agent', 'two']
    const {candidates, scope} = await repo.json(['plan', 'compile', 'x', ...flags], {cwd: join(repo.root, 'src')})
    expect(candidates.map(({agent}) => agent.split(' ')[0])).toEqual(['one', 'two', 'one'])
    expect(new Set(candidates.map(({angle}) => angle)).size).toBe(3)
    expect(scope).toEqual(['src/**'])
    expect(repo.calls()).toEqual([])
  })
})

describe('from prose', () => {
  const scoping = {
    shape: 'change',
    scope: ['src'],
    acceptance: [
      {criterion: 'says 42', check: `touch "$HOME/ran"; ${CHECK}`},
      {criterion: 'tidy', check: null},
    ],
    angles: ['a', 'a', 'b'],
  }

  test("takes the agent's scope, criteria and angles, and runs none of its commands", async () => {
    const repo = project({reader: `ls -A > "$HOME/seen"; ${answer(scoping)}`}, {files: {'.gitignore': '.env\n'}})
    repo.write({'.env': 'SECRET=1', 'draft.txt': ''})
    const plan = await repo.json(['plan', 'compile', 'make it 42', '--agent', 'reader'])
    expect(plan).toMatchObject({
      exit: 0,
      scope: ['src/**'],
      acceptance: [
        {id: 'a1', criterion: 'says 42'},
        {id: 'a2', checks: []},
      ],
    })
    expect(plan.candidates.map(({angle}) => angle)).toEqual(['a', 'b', 'the smallest change that works'])
    expect(repo.calls()).toEqual(['scoper'])
    expect(existsSync(repo.inHome('ran'))).toBe(false)
    expect(repo.read(repo.inHome('seen'))).toContain('draft.txt')
    expect(repo.read(repo.inHome('seen'))).not.toContain('.env')
    expect(JSON.parse(repo.read(repo.inHome('schema')))).toMatchObject({type: 'object', required: ['shape']})
  })

  test('refuses a question, with the record', async () => {
    const repo = project({reader: answer({shape: 'question', why: 'It asks why.'})})
    expect(await repo.json(['plan', 'compile', 'why is it slow?', '--agent', 'reader'])).toMatchObject({
      shape: 'question',
      exit: 1,
    })
    expect(JSON.parse(repo.read('analysis/arbeitsplan/out-of-scope-reasoning.json'))).toMatchObject({
      statement: 'why is it slow?',
      why: 'It asks why.',
    })
    expect((await repo.json(['plan', 'list'])).runs).toEqual([])
    expect(repo.git('status', '--porcelain')).toBe('')
  })

  test.each([
    ['no JSON', 'echo I would rather not', 'gave no JSON answer'],
    ['a scope outside the repository', answer({...scoping, scope: ['../x']}), 'leads out of the repository'],
    ['no check', answer({...scoping, acceptance: [{criterion: 'nice'}]}), 'at least one criterion needs a check'],
  ])('an answer with %s is unmeasured', async (_, reader, words) => {
    const {error, exit} = await project({reader}).json(['plan', 'compile', 'x', '--agent', 'reader'])
    expect(exit).toBe(3)
    expect(error.reason).toContain(words)
  })
})

describe('--spec', () => {
  const phase = {mode: 'auto', agentType: 'arbeitsplan:x'}
  const spec = () => ({
    schemaVersion: '2',
    runId: 'mine',
    note: 'kept',
    problem: {
      statement: 'größer',
      shape: 'change',
      acceptance: [{id: 'value', criterion: '42', check: [CHECK, 'true']}],
    },
    writeScope: ['src/*'],
    budget: {totalDispatches: 4, wallClockMinutes: 5},
    phases: [
      {
        ...phase,
        id: 'make',
        kind: 'fanout-redundant',
        pattern: 'best-of-n',
        writes: 'worktree',
        fanOut: 2,
        angles: ['x', 'y'],
        marker: 'm',
      },
      {
        ...phase,
        id: 'judge',
        kind: 'fanout-blind',
        pattern: 'blind-referee',
        writes: 'none',
        fanOut: 2,
        requires: ['m'],
        marker: 'j',
      },
    ],
    backend: {kind: 'in-session', why: ['writes-shared-tree']},
  })

  test('stores a spec as an editor saved it, keeps unknown keys, and runs it', async () => {
    const repo = project({right: RIGHT, judge: verdict('accepted', [{id: 'value', met: true, evidence: 'ok'}])})
    repo.write({'spec.json': `\ufeff// my plan\r\n${JSON.stringify(spec(), null, 2).replaceAll('\n', '\r\n')}`})
    const {workflow} = await repo.json(['plan', 'compile', '--spec', 'spec.json'])
    expect(JSON.parse(repo.read(workflow))).toEqual(spec())
    expect(repo.read(workflow)).toContain(String.raw`gr\u00f6\u00dfer`)
    expect(await repo.json(['plan', 'compile', '--spec', 'spec.json'])).toMatchObject({error: {code: 'run-exists'}})
    expect(await repo.json(['plan', 'run', '--agent', 'right', '--referee', 'judge'])).toMatchObject({
      runId: 'mine',
      winner: 'c1',
    })
  })

  test('reports every problem, with its rule and place', async () => {
    const broken = spec()
    Object.assign(broken.phases[0], {angles: ['x', 'x'], breaker: {acceptNumerator: 0, acceptDenominator: 3}})
    broken.budget.totalDispatches = 1
    const repo = createRepo({'spec.json': JSON.stringify(broken)})
    expect(await repo.json(['plan', 'compile', '--spec', 'spec.json'])).toEqual({
      exit: 1,
      problems: [
        {where: 'budget.totalDispatches', message: 'the phases need 4'},
        {where: 'phases[0] (make)', message: 'it needs exactly fanOut angles, all different'},
        {rule: 'AP-BREAKER-DISABLED', where: 'phases[0] (make)', message: expect.any(String)},
      ],
    })
  })

  test.each([
    ['{\n"a": 1\n"b": 2}', 'spec.json:3: the JSON is broken: comma expected at "b": 2}'],
    ['['.repeat(500_000), 'spec.json:1: it nests more than 64 levels deep'],
    [Buffer.from('\ufeff{}', 'utf16le'), 'spec.json is not UTF-8 text'],
  ])('names what makes a file unreadable (%#)', async (content, message) => {
    expect(await createRepo({'spec.json': content}).json(['plan', 'compile', '--spec', 'spec.json'])).toMatchObject({
      error: {message},
      exit: 2,
    })
  })
})

test('a scope may name a folder that is not there yet', async () => {
  const {scope} = await project({right: RIGHT}).compile({scope: ['lib/api', 'src', 'notes.txt', 'new.txt']})
  expect(scope).toEqual(['lib/api', 'lib/api/**', 'src/**', 'notes.txt', 'new.txt'])
})
