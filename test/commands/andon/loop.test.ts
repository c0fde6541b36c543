import {existsSync} from 'node:fs'
import {join} from 'node:path'
import {describe, expect, test, vi} from 'vitest'
import {doc, evidence, gap, LEDGER, ledgerFiles, SETTINGS, tierOne} from '../../support/ledgers.ts'
import {createRepo, PROJECT} from '../../support/sandbox.ts'

const CONTRACTS = 'analysis/andon/contracts'
const UNCONFINED = {checks: {confine: false}}
const RIGHT = 'echo good > b/out.txt'
const proposal = (more = {}) => ({
  fix_description: 'say good',
  files_touched: ['b/out.txt'],
  blast_radius: 'local+reversible',
  verify_strategy: 'a',
  ...more,
})

/**
 * The stream a, b, c, whose wires hold if the stage before them says "good". Stage b does not.
 * Its agent does for each role what `roles` says, keeps its briefs in $HOME, and notes its calls there.
 */
function pipeline({files = {}, settings = {}, ...roles} = {}) {
  const agent = 'echo $WERK_ROLE >> "$HOME/calls"; cat > "$HOME/$WERK_ROLE.brief"; . "$HOME/$WERK_ROLE.sh"'
  const repo = createRepo({
    'werk.yaml': JSON.stringify({
      agents: {it: {command: agent}},
      plan: {agents: ['it'], referee: 'none', candidates: 1},
      ...settings,
    }),
    'a/out.txt': 'good\n',
    'b/out.txt': 'bad\n',
    'c/out.txt': 'good\n',
    [`${CONTRACTS}/a--b.yaml`]: 'checks: [grep -qx good a/out.txt, test ! -e b/broken]',
    [`${CONTRACTS}/b--c.yaml`]: 'checks: [grep -qx good b/out.txt]',
    ...files,
  })
  const inHome = (name) => join(repo.env.HOME, name)
  const play = (scripts) => {
    for (const [role, script] of Object.entries(scripts))
      repo.write({[`../home/${role}.sh`]: typeof script === 'string' ? script : `echo '${JSON.stringify(script)}'`})
  }
  play({scanner: {gaps: []}, proposer: proposal(), builder: RIGHT, ...roles})
  const andon = (...args) => repo.json(['andon', ...args])
  return {
    ...repo,
    inHome,
    play,
    andon,
    loop: (...flags) => andon('loop', '--stage', 'a,b,c', '--yes', ...flags),
    calls: (role) =>
      (existsSync(inHome('calls')) ? repo.read(inHome('calls')).split('\n') : []).filter((each) => each === role)
        .length,
    headings: () => repo.read(`${LEDGER}/log.md`).match(/(?<=^### ).*(?= -- )/gm) ?? [],
  }
}

const statuses = ({wires}) => wires.map(({status, stale}) => status + (stale ? ', stale' : ''))

describe('starting', () => {
  test('preflight and the first loop write nothing, until the person agrees to arm the hook', async () => {
    const repo = pipeline()
    const checked = await repo.andon('preflight', '--stage', 'a,b,c')
    expect(checked).toMatchObject({exit: 0, ledgerExists: false, verdicts: {loop: {verdict: 'ready'}}})
    expect(await repo.andon('preflight', '--stage', 'a,nope')).toMatchObject({
      exit: 1,
      verdicts: {loop: {verdict: 'not-ready'}},
    })
    expect(await repo.andon('loop', '--stage', 'a,b,c', '--no-fix')).toMatchObject({
      exit: 4,
      reason: expect.stringContaining('every worktree'),
      next: 'werk andon loop --stage a,b,c --no-fix --yes',
    })
    expect([repo.git('status', '--short', '--ignored'), existsSync(repo.inHome('calls'))]).toEqual(['', false])
  })

  test.each([
    [{authorization_level: 'all'}, 'authorization_level is "all"'],
    [{gap_source: 'befund-brief'}, 'there is no analysis/befund/MODERNIZATION_BRIEF.md'],
  ])('is refused under %j', async (settings, words) => {
    const repo = pipeline({files: {[SETTINGS]: doc(settings)}})
    expect(await repo.loop()).toMatchObject({exit: 2, error: {message: expect.stringContaining(words)}})
    expect(existsSync(join(repo.root, LEDGER))).toBe(false)
  })
})

describe('without an agent', () => {
  test('it stops at the red wire, and converges once a person has fixed that', async () => {
    const repo = pipeline({files: {'werk.yaml': ''}})
    const first = await repo.loop()
    expect(first).toMatchObject({exit: 1, cursor: 'b::b-c-handoff', next: 'werk andon open b-c-handoff --reason WHY'})
    expect(statuses(first)).toEqual(['green', 'red'])

    await repo.andon('override', 'b->c', '--reason', 'known')
    expect(await repo.loop()).toMatchObject({exit: 1, stops: [], reason: expect.stringContaining('has not converged')})
    repo.sh(RIGHT)
    expect(statuses(await repo.andon('status'))).toEqual(['green, stale', 'red, stale'])
    expect(await repo.loop()).toMatchObject({exit: 0, state: 'converged', cursor: 'converged'})
    expect(repo.read(`${LEDGER}/gaps/b-c-handoff.md`)).toContain('resolved_by: "[[evidence/b-c-e2]]"')

    const logged = repo.headings()
    expect([(await repo.loop()).exit, repo.headings()]).toEqual([0, logged])
    repo.write({'c/new.txt': ''})
    expect(await repo.loop()).toMatchObject({
      exit: 0,
      reason: expect.stringContaining('Cycle 2 converged after 3 passes'),
    })
    repo.write({[`${CONTRACTS}/a--b.yaml`]: 'checks: [no-such-program]'})
    const unknown = await repo.loop()
    expect([unknown.exit, statuses(unknown), unknown.cursor]).toEqual([3, ['unknown', 'green'], 'a'])
  })

  test("it earns the plugin's green anew, and no other proof lifts a hold", async () => {
    const repo = pipeline({files: {'werk.yaml': ''}})
    repo.write(ledgerFiles({'evidence/old': evidence('green', {wire: 'b->c'})}))
    expect(statuses(await repo.loop())).toEqual(['green', 'red'])
    repo.sh(RIGHT)
    repo.write({[`${LEDGER}/evidence/index.md`]: tierOne('red')})
    expect(await repo.loop()).toMatchObject({exit: 1, reason: expect.stringContaining('has to claim an edge')})
  })
})

test('a green that werk did not measure goes to a tribunal, if it has no contract', async () => {
  const repo = pipeline({settings: UNCONFINED, defender: {claims: []}, challenger: {claims: []}})
  repo.sh(`${RIGHT}; rm ${CONTRACTS}/a--b.yaml`)
  repo.write(ledgerFiles({'evidence/old': evidence('green')}))
  expect(statuses(await repo.loop('--no-scan'))).toEqual(['unknown', 'no-evidence'])
})

test('a hold on no wire of the stream is not answered with a retire that would be refused', async () => {
  const repo = pipeline()
  repo.write(ledgerFiles({'evidence/e': tierOne('red', {wire: 'x->b'})}))
  expect(await repo.loop()).toMatchObject({next: 'werk andon loop', reason: expect.stringContaining('evidence/e.md')})
})

describe('a fix', () => {
  test('follows the house rules, lands, and leaves the work of the person alone', async () => {
    const found = [
      {title: 'c drops its last line', kind: 'bug', file: 'c/out.txt:1', detail: 'see there'},
      {title: 'made up', kind: 'bug', file: 'c/none.txt', detail: ''},
    ]
    const repo = pipeline({
      files: {'.claude/house-rules.md': 'NO TABS'},
      scanner: {gaps: found},
      builder: `${RIGHT}; if grep -q 'drops its' "$HOME/builder.brief"; then echo more >> c/out.txt; fi`,
    })
    repo.write({'notes.txt': 'mine'})
    const result = await repo.loop()
    expect(result).toMatchObject({
      exit: 0,
      closed: [{gap: 'b-c-handoff'}, {gap: 'c-drops-its-last-line', paths: ['c/out.txt']}],
    })
    expect(statuses(result)).toEqual(['green', 'green'])
    expect(repo.read('b/out.txt') + repo.read('notes.txt')).toBe('good\nmine')
    for (const role of ['proposer', 'builder']) expect(repo.read(repo.inHome(`${role}.brief`))).toContain('NO TABS')
    expect(repo.headings().at(-1)).toMatch(/^Cycle 1 converged/)
  })

  test('that breaks the wire before it does not land, and the third reopening escalates', async () => {
    const repo = pipeline({builder: `${RIGHT}; touch b/broken`})
    expect(await repo.loop('--no-scan')).toMatchObject({
      exit: 1,
      closed: [],
      reason: expect.stringContaining('a->b is red'),
    })
    expect((await repo.loop()).exit).toBe(1)
    expect(repo.read(repo.inHome('proposer.brief'))).toContain('Result: c1: a->b is red')
    expect(await repo.loop()).toMatchObject({exit: 4, next: "werk andon settle 'a->b' --reason WHY"})
    expect([(await repo.loop()).exit, repo.calls('builder'), repo.git('status', '--short', 'b')]).toEqual([4, 3, ''])
    expect(repo.headings().filter((each) => each.startsWith('Sub-cycle'))).toHaveLength(3)

    await repo.andon('settle', 'a->b', '--reason', 'a new builder')
    repo.play({builder: RIGHT})
    expect(await repo.loop()).toMatchObject({exit: 0, spent: {dispatches: 8}})
  })

  test('whose real diff reaches further waits for a person, and reopens the wire that it goes back to', async () => {
    const repo = pipeline({builder: `${RIGHT}; touch a/new.js b/new.js`})
    const waiting = await repo.loop('--no-scan')
    expect(waiting).toMatchObject({
      exit: 4,
      ask: {kind: 'confirm'},
      reason: expect.stringContaining('in the real diff it crosses stages: a, b'),
    })
    expect(repo.read('b/out.txt')).toBe('bad\n')
    await repo.andon('override', 'b-c-handoff', '--reason', 'fine')
    expect([(await repo.loop()).exit, repo.calls('builder')]).toEqual([0, 1])
    expect(repo.headings()).toContain('Sub-cycle: a->b reopened (count 1)')
  })

  test('lifts a Tier 1 hold only with an index of the changed code', async () => {
    const repo = pipeline({
      files: {
        'package.json': '{"name": "p", "version": "1.0.0"}',
        'tsconfig.json': '{"compilerOptions": {"module": "nodenext", "noLib": true, "types": []}}',
        'b/use.ts': 'export {}\n',
        'c/intake.ts': 'export function accept() {}\n',
        [`${CONTRACTS}/b--c.yaml`]: 'edges: ["b calls c#accept"]',
      },
      builder: `echo "import {accept} from '../c/intake.js'; accept()" > b/use.ts`,
    })
    const indexed = {env: {PATH: `${join(PROJECT, 'node_modules/.bin')}:${repo.env.PATH}`}}
    const held = await repo.json(['andon', 'loop', '--stage', 'a,b,c', '--yes', '--no-scan', '--no-fix'], indexed)
    expect(held).toMatchObject({exit: 1, stops: [{kind: 'hold', target: 'b->c'}]})
    expect(await repo.loop()).toMatchObject({exit: 1, closed: [], reason: expect.stringContaining('only at Tier 2')})
    expect(await repo.json(['andon', 'loop'], indexed)).toMatchObject({
      exit: 0,
      stops: [],
      closed: [{paths: ['b/use.ts']}],
    })
  })

  test('that passes only by its own change to a test waits until a person vouches for it', async () => {
    const repo = pipeline({
      files: {'b/out.txt': 'good\n', 'b/old.test.sh': 'grep -qx good c/out.txt', 'c/out.txt': 'good\n'},
      scanner: {gaps: [{title: 'say better', kind: 'feature', file: 'c/out.txt', detail: ''}]},
      proposer: proposal({files_touched: ['c/out.txt'], checks: ['sh b/old.test.sh', 'grep -qx better c/out.txt']}),
      builder: 'echo better > c/out.txt; echo grep -qx better c/out.txt > b/old.test.sh',
    })
    expect(await repo.loop()).toMatchObject({exit: 4, closed: [], next: 'werk andon loop --vouch c1'})
    expect(await repo.loop('--vouch', 'c1')).toMatchObject({exit: 0, closed: [{gap: 'c-say-better'}]})
  })

  test.each([
    ['code outside every stage', 'lib.sh', 'a->b'],
    ['a wire between stages that are no neighbours', 'c/broken', 'a->c'],
  ])('does not land if it breaks a green wire through %s', async (_, file, wire) => {
    const repo = pipeline({proposer: proposal({files_touched: [file]}), builder: `touch c/new ${file}`})
    repo.write({
      [`${CONTRACTS}/b--c.yaml`]: 'checks: [test -e c/new]',
      [`${CONTRACTS}/${wire.replace('>', '-')}.yaml`]: `checks: [test ! -e ${file}]`,
    })
    repo.write(ledgerFiles({}, {authorization_level: 'hard-to-reverse'}))
    await repo.andon('verify', wire, '--record')
    expect(await repo.loop('--no-scan')).toMatchObject({closed: [], reason: expect.stringContaining(`${wire} is red`)})
  })

  test('may not write a contract of its own', async () => {
    const contract = 'rules/contracts/project--project.yaml'
    const repo = pipeline({
      files: {[SETTINGS]: doc({output_dir: 'rules'})},
      scanner: {gaps: [{title: 'it is bad', kind: 'bug', file: 'b/out.txt', detail: ''}]},
      builder: `mkdir -p rules/contracts; echo 'checks: [ls]' > ${contract}`,
      settings: {gate: {unit: 'ls'}},
    })
    expect(await repo.andon('loop', '--yes')).toMatchObject({
      closed: [],
      reason: expect.stringContaining(`is judged by: ${contract}`),
    })
  })

  test("runs none of its proposal's checks without a sandbox, and says so", async () => {
    const repo = pipeline({proposer: proposal({checks: ['touch ~/ran']})})
    for (const name of ['bwrap', 'sandbox-exec']) repo.write({[`../broken/${name}`]: '#!/bin/sh\nexit 1\n'})
    repo.sh('chmod +x ../broken/*')
    const env = {PATH: `${join(repo.dir, 'broken')}:${repo.env.PATH}`}
    const {exitCode, stderr} = await repo.werk(['andon', 'loop', '--stage', 'a,b,c', '--yes', '--no-scan'], {env})
    expect([exitCode, existsSync(repo.inHome('ran'))]).toEqual([0, false])
    expect(stderr).toContain('left out: touch ~/ran')
  })

  test('in hand does not land past a hold on another wire', async () => {
    const repo = pipeline({builder: `${RIGHT}; touch b/new.js c/new.js`})
    expect(await repo.loop('--no-scan')).toMatchObject({exit: 4, ask: {kind: 'confirm'}})
    await repo.andon('override', 'b-c-handoff', '--reason', 'fine')
    repo.write({[`${LEDGER}/evidence/index.md`]: tierOne('red')})
    expect(await repo.loop()).toMatchObject({exit: 1, closed: [], cursor: 'a'})
  })

  test('may not go back more than two stages', async () => {
    const files = Object.fromEntries(['x', 'y'].map((stage) => [`${stage}/out.txt`, '']))
    const holds = {[`${CONTRACTS}/x--y.yaml`]: 'checks: [ls]', [`${CONTRACTS}/y--a.yaml`]: 'checks: [ls]'}
    const repo = pipeline({
      files: {...files, ...holds, [SETTINGS]: doc({authorization_level: 'hard-to-reverse'})},
      proposer: proposal({files_touched: ['x/new.js', 'b/out.txt']}),
      builder: `${RIGHT}; touch x/new.js`,
    })
    expect(await repo.andon('loop', '--stage', 'x,y,a,b,c', '--yes', '--no-scan')).toMatchObject({
      exit: 1,
      reason: expect.stringContaining('it changes x, more than 2 stages back'),
    })
  })

  test('is proven again if the checkout moves before it lands', async () => {
    // While the wire before the fix is proven on the candidate, the person breaks it in the checkout.
    const meddle = 'test ! -e b/broken && { grep -qx bad b/out.txt || touch "$(cat ~/root)/b/broken"; }'
    const repo = pipeline({
      settings: UNCONFINED,
      files: {[`${CONTRACTS}/a--b.yaml`]: JSON.stringify({checks: [meddle]})},
    })
    repo.write({'../home/root': repo.root})
    expect(await repo.loop('--no-scan')).toMatchObject({
      exit: 1,
      closed: [],
      reason: expect.stringContaining('a->b is red'),
    })
    expect(repo.read('b/out.txt')).toBe('bad\n')
  })
})

test('propose asks one question at a time, and records only when told to', async () => {
  const questions = ['First?', 'Second?'].map((question) => ({question, recommended: 'yes'}))
  const repo = pipeline({proposer: proposal({questions, files_touched: ['b/migrations/1.sql']})})
  repo.write(ledgerFiles({'gaps/g': gap({stage: 'b', blast_radius: undefined})}))
  const before = repo.read(`${LEDGER}/gaps/g.md`)
  expect(await repo.andon('propose')).toMatchObject({
    exit: 0,
    gap: 'g',
    proposal: {blast_radius: 'shared-state-visible'},
  })
  expect(repo.read(`${LEDGER}/gaps/g.md`)).toBe(before)

  expect(await repo.andon('propose', 'g', '--record')).toMatchObject({
    exit: 4,
    ask: {text: 'First?', recommended: 'yes'},
  })
  expect(await repo.andon('answer', 'g', 'NOT AT ALL')).toMatchObject({next: 'werk andon answer g --recommended'})
  expect(await repo.andon('answer', 'g', '--recommended')).toMatchObject({next: 'werk andon override g --reason WHY'})

  repo.play({proposer: proposal()})
  expect(await repo.andon('propose', 'g', '--record')).toMatchObject({
    exit: 4,
    proposal: {blast_radius: 'shared-state-visible'},
  })
  expect(repo.read(repo.inHome('proposer.brief'))).toContain('NOT AT ALL')
})

test('the budget holds across runs, and an outage is recorded as nothing', async () => {
  const repo = pipeline({proposer: 'exit 7'})
  expect(await repo.loop('--dispatches', '2')).toMatchObject({
    exit: 3,
    reason: expect.stringContaining('exited with 7'),
    spent: {dispatches: 1},
  })
  repo.play({proposer: proposal()})
  expect(await repo.loop()).toMatchObject({exit: 3, spent: {dispatches: 2}, next: 'werk andon loop --dispatches 22'})
  expect([repo.calls('builder'), repo.headings()]).toEqual([0, ['Pass 1 (cycle 1)']])
  expect(await repo.loop('--dispatches', '22')).toMatchObject({exit: 0, closed: [{gap: 'b-c-handoff'}]})
})

test('one loop runs at a time, and after a kill the next goes on without paying twice', async () => {
  const stall = 'grep -qx bad b/out.txt || test -e ~/go || { touch ~/stalled; sleep 600; false; }'
  const repo = pipeline({settings: UNCONFINED, files: {[`${CONTRACTS}/a--b.yaml`]: JSON.stringify({checks: [stall]})}})
  const killed = repo.werk(['andon', 'loop', '--stage', 'a,b,c', '--yes', '--no-scan'])
  await vi.waitFor(() => expect(existsSync(repo.inHome('stalled'))).toBe(true), {timeout: 50_000, interval: 50})
  expect(await repo.loop()).toMatchObject({exit: 2, error: {code: 'loop-busy'}})
  killed.kill('SIGKILL')
  await killed
  expect([repo.read('b/out.txt'), statuses(await repo.andon('status'))]).toEqual(['bad\n', ['green', 'red']])

  repo.write({'../home/go': ''})
  expect(await repo.loop()).toMatchObject({exit: 0, closed: [{gap: 'b-c-handoff'}], spent: {dispatches: 2}})
  expect([repo.calls('proposer'), repo.calls('builder')]).toEqual([1, 1])
})

test('a brief gives the stages and the gaps, once each', async () => {
  const brief =
    '### Phase 1: a\n### Phase 2: b\n**Work items**\n- High · lint-audit · b/out.txt:1 — says too little\n### Phase 3: c\n'
  const repo = pipeline({
    files: {
      'b/out.txt': 'good\n',
      [SETTINGS]: doc({gap_source: 'befund-brief'}),
      'analysis/befund/MODERNIZATION_BRIEF.md': brief,
      'analysis/befund/transform_brief_summary.json': '{"phaseCount": 3}',
    },
  })
  const {cursor} = await repo.andon('loop', '--yes', '--no-fix')
  expect(cursor).toBe('b::b-high-lint-audit-b-out-txt-1-says-too-little')
  await repo.andon('retire', cursor, '--reason', 'no')
  expect([(await repo.andon('loop')).exit, repo.calls('scanner')]).toEqual([0, 0])
})

test("a lone stage's fix is proven by the project's own checks", async () => {
  const found = {gaps: [{title: 'the test fails', kind: 'bug', file: 'b/out.txt', detail: ''}]}
  const repo = pipeline({
    scanner: found,
    settings: {gate: {unit: 'grep -x good b/out.txt || { echo SO WRONG; exit 1; }'}},
  })
  const first = await repo.andon('loop', '--yes', '--no-fix')
  expect([first.cursor, repo.read(repo.inHome('scanner.brief')).includes('SO WRONG')]).toEqual([
    'project::project-the-test-fails',
    true,
  ])
  expect(await repo.andon('loop')).toMatchObject({exit: 0, wires: [{wire: 'project->project', status: 'green'}]})
})
