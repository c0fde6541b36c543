import {existsSync} from 'node:fs'
import {join} from 'node:path'
import {expect, test} from 'vitest'
import {writeBuilderRules} from '../../../src/engine/agents/builder-rules.ts'
import {judgeToolCall} from '../../../src/guards/pretooluse.ts'
import {agent, bash, builderRules, expectObjections, guardedRepo, write} from '../support.ts'

const FILES = {'.gitignore': 'dist/\n.trees/\n', 'README.md': '', 'src/a.ts': '', 'src/a.test.ts': ''}
const BLIND = {tool_name: 'Write', tool_input: {}}
const RUN = 'analysis/arbeitsplan/r1'
const [C1, C2] = ['.trees/c1', '.trees/c2']

test("a builder keeps to its slot's scope", async () => {
  const repo = guardedRepo(undefined, FILES)
  const [root, file] = [join(repo.dir, 'slots/pool/0/project'), join(repo.dir, 'rules.json')]
  repo.git('clone', '-q', '.', root)
  const rules = builderRules(repo, root)
  const expectUnder = (more, rows) => {
    const options = {cwd: root, env: writeBuilderRules(file, {...rules, ...more})}
    return expectObjections(
      repo,
      rows.map(([call, expected]) => [call, expected, options]),
    )
  }
  const ELSEWHERE = "Write in '/slots/pool/0/project' or in the temp folder."

  await expectUnder({}, [
    [
      BLIND,
      "deny: werk: run 'r1', candidate 'c1': this call names no file path, so it cannot be checked. Name one. If the change cannot",
    ],
    [write('README.md'), "'README.md' is outside the write scope (src/**). Keep"],
    [write('src/a.test.ts'), "'src/a.test.ts' is protected"],
    [write(join(repo.root, 'a')), `'/project/a' is in the user's checkout, the shared tree. ${ELSEWHERE}`],
    [write('../../1/a'), `'/slots/pool/1/a' is in a sibling's slot. ${ELSEWHERE}`],
    [write(file), `'/rules.json' is outside your slot. ${ELSEWHERE}`],
    [write('/no-such-folder/a'), 'is outside your slot'],
    [bash('werk plan approve'), 'this call runs "werk plan approve"'],
    [bash('rm README.md'), 'outside the write scope'],
    [bash('touch new; rm other'), "'new' is outside the write scope"],
    [
      bash(
        'touch src/b.ts dist/a ../scratch "$TMPDIR/a" docs/"$(pick)" .git/a; mkdir docs; rm untracked; git restore README.md',
      ),
    ],
    [write('README.md', 'Read')],
    [agent('a')],
    [agent('a'), "identical re-dispatch: 'c1' has"],
  ])
  await expectUnder({root: '/no-such-folder'}, [[write('/no-such-folder/src/a.ts')]])
  await expectUnder({dispatches: 0}, [[agent('a'), 'the budget of 0 dispatches']])
  await expectUnder({scope: []}, [[write('a'), "'a' is outside the write scope, which is empty."]])
  await expectUnder({root: join(repo.dir, 'one/two/three')}, [[write(join(repo.dir, 'notes'))]])
})

function openRun() {
  const repo = guardedRepo(undefined, FILES)
  const lock = {runId: 'r1', phase: 'build', writeScope: ['src/**'], budget: {totalDispatches: 9}}
  const candidates = [C1, C2].map((worktree) => ({worktree}))
  const open = (more) =>
    repo.write({'analysis/arbeitsplan/run_scope.json': JSON.stringify({...lock, candidates, ...more})})
  open({})
  /** What the hook would say, with nothing recorded. */
  const whatIf = (call) =>
    judgeToolCall({
      readInput: () => JSON.stringify({cwd: repo.root, ...call}),
      cwd: repo.root,
      env: repo.env,
      isDryRun: true,
    })
  return {...repo, open, whatIf}
}

test('in an open run each candidate keeps to its own worktree', async () => {
  const repo = openRun()
  repo.sh(
    `for each in ${C1} ${C2} ../other; do git worktree add -q $each; done; ln -s ../../../src ${C1}/src/shared; ln -s a.ts ${C1}/src/b.ts; ln -s ../home out`,
  )
  const [inFirst, inOther] = [{cwd: join(repo.root, C1)}, {cwd: join(repo.dir, 'other')}]
  const by = (agent_id, worktree) => ({...write(`${worktree}/src/a.ts`), agent_id})
  await repo.whatIf(by('x', C2))

  await expectObjections(repo, [
    [
      BLIND,
      "deny: werk: run 'r1', phase 'build': this call names no file path, so it cannot be checked. Name one. If this",
    ],
    [write('src/a.ts'), "'src/a.ts' is in the shared tree"],
    [write('dist/a'), 'is in the shared tree'],
    [write('.takt/built'), 'is in the shared tree'],
    [bash('rm draft'), 'is in the shared tree'],
    [write(`${C1}/README.md`), 'outside the write scope (src/**)'],
    [write(`${C1}/src/shared/a.ts`), "a link leads from a candidate's worktree to '/project/src/a.ts'"],
    [write('out/a'), "'/home/a' is outside the repository"],
    [bash('touch src/"$(pick)"'), "'/project/src/…' is not spelled out"],
    [bash('touch /no-such-folder/a'), 'is outside the repository', {env: {TMPDIR: ''}}],
    [bash('mkdir docs; touch .takt/built dist/a "$TMPDIR/a"')],
    [bash('rm draft; touch src/a.ts; echo > src/b.ts'), undefined, inFirst],
    [{tool_name: 'apply_patch', tool_input: {command: '*** Delete File: draft'}}, 'outside the write scope', inFirst],
    [
      bash('touch src/a.ts ../c2/src/a.ts'),
      `'${C2}' is a sibling candidate's worktree. Write in your own, '/project/${C1}'.`,
      inFirst,
    ],
    [{...write('../c2/src/a.ts'), agent_id: 'z'}, 'sibling', inFirst],
    [bash(`touch ${C1}/src/a.ts ${C2}/src/a.ts`)],
    [write(`${C2}/src/a.ts`)],
    [by('x', C1)],
    [by('y', C2)],
    [by('x', C2), 'sibling'],
    [write('README.md'), undefined, inOther],
    [BLIND, undefined, inOther],
    [agent('a'), undefined, inOther],
    [agent('a'), undefined, inOther],
    [write(join(repo.root, 'README.md')), 'shared tree', inOther],
  ])
  repo.open({phase: 'again', sharedTreeWritable: true})
  await expectObjections(repo, [
    [by('x', C2)],
    [{...write('src/a.ts'), agent_id: 'w'}],
    [by('w', C1)],
    [write('README.md'), 'outside the write scope'],
  ])
})

test("an open run protects the referee's files, and reads its plan only for a write", async () => {
  const repo = openRun()
  repo.open({sharedTreeWritable: true})
  repo.write({[`${RUN}/workflow.json`]: '{"refereeOwned": ["*.test.ts"]}'})
  // As where the file system ignores case.
  repo.write({'analysis/arbeitsplan/RUN_SCOPE.JSON': repo.read('analysis/arbeitsplan/run_scope.json')})
  await expectObjections(repo, [[write('src/a.TEST.ts'), 'is protected']])
  repo.write({[`${RUN}/workflow.json`]: '{'})
  await expectObjections(repo, [[bash('npm test')], [write('src/a.ts'), 'cannot be checked']])
})

test('in an open run a dispatch is counted, and a delegation is recorded', async () => {
  const repo = openRun()
  const journal = `${RUN}/delegation.jsonl`
  await expectObjections(repo, [
    [agent('helper')],
    [agent('helper'), "identical re-dispatch: 'build' has"],
    [agent('arbeitsplan:builder')],
  ])
  expect(existsSync(join(repo.root, journal))).toBe(false)
  const chain = [
    {id: 'd1', parent: null, source: 'a', target: 'b:x'},
    {id: 'd2', parent: 'd1', source: 'b', target: 'c:x'},
    {id: 'd3', parent: 'd2', target: 'd:x'},
    {id: 'loop', parent: 'loop', source: 'a', target: 'b:x'},
  ]
  const old = `not json\nnull\n${chain.map((each) => `${JSON.stringify(each)}\n`).join('')}`

  for (const [lock, target, objection, record] of [
    [{}, 'e:x', undefined, {source: 'arbeitsplan', parent: null, depth: 0, status: 'in_progress'}],
    [{delegationParent: 'd2', plugin: 'c'}, 'd:x', undefined, {source: 'c', depth: 2}],
    [{delegationParent: 'loop', delegationSource: 'b', plugin: 'c'}, 'f:x', undefined, {source: 'b', depth: 1}],
    [{delegationParent: 'd2'}, 'a:x', "to 'a:x' would close a cycle (a -> b -> c -> a)", {depth: 2, status: 'denied'}],
    [{delegationParent: 'd3'}, 'g:x', "to 'g:x' would pass the depth of 3 (a -> b -> c -> d -> g)", {status: 'denied'}],
  ]) {
    repo.open(lock)
    repo.write({[journal]: old})
    await repo.whatIf(agent(target))
    await expectObjections(repo, [[agent(target), objection]])
    expect(JSON.parse(repo.read(journal).slice(old.length))).toMatchObject({
      ...record,
      target,
      id: expect.stringMatching(/^d-[\da-f]{12}$/),
      timestamp: expect.stringMatching(/^[\d-]{10}T[\d:]{8}Z$/),
    })
  }
  repo.open({})
  await expectObjections(repo, [[agent('f:y')], [agent('f:y'), 'identical']])
  repo.open({budget: {totalDispatches: 1}})
  await expectObjections(repo, [[agent('other'), 'the budget of 1 dispatches']])
  repo.open({budget: undefined})
  await expectObjections(repo, [[agent('other'), 'the lock has no budget']])
})
