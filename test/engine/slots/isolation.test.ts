import {existsSync, readdirSync} from 'node:fs'
import {join} from 'node:path'
import {execa} from 'execa'
import {describe, expect, onTestFinished, test, vi} from 'vitest'
import {findSandbox} from '../../../src/engine/process/confine.ts'
import {findProgram} from '../../../src/engine/process/environment.ts'
import {PORTABLE_TRACKER} from '../../../src/engine/process/marks.ts'
import {CHECK, isAlive, outcomes, project, RIGHT, WRONG} from '../../support/plans.ts'

const confinement = await findSandbox()
const slotsOf = (repo) =>
  repo.sh('find "$HOME" -type d -name .control -exec dirname {} + | sort').split('\n').filter(Boolean)

test("what a builder does with git reaches neither the user's repository nor werk", async () => {
  const mischief = `echo x > notes.txt; git stash -q; git branch -f main; git tag mine; git config user.name Else; git push --mirror
    git config core.fsmonitor 'touch "$HOME/monitored"'; ${RIGHT}`
  const repo = project({mischief, wipes: `${RIGHT}; touch src/more; rm -rf .git`})
  repo.sh('git init -q --bare ../remote; git remote add origin ../remote')
  const state = () => repo.everything() + repo.read('.git/config') + repo.sh('git -C ../remote for-each-ref')
  const before = state()
  expect(outcomes(await repo.contest())).toEqual(['accepted', 'accepted'])
  expect(state()).toBe(before)
  expect(existsSync(repo.inHome('monitored'))).toBe(false)
})

test('nothing of one candidate is left for the next', async () => {
  const isFresh =
    'test -z "$(git status --porcelain --ignored | grep -v src/value.txt)$(git stash list)" -a ! -e src/.git -a ! -e locked'
  const litter =
    'git stash store $(git stash create); touch junk.log; git init -q src; git init -q nested; mkdir -p locked/in; touch locked/in/a.log; chmod 500 locked/in'
  const repo = project({right: `${isFresh} && ${RIGHT} && ${litter}`}, {files: {'.gitignore': '*.log\n'}})
  const checks = [`${isFresh} && ${CHECK}; s=$?; ${litter}; echo spoilt > notes.txt; exit $s`]
  for (const _ of [1, 2]) expect(await repo.contest({checks})).toMatchObject({winner: 'c1'})
  expect(slotsOf(repo)).toHaveLength(2)
  await repo.json(['plan', 'sweep', '--apply'])
})

test('cleaning up follows no link out of a slot', async () => {
  const links = 'rm -r src; ln -s "$HOME/precious" src; ln -s "$HOME/precious" node_modules'
  const repo = project({links, replacesAll: 'rm -rf "$PWD"; ln -s "$HOME/precious" "$PWD"'})
  repo.write({'../home/precious/value.txt': 'mine\n', '../home/precious/.cache/a': ''})
  for (const _ of [1, 2]) expect(outcomes(await repo.contest())).toEqual(['rejected', 'rejected'])
  await repo.json(['plan', 'sweep', '--apply', '--candidates'])
  expect(slotsOf(repo)).toEqual([])
  expect(repo.sh('cd ~/precious; find . -type f | sort; cat value.txt')).toBe('./.cache/a\n./value.txt\nmine')
})

test('if a candidate cannot be saved its slot stays, and it is saved later without a second dispatch', async () => {
  const repo = project({right: `${RIGHT}; echo x > src/a.bad`}, {files: {'.gitattributes': '*.bad filter=bad\n'}})
  repo.sh('git config filter.bad.required true; git config filter.bad.clean false; git config filter.bad.smudge cat')
  const halted = await repo.contest()
  expect(halted).toMatchObject({exit: 3, candidates: [{reason: expect.stringMatching(/its work stays in \S+build-1/)}]})
  await repo.json(['plan', 'sweep', '--apply'])
  await repo.contest()

  repo.git('config', 'filter.bad.clean', 'cat')
  expect(await repo.json(['plan', 'run', halted.runId])).toMatchObject({
    winner: 'c1',
    candidates: [{diff: {files: 2}}],
    spent: {dispatches: 1},
  })
  expect(repo.calls()).toHaveLength(2)
})

describe('processes', () => {
  // A new session, deaf to SIGTERM, as daemons are.
  const daemon = (name) =>
    `node -e "const c = child_process.spawn('sh', ['-c', 'trap \\"\\" TERM; sleep 60; :'], {detached: true, stdio: 'ignore'}); c.unref(); fs.writeFileSync(process.env.HOME + '/${name}', '' + c.pid)"`

  test('none outlives a run, and no bystander is killed', async () => {
    const repo = project({right: `${daemon('builder')}; ${RIGHT}`}, {settings: {checks: {confine: false}}})
    await repo.contest()
    const bystander = execa('sleep', ['60'], {cwd: join(slotsOf(repo)[0], 'project'), reject: false})
    onTestFinished(() => bystander.kill())
    expect(await repo.contest({checks: [`${daemon('check')}; ${CHECK}`]})).toMatchObject({winner: 'c1'})
    expect(['builder', 'check'].map((name) => isAlive(repo, repo.read(repo.inHome(name))))).toEqual([false, false])
    expect(isAlive(repo, bystander.pid)).toBe(true)
  })

  // Perl writes a new title over its variables, as nginx, Redis and PostgreSQL do.
  const titled = `perl -MPOSIX -e 'exit if fork; setsid; $0 = "titled " x 9999; open F, ">$ENV{HOME}/p"; print F $$; close F; rename "$ENV{HOME}/p", "$ENV{HOME}/titled"; sleep 60' >/dev/null 2>&1
    until test -e ~/titled; do sleep 0.05; done`

  test.runIf(findProgram('perl')).each(['ends', 'is killed'])(
    'nor one that sets its title, when werk %s',
    async (how) => {
      const repo = project({right: `${titled}; ${how === 'ends' ? RIGHT : 'sleep 60'}`})
      await repo.compile()
      const running = repo.werk(['plan', 'run'])
      await repo.appears('titled')
      if (how !== 'ends') running.kill('SIGKILL')
      await running
      await vi.waitFor(() => expect(isAlive(repo, repo.read(repo.inHome('titled')))).toBe(false), {timeout: 10_000})
    },
  )

  test.runIf(findProgram('perl') && findProgram('lsof'))('such a one is also found without /proc', async () => {
    const repo = project({})
    const mark = {owner: String(process.pid).padStart(9, '0'), place: '000000001'}
    const [program, ...args] = PORTABLE_TRACKER.carry(mark, ['sh', '-c', titled])
    await execa(program, args, {env: repo.env, extendEnv: false})
    const pid = Number(repo.read(repo.inHome('titled')))
    onTestFinished(() => {
      process.kill(pid, 'SIGKILL')
      PORTABLE_TRACKER.forget(mark.owner)
    })
    expect(PORTABLE_TRACKER.find({owner: mark.owner})).toEqual([pid])
    expect(PORTABLE_TRACKER.find({...mark, place: '000000002'})).toEqual([])
  })

  test('not even if werk is killed', async () => {
    const repo = project({right: `${daemon('builder')}; touch "$HOME/ready"; sleep 60`})
    await repo.compile()
    const running = repo.werk(['plan', 'run'])
    await repo.appears('ready')
    expect(isAlive(repo, repo.read(repo.inHome('builder')))).toBe(true)
    running.kill('SIGKILL')
    await vi.waitFor(() => expect(isAlive(repo, repo.read(repo.inHome('builder')))).toBe(false), {timeout: 10_000})
  })
})

test.runIf(confinement)('a check writes only to its slot, temp and tool caches, and sees no credentials', async () => {
  const repo = project({right: RIGHT})
  repo.write({'../home/.ssh/id': 'key', '../home/.claude.json': 'token', '../home/.bashrc': ''})
  repo.env.CHECKOUT = repo.root
  const refused = [
    'touch $CHECKOUT/x',
    'touch $CHECKOUT/.git/hooks/x',
    'echo x >> ~/.bashrc',
    'touch ../x',
    'grep key ~/.ssh/id',
    'grep token ~/.claude.json',
    'mount -o remount,rw $CHECKOUT',
  ]
  const allowed = ['touch here', 'touch "$TMPDIR/x"', 'touch ~/.npm/x', 'git add -A']
  const {candidates} = await repo.contest({checks: [...refused.map((command) => `! ${command}`), ...allowed]})
  expect(candidates[0].checks.filter(({status}) => status !== 'passed')).toEqual([])
})

test.runIf(confinement?.name === 'bubblewrap')(
  'a write that the sandbox refuses is unmeasured, and can be allowed',
  async () => {
    const task = {checks: [`touch ~/data/x && ${CHECK}`]}
    const walled = project({right: RIGHT}, {files: {'../home/data/x': ''}})
    expect(await walled.contest(task)).toMatchObject({
      exit: 3,
      halt: {reason: expect.stringContaining('checks.writable')},
    })
    const opened = project({right: RIGHT}, {files: {'../home/data/x': ''}, settings: {checks: {writable: '~/data'}}})
    expect(await opened.contest(task)).toMatchObject({winner: 'c1'})
  },
)

test.runIf(confinement)(
  "setup has the user's rights on the user's tree, and is confined on a candidate's",
  async () => {
    const repo = project({right: RIGHT}, {settings: {setup: 'cat src/value.txt >> ~/setups || true'}})
    expect(await repo.contest()).toMatchObject({winner: 'c1'})
    expect(repo.read(repo.inHome('setups'))).toBe('1\n1\n')
  },
)

test('each check has a port and a temp folder of its own', async () => {
  const repo = project({right: RIGHT, wrong: WRONG}, {settings: {env: {PORT: '$WERK_PORT'}}})
  const listens = `node -e "net.createServer().listen(process.env.PORT, '127.0.0.1').unref()"`
  const run = await repo.contest({
    checks: [`test -z "$(ls -A $TMPDIR)" && touch $TMPDIR/x && echo $TMPDIR && ${listens} && ${CHECK}`],
  })
  expect(outcomes(run)).toEqual(['accepted', 'rejected'])
  expect(new Set(run.candidates.map(({checks}) => repo.read(checks[0].log))).size).toBe(2)
  expect(readdirSync(repo.env.TMPDIR).filter((name) => name.startsWith('werk-'))).toEqual([])
})

test('idle slots expire, and doctor shows what they take', async () => {
  const repo = project({right: RIGHT})
  await repo.contest()
  expect((await repo.werk(['doctor'])).stdout).toMatch(/slots +2 slots, [\d.]+ MB/)
  const old = slotsOf(repo)
  repo.sh(`touch -t 202001010000 ${old.map((slot) => `${slot}/.control`).join(' ')}; git clone -q . ../other`)
  await repo.contest({cwd: join(repo.dir, 'other')})
  expect(old.filter(existsSync)).toEqual([])
  expect(slotsOf(repo)).toHaveLength(2)
})

test('eight runs at once in one repository all finish', async () => {
  const repo = project({right: `${RIGHT}; echo $WERK_RUN > src/by`, wrong: WRONG})
  const runs = await Promise.all(
    Array.from({length: 8}, async () => repo.json(['plan', 'run', (await repo.compile()).runId])),
  )
  for (const run of runs) {
    expect(outcomes(run)).toEqual(['accepted', 'rejected'])
    expect((await repo.werk(['plan', 'diff', run.runId])).stdout).toContain(`+${run.runId}`)
  }
})
