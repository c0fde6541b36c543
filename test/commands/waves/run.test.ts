import {existsSync, rmSync} from 'node:fs'
import {describe, expect, test} from 'vitest'
import {approved, designOf, nodeOf, row, sh, statuses, strict, WRITES_OUT} from '../../support/designs.ts'
import {ledgerFiles, tierOne} from '../../support/ledgers.ts'
import {verdict} from '../../support/plans.ts'

const BAD = 'mkdir -p $WERK_NODE; echo BAD > $WERK_NODE/out'

test('rows run side by side, an integrator after them, and the checkout keeps all that is uncommitted', async () => {
  const meets = (other) => `touch $HOME/$WERK_NODE; until [ -e $HOME/${other} ]; do sleep 0.05; done; ${WRITES_OUT}`
  const repo = await approved(designOf([[row('a'), row('b'), row('index', {after: ['a', 'b']})]]), {
    a: meets('b'),
    b: meets('a'),
    index: 'mkdir index; cat a/out b/out > index/out',
  })
  repo.sh('echo staged > notes.txt; git add notes.txt; echo unstaged >> notes.txt; echo mine > untracked.txt')
  const status = repo.git('status', '--porcelain')

  expect(await repo.run()).toMatchObject({exit: 0, state: 'done', spent: {dispatches: 3}, next: null})
  expect(repo.read('index/out')).toBe('a\nb\n')
  expect([repo.git('status', '--porcelain'), repo.read('notes.txt')]).toEqual([status, 'staged\nunstaged\n'])
  expect(repo.git('log', '--format=%s', 'main')).toBe('Write index\nWrite b\nWrite a\nfirst')
  expect(repo.git('reflog', '--format=%gs')).not.toContain('checkout')
  expect((await repo.werk(['plan', 'diff', '--candidate', 'b'])).stdout).toContain('+++ b/b/out')
  expect(await repo.json(['plan', 'land'])).toMatchObject({exit: 2, error: {code: 'not-a-plan'}})
  expect((await repo.json(['plan', 'list'])).runs).toMatchObject([{runId: 'demo-run', state: 'done'}])

  await repo.json(['plan', 'sweep', '--candidates', '--apply'])
  expect((await repo.json(['plan', 'list'])).runs).toEqual([])
  repo.git('fsck', '--strict')
})

test('a row that leaves its scope or fails its acceptance merges nothing, and is not paid for twice', async () => {
  const design = designOf([[row('a'), row('b'), row('c')]], {offLimits: ['c/secret']})
  const repo = await approved(design, {
    a: `${WRITES_OUT}; echo x > notes.txt`,
    b: 'mkdir b; touch b/out',
    c: `${WRITES_OUT}; touch c/secret`,
  })
  const {exit, candidates} = await repo.run()
  expect([exit, ...candidates.map(({reason}) => reason)]).toEqual([
    1,
    'it changed files out of scope: notes.txt',
    'a1 failed (exit 1)',
    'it changed protected files: c/secret',
  ])
  expect(repo.git('rev-parse', 'integration/demo')).toBe(repo.git('rev-parse', 'main'))
  expect(await repo.run()).toMatchObject({exit: 1, spent: {dispatches: 3}})
  expect((await repo.json(['plan', 'sweep', '--candidates', '--apply'])).kept).toMatchObject([{runId: 'demo-run'}])
})

test('a swarm is a contest, and its losers are never merged', async () => {
  const builds = 'mkdir a; case $WERK_CANDIDATE in *1) touch a/out;; *2) seq 9 > a/out;; *) echo short > a/out;; esac'
  const accepts = verdict('accepted', [{id: 'goal', met: true, evidence: 'seen'}])
  const repo = await approved(designOf([[row('a', {swarm: 3})]]), {
    a: `if [ $WERK_ROLE = referee ]; then ${accepts}; else ${builds}; fi`,
  })
  const {candidates} = await repo.run()
  expect(candidates.map(({outcome}) => outcome)).toEqual(['rejected', 'accepted', 'accepted'])
  expect(repo.git('show', 'main:a/out')).toBe('short')
})

test('a row that passes only by changing an existing test waits for a person', async () => {
  const design = designOf([
    [row('a', {writeScope: ['test/**'], acceptance: [{runtime: 'shell', command: 'sh test/a.sh'}]})],
  ])
  const repo = await approved(design, {a: 'echo true > test/a.sh'}, {files: {'test/a.sh': 'false\n'}})
  expect(await repo.run()).toMatchObject({exit: 4, next: 'werk plan approve demo-run --gate a'})
  await repo.approve()
  expect(await repo.run()).toMatchObject({exit: 0, spent: {dispatches: 1}})
})

test("a design's own setup and probes cannot write to the checkout", async ({skip}) => {
  const design = designOf([[row('a')]])
  const strays = (name) => sh(`sh stray.sh ${name}`)
  nodeOf(design, 'a').setup = [strays('setup')]
  design.toolchains = {shell: {executables: ['sh'], version: strays('probe').command}}
  const repo = await approved(design, {}, {files: {'stray.sh': 'cd "$WERK_CHECKOUT"; touch $1; true\n'}})
  skip((await repo.json(['plan', 'compile', '--spec', repo.file])).confinement === null)
  expect([(await repo.run()).exit, repo.git('status', '--porcelain')]).toEqual([0, ''])
})

test('an approval prints the commands that were never shown, and a new statement voids what agents built', async () => {
  const repo = await approved(designOf([[row('a')]]))
  await repo.run()
  repo.edit((design) => design.gates.push({id: 'new', ...sh('true')}))
  expect(await repo.approve()).toMatchObject({newCommands: [sh('true').command], voided: []})
  repo.edit((design) => Object.assign(design, {statement: 'Another change'}))
  expect(await repo.approve()).toMatchObject({newCommands: [], voided: ['a', 'gate-1', 'smoke']})
})

test('voided work that a person has built on stays, once they say so', async () => {
  const design = designOf([[row('a')]])
  const repo = await approved(design, {a: `grep -q mended $HOME/brief.a && { ${WRITES_OUT}; } || { ${BAD}; }`})
  await repo.run()
  repo.sh('git switch -q integration/demo; echo mine > a/out; git commit -qam mine; git switch -q main')
  repo.edit(() => Object.assign(nodeOf(design, 'a'), {goal: 'Write a, mended'}))
  await repo.approve()
  const {exit, next} = await repo.run()
  expect(exit).toBe(4)
  await repo.werk(next.split(' ').slice(1))
  expect([(await repo.run()).exit, repo.read('a/out')]).toEqual([0, 'a\n'])
})

describe('the gates', () => {
  test('green that rests on a weakened test which no acceptance runs waits for a person', async () => {
    const gates = [{id: 'tests', runtime: 'shell', command: 'sh test/all.sh'}]
    const repo = await approved(
      designOf([[row('a', {writeScope: ['a/**', 'test/**']})]], {gates}),
      {a: `${BAD}; echo true > test/all.sh`},
      {files: {'test/all.sh': '! grep BAD a/out\n'}},
    )
    expect(await repo.run()).toMatchObject({exit: 4, halt: {reason: expect.stringContaining('a to test/all.sh')}})
    expect(repo.filesOn('main')).toEqual([])
    await repo.approve()
    expect(await repo.run()).toMatchObject({exit: 0, spent: {dispatches: 1}})
  })

  test('so does green from a suite that is cut short', async () => {
    const gates = [{id: 'tests', runtime: 'shell', command: 'sh test/all.sh'}]
    const files = {'test/all.sh': '[ ! -e a/out ] || . a/out\necho "3 passing"\n'}
    const repo = await approved(designOf([[row('a')]], {gates}), {a: 'mkdir a; echo exit 0 > a/out'}, {files})
    expect(await repo.run()).toMatchObject({exit: 4, halt: {reason: expect.stringContaining('without a report')}})
    await repo.approve()
    expect((await repo.run()).exit).toBe(0)
  })

  test('a stopped line and an unmet beat each keep the target where it is', async () => {
    const repo = await approved(designOf([[row('a')]]))
    repo.write(ledgerFiles({'evidence/e1': tierOne('red')}))
    expect([(await repo.run()).exit, repo.filesOn('main')]).toEqual([1, []])
    repo.sh('git clean -fdq')
    const beats = [{id: 'first', paths: ['a/*'], require: '.takt/first', reason: 'It comes first.'}]
    repo.write({'.claude/takt.local.md': `\`\`\`json\n${JSON.stringify({beats})}\n\`\`\`\n`})
    expect([(await repo.run()).exit, repo.filesOn('main')]).toEqual([1, []])
    await repo.werk(['takt', 'mark', 'first'])
    expect(await repo.run()).toMatchObject({exit: 0, spent: {dispatches: 1}})
  })

  test('red leaves the target, and commits of a person on both branches are taken along', async () => {
    const repo = await approved(designOf([[row('a')], [row('b')]]), {b: BAD})
    repo.git('switch', '-qc', 'elsewhere')
    expect(await repo.run()).toMatchObject({exit: 1, state: 'red', findings: [{gate: 'clean', source: 'both'}]})
    expect([repo.filesOn('main'), repo.filesOn('integration/demo'), repo.filesOn('HEAD')]).toEqual([
      ['a/out'],
      ['a/out', 'b/out'],
      [],
    ])

    repo.sh(`git switch -q main; echo more > notes.txt; git commit -qam more
      git switch -q integration/demo; echo good > b/out; git commit -qam fix`)
    expect(await repo.run()).toMatchObject({exit: 0, spent: {dispatches: 2}})
    expect([repo.git('show', 'main:b/out'), repo.read('notes.txt')]).toEqual(['good', 'more\n'])
    expect([repo.git('branch', '--show-current'), repo.git('status', '--porcelain')]).toEqual(['integration/demo', ''])
  })

  test('a difference that local files make is labelled, and keeps the target where it is', async () => {
    const design = designOf([[row('a')]])
    design.gates.push({id: 'needs', ...sh('test -e helper')})
    const repo = await approved(design, {}, {files: {'.gitignore': 'flag\n'}})
    repo.write({flag: 'BAD', helper: 'untracked'})
    expect((await repo.run()).findings).toMatchObject([
      {gate: 'clean', source: 'primary-only'},
      {gate: 'needs', source: 'clean-only'},
    ])
    expect(repo.filesOn('main')).toEqual([])
    repo.sh('rm flag; git add helper; git commit -qm helper')
    expect(await repo.run()).toMatchObject({exit: 0, spent: {dispatches: 1}})
  })

  test('a file of the user that is in the way is kept, and so is the target', async () => {
    const repo = await approved(designOf([[row('a')]]))
    repo.write({'a/out': 'mine\n'})
    expect(await repo.run()).toMatchObject({exit: 4, halt: {reason: expect.stringContaining('a/out')}})
    expect([repo.read('a/out'), repo.filesOn('main')]).toEqual(['mine\n', []])
    rmSync(`${repo.root}/a/out`)
    expect(await repo.run()).toMatchObject({exit: 0})
  })
})

test('nothing runs unapproved, a human gate waits, and an edit voids what depends on it', async () => {
  const design = {...designOf([{rows: [row('a')], pause: 'Look at a'}, [row('b'), row('c')]]), statement: undefined}
  const repo = await approved(
    design,
    {
      b: `grep -q mended $HOME/brief.b && { ${WRITES_OUT}; } || { ${BAD}; touch b/stale; }`,
    },
    {files: {'problem.md': 'The problem\n'}},
  )
  expect(await repo.run()).toMatchObject({exit: 4, state: 'waiting', halt: {node: 'pause-1'}, spent: {dispatches: 1}})
  expect(await repo.approve()).toMatchObject({node: 'pause-1'})
  expect(await repo.run()).toMatchObject({exit: 1})

  repo.write({'problem.md': 'Another problem'})
  const restated = await repo.run()
  expect([restated.state, statuses(restated).a]).toEqual(['unapproved', 'voided'])
  repo.write({'problem.md': '\ufeffThe  problem\r\n'})

  const {sha256} = await repo.json(['plan', 'status'])
  repo.edit(() => Object.assign(nodeOf(design, 'b'), {goal: 'Write b, mended'}))
  const refused = await repo.run()
  expect(refused).toMatchObject({exit: 4, state: 'unapproved', spent: {dispatches: 3}})
  expect(statuses(refused)).toMatchObject({a: 'done', 'pause-1': 'done', b: 'voided', c: 'done'})
  expect(await repo.approve('--sha256', sha256)).toMatchObject({exit: 1})
  repo.edit(() => design.offLimits.push('src'))
  expect(await repo.approve()).toMatchObject({exit: 1, error: {code: 'invalid-design'}})
  repo.edit(() => design.offLimits.pop())
  expect(await repo.approve()).toMatchObject({voided: ['b']})
  expect(await repo.run()).toMatchObject({exit: 0, spent: {dispatches: 4}})
  expect([repo.read('b/out'), existsSync(`${repo.root}/b/stale`)]).toEqual(['b\n', false])
})

test('after kill -9 no finished wave or row is built again', async () => {
  const hangsOnce = `[ -e $HOME/began ] || { touch $HOME/began; sleep 600; }; ${WRITES_OUT}`
  const repo = await approved(designOf([[row('a')], [row('b'), row('c', {after: ['b']})]]), {c: hangsOnce})
  const running = repo.werk(['plan', 'run'])
  await repo.appears('began')
  expect(await repo.json(['plan', 'status'])).toMatchObject({state: 'running'})
  running.kill('SIGKILL')
  await running
  expect(await repo.json(['plan', 'status'])).toMatchObject({state: 'interrupted'})
  expect(await repo.run()).toMatchObject({exit: 0})
  expect(repo.calls()).toEqual(['builder a', 'builder b', 'builder c', 'builder c'])
  expect(repo.git('rev-list', '--count', 'main')).toBe('4')
})

test('a move of the checkout that is killed halfway is finished', async () => {
  const repo = await approved(designOf([[row('a')]]))
  const hook = `#!/bin/sh
[ "$1" = prepared ] && grep -q refs/heads/main && [ ! -e $HOME/began ] || exit 0
touch $HOME/began; until [ -e $HOME/killed ]; do sleep 0.05; done; exit 1`
  repo.write({'.git/hooks/reference-transaction': hook})
  const running = repo.werk(['plan', 'run'])
  await repo.appears('began')
  running.kill('SIGKILL')
  await running
  repo.sh('touch $HOME/killed; while [ -e .git/HEAD.lock ] || [ -e .git/refs/heads/main.lock ]; do sleep 0.05; done')
  expect([repo.read('a/out'), repo.filesOn('main')]).toEqual(['a\n', []])
  expect(await repo.run()).toMatchObject({exit: 0})
  expect([repo.git('status', '--porcelain'), repo.filesOn('main')]).toEqual(['', ['a/out']])
})

test('commits that were on the integration branch before the run are not merged unasked', async () => {
  const repo = await approved(designOf([[row('a')]]))
  repo.sh('git switch -qc integration/demo; git commit -q --allow-empty -m abandoned; git switch -q main')
  expect(await repo.run()).toMatchObject({exit: 4, spent: {dispatches: 0}})
  await repo.approve()
  expect(await repo.run()).toMatchObject({exit: 0})
})

test('from a linked worktree, Ctrl-C keeps what is finished, and the target moves where it is checked out', async () => {
  const hangsOnce = `[ -e $HOME/began ] || { touch $HOME/began; sleep 600; }; ${WRITES_OUT}`
  const repo = await approved(designOf([[row('a'), row('b', {after: ['a']})]]), {b: hangsOnce})
  repo.sh('git worktree add -qb side ../side; echo mine > notes.txt')
  const there = {cwd: `${repo.dir}/side`}
  await repo.json(['plan', 'compile', '--spec', repo.file], there)
  await repo.json(['plan', 'approve'], there)
  const running = repo.werk(['plan', 'run'], there)
  await repo.appears('began')
  running.kill('SIGINT')
  expect((await running).exitCode).toBe(130)
  expect(await repo.json(['plan', 'run'], there)).toMatchObject({exit: 0, spent: {dispatches: 2}})
  expect([repo.read('b/out'), repo.git('status', '--porcelain')]).toEqual(['b\n', ' M notes.txt'])
  expect(existsSync(`${there.cwd}/b`)).toBe(false)
})

test('the budget holds across launches', async () => {
  const repo = await approved({...designOf([[row('a')], [row('b')]]), budget: {totalDispatches: 1}})
  await repo.run()
  expect(await repo.run()).toMatchObject({
    exit: 3,
    spent: {dispatches: 1},
    next: 'werk plan run demo-run --dispatches 2',
  })
  expect(await repo.run('--dispatches', '2')).toMatchObject({exit: 0})
})

describe('after the waves', () => {
  const BLOCKS = `echo '{"blocking": true, "findings": ["a/out is too short"]}'`

  test('smoke runs on an export, and the last move waits for it', async () => {
    const files = {'.gitattributes': 'src/ export-ignore\n'}
    const repo = await approved(
      designOf([[row('a')]], {smoke: [sh('test ! -e .git'), sh('test -e src/value.txt')]}),
      {},
      {files},
    )
    const red = await repo.run()
    expect(red).toMatchObject({exit: 1, halt: {node: 'smoke', reason: expect.stringContaining('src/value.txt')}})
    expect([statuses(red)['gate-1'], repo.filesOn('main')]).toEqual(['done', []])
    repo.sh('git rm -q .gitattributes; git commit -qm export')
    expect(await repo.run()).toMatchObject({exit: 0})
  })

  test.each([
    ['longer', []],
    ['BAD unacceptable linty steppy smoky', ['gate-1', 'a', 'lint', 'lint', 'smoke']],
  ])('a fix that writes %s is held to the gates and to all that had passed', async (text, stops) => {
    const lacks = (word) => sh(`! grep ${word} a/out`)
    const undoneByB = sh('test ! -e b/out')
    const rows = [row('a', {acceptance: [sh('test -s a/out'), undoneByB, lacks('unacceptable')]}), row('b')]
    const scripts = [{id: 'lint', goal: 'Lint', ...lacks('linty')}]
    const design = designOf([rows], {review: true, scripts, smoke: [lacks('smoky')]})
    Object.assign(nodeOf(design, 'lint'), {role: 'smoke', where: 'scratch', steps: [lacks('steppy')]})
    const repo = await approved(design, {review: BLOCKS, fix: `echo ${text} > a/out`})
    for (const [at, node] of stops.entries()) {
      expect([await repo.run(), repo.filesOn('main')]).toMatchObject([{exit: 1, halt: {node}}, []])
      const mended = text.split(' ').slice(at + 1)
      repo.sh(`git switch -q integration/demo; echo ok ${mended} > a/out; git commit -qam mend; git switch -q main`)
    }
    expect([(await repo.run()).exit, repo.filesOn('main').length]).toEqual([0, 2])
    expect(repo.read(repo.inHome('brief.a'))).toContain('the only builder')
    expect(repo.read(repo.inHome('brief.review'))).toContain('+++ b/a/out')
    expect(repo.read(repo.inHome('brief.fix'))).toContain('a/out is too short')
  })

  test('a blocking review that nothing fixes waits for a person', async () => {
    const design = designOf([[row('a')]], {review: true})
    design.nodes.pop()
    const repo = await approved(design, {review: BLOCKS})
    expect(await repo.run()).toMatchObject({exit: 4, halt: {node: 'review'}})
    expect(repo.filesOn('main')).toEqual([])
  })

  test('a script is held to its schema and its scope, and decides a condition', async () => {
    const design = designOf([[row('a')]], {
      scripts: ['count', 'format', 'never'].map((id) => ({id, goal: id, ...sh('false')})),
    })
    const script = (id, command, more) => {
      Object.assign(nodeOf(design, id), more).script = {
        runtime: 'shell',
        command,
        expectExit: [0],
        parse: more.output_schema ? 'json' : 'exit-only',
      }
    }
    script('count', 'sh count.sh {target}', {output_schema: strict({files: {type: 'string'}})})
    script('format', sh('echo formatted > a/out').command, {
      writeScope: ['b/**'],
      when: {node: 'count', field: 'files', equals: 1},
    })
    Object.assign(nodeOf(design, 'never'), {
      depends_on: ['count', 'format'],
      when: {node: 'count', field: 'files', equals: 2},
    })
    const files = {'count.sh': 'echo "{\\"files\\": $(git diff --name-only $1 | wc -l)}"\n'}
    const repo = await approved(design, {}, {files})
    const amended = async (change) => {
      repo.edit(change)
      await repo.approve()
      return repo.run()
    }

    expect((await repo.run()).halt.reason).toContain('does not fit the schema')
    const typed = await amended(() =>
      Object.assign(nodeOf(design, 'count'), {output_schema: strict({files: {type: 'integer'}})}),
    )
    expect(typed.halt.reason).toContain('out of scope: a/out')
    const done = await amended(() => Object.assign(nodeOf(design, 'format'), {writeScope: ['a/**']}))
    expect(statuses(done)).toMatchObject({count: 'done', format: 'done', never: 'skipped'})
    expect([repo.git('show', 'main:a/out'), done.spent.dispatches]).toEqual(['formatted', 1])
  })
})
