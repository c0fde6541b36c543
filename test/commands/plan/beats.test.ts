import {existsSync} from 'node:fs'
import {join} from 'node:path'
import {describe, expect, test} from 'vitest'
import {openRepo} from '../../../src/engine/git/repo.ts'
import {emitBeats} from '../../../src/engine/plan/beats/emit.ts'
import {project, RIGHT, verdict} from '../../support/plans.ts'
import {createRepo} from '../../support/sandbox.ts'
import {build, judge, troupe, workflow} from '../../support/workflows.ts'

const FILE = '.claude/takt.local.md'
const declaration = (json) => `\`\`\`json\n${JSON.stringify(json)}\n\`\`\`\n`
const plugin = (name, json) => ({[`plugins/${name}/.claude-plugin/beats.json`]: JSON.stringify(json)})
const FLOW = workflow([build(), judge({requires: ['build-done']})])

function emit({root}, flow, isApproved = true) {
  return emitBeats(openRepo(root), {
    run: flow && {workflow: flow, state: {phases: {}}},
    pluginFolders: [join(root, 'plugins')],
    isApproved,
  })
}

test('beats are written only on request, and are met as the phases close', async () => {
  const repo = project({right: RIGHT, judge: verdict()})
  const {runId} = await repo.compile({flags: ['--yes']})
  expect(await repo.json(['plan', 'beats', '--yes'])).toMatchObject({outcome: 'shown', exit: 0})
  expect(existsSync(join(repo.root, FILE))).toBe(false)
  expect(await repo.json(['plan', 'beats', '--write'])).toMatchObject({outcome: 'written', exit: 0})
  expect(await repo.json(['takt', 'check'])).toMatchObject({valid: true, beats: 2, problems: []})

  const check = async (skill) => (await repo.json(['takt', 'check', '--skill', skill])).exit
  expect([await check('arbeitsplan:candidate-referee'), await check('arbeitsplan-run')]).toEqual([1, 0])
  await repo.json(['plan', 'run'])
  expect([await check('arbeitsplan:candidate-referee'), repo.git('status', '--porcelain')]).toEqual([0, '?? .claude/'])
  await repo.json(['plan', 'land'])
  expect(repo.sh(`ls .takt/${runId}`)).toBe('built\nlanded\nrefereed')
  await repo.json(['plan', 'undo'])
  expect(repo.sh(`ls .takt/${runId}`)).toBe('built\nrefereed')
  await repo.json(['plan', 'sweep', '--apply', '--candidates'])
  expect([repo.sh('ls -A .takt'), await check('arbeitsplan:candidate-referee')]).toEqual(['', 0])

  expect((await repo.compile({flags: ['--write-beats']})).takt).toMatchObject({
    outcome: 'written',
    replaces: expect.stringContaining(runId),
  })
})

test('a checkout without beats gets no markers, until they are written', async () => {
  const repo = project({right: RIGHT, judge: verdict()})
  const {runId} = await repo.contest()
  expect(existsSync(join(repo.root, '.takt'))).toBe(false)
  await repo.json(['plan', 'beats', '--write'])
  expect(repo.sh(`ls .takt/${runId}`)).toBe('built\nrefereed')
})

test("a marker stays in the run's folder, and never stands in for a proof", async () => {
  const proven = {runId: 'flow', beats: [{id: 'b', commands: 'git push', require: 'judge-done', proof: 'false'}]}
  const repo = troupe({builder: RIGHT, referee: verdict()}, {files: {[FILE]: declaration(proven)}})
  expect(await repo.start(workflow([build({marker: '../../out'}), judge()]))).toMatchObject({exit: 0})
  expect(repo.sh('ls .takt/flow')).toMatch(/^out-[0-9a-f]{8}$/)
})

describe('the declaration', () => {
  test.each([
    ['typed by hand', declaration({beats: []}), 'refused'],
    ['not JSON', 'notes about "arbeitsplan"', 'refused'],
    ["the plugin's", declaration({arbeitsplan: {source: 'x'}, beats: []}), 'written'],
  ])('over a file that is %s', (_, text, outcome) => {
    const repo = createRepo({[FILE]: text})
    expect([emit(repo, FLOW).outcome, repo.read(FILE) === text]).toEqual([outcome, outcome === 'refused'])
  })

  test("is not written over edits to its own, nor in a worktree over the main checkout's", () => {
    const repo = createRepo()
    emit(repo, FLOW)
    repo.write({[FILE]: repo.read(FILE).replace('"Skill"', '"Bash"')})
    expect(emit(repo, FLOW).problems).toMatchObject([{message: expect.stringContaining('edited')}])
    repo.git('worktree', 'add', '../linked')
    expect(emit({root: join(repo.dir, 'linked')}, FLOW).outcome).toBe('refused')
  })

  test('has no beat that would keep an earlier phase from running, and is not written empty', () => {
    const repo = createRepo()
    const flow = workflow([build(), build({id: 'more', requires: ['build-done']})])
    expect(emit(repo, flow)).toMatchObject({outcome: 'empty', omitted: [{id: 'more-after-build-done'}]})
    expect(existsSync(join(repo.root, FILE))).toBe(false)
  })

  test('holds the start of a run back for a delegate', async () => {
    const repo = troupe({})
    repo.write({'../spec.json': JSON.stringify({...FLOW, delegates: [{plugin: 'zirkel', beat: 'explored'}]})})
    await repo.json(['plan', 'compile', '--spec', '../spec.json', '--write-beats'])
    const check = async () => (await repo.json(['takt', 'check', '--command', 'werk plan run'])).exit
    expect(await check()).toBe(1)
    await repo.json(['takt', 'mark', 'delegate-zirkel-explored'])
    expect(await check()).toBe(0)
  })
})

describe("plugins' beats", () => {
  const MAPPER = {
    'plugins/mapper/write.sh': 'touch .takt/signed',
    ...plugin('mapper', {
      produces: [
        {marker: 'mapped', evidence: {kind: 'artifact', path: 'docs/map.md'}},
        {marker: 'signed', evidence: {kind: 'receipt', writtenBy: 'plugins/mapper/write.sh'}},
        {marker: 'felt', evidence: {kind: 'none', why: 'it writes nothing'}},
      ],
    }),
  }
  const user = (requirement) => plugin('user', {requires: [{from: 'mapper', before: 'draw', ...requirement}]})

  test.each([
    [
      {marker: 'signed'},
      {outcome: 'shown', beats: [{id: 'draw-after-signed', require: '.takt/signed', requireKind: 'file'}]},
    ],
    [{marker: 'signed', before: null}, {outcome: 'empty'}],
    [{marker: 'signed', alreadyEnforcedBy: 'a.py'}, {outcome: 'empty'}],
    [{marker: 'felt'}, {outcome: 'empty'}],
    [{marker: 'x', from: 'absent', optional: true}, {outcome: 'empty'}],
    [{marker: 'x', from: 'absent'}, {outcome: 'refused'}],
    [{marker: 'x'}, {outcome: 'refused'}],
    [{marker: 'signed', before: '^draw$'}, {outcome: 'refused'}],
  ])('%j', (requirement, fate) => {
    expect(emit(createRepo({...MAPPER, ...user(requirement)}, {commit: false}), undefined, false)).toMatchObject(fate)
  })

  test.each([{kind: 'receipt', writtenBy: 'gone.sh'}, {kind: 'none'}, undefined])(
    'evidence %j is malformed',
    (evidence) => {
      const repo = createRepo(plugin('bad', {produces: [{marker: 'm', evidence}]}), {commit: false})
      expect(emit(repo, FLOW)).toMatchObject({
        outcome: 'refused',
        problems: [{where: expect.stringContaining('produces[0]')}],
      })
    },
  )

  test("an artifact is looked for where it is, also beside a run's beats", async () => {
    const repo = createRepo({...MAPPER, ...user({marker: 'mapped', reason: 'See ```this```.'})})
    expect(emit(repo, FLOW).beats.map(({require}) => require)).toEqual(['.takt/flow/build-done', 'docs/map.md'])
    expect(repo.read(FILE).split('```')).toHaveLength(3)
    const check = async () => (await repo.json(['takt', 'check', '--skill', 'user:draw'])).exit
    expect(await check()).toBe(1)
    repo.write({'docs/map.md': ''})
    expect(await check()).toBe(0)
  })
})
