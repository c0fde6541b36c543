// Proving a model's fix, as the loop does.
import {join} from 'node:path'
import {expect, onTestFinished, test, vi} from 'vitest'
import {Budget, NOTHING_SPENT} from '../../../../src/engine/agents/budget.ts'
import {parseContract} from '../../../../src/engine/andon/contract/contract.ts'
import {availableStrategies} from '../../../../src/engine/andon/verify/availability.ts'
import {proveWire} from '../../../../src/engine/andon/verify/prove.ts'
import {parseSettings} from '../../../../src/engine/config/settings.ts'
import {openStore} from '../../../../src/engine/git/object-store.ts'
import {openRepo} from '../../../../src/engine/git/repo.ts'
import {snapshot} from '../../../../src/engine/git/snapshot.ts'
import {openPool} from '../../../../src/engine/slots/pool.ts'
import {FEE, REAL_TEST} from '../../../support/mutation.ts'
import {createRepo} from '../../../support/sandbox.ts'

const FILES = {
  'score/value.sh': 'echo 41\n',
  'oracle.sh': '[ "$(sh score/value.sh)" = 42 ]\n',
  'agent.sh': 'cat > "$HOME/brief"; echo {}\n',
}

function isolated(files) {
  const repo = createRepo(files)
  for (const [name, value] of Object.entries({...repo.env, XDG_CACHE_HOME: join(repo.dir, 'cache')}))
    vi.stubEnv(name, value)
  onTestFinished(() => vi.unstubAllEnvs())
  return repo
}

async function proveFix(fix, contract, {dispatches = 4, isSandboxed} = {}) {
  const repo = isolated(FILES)
  const store = openStore(openRepo(repo.root), 'test')
  const usersOwn = await snapshot(store)
  repo.write(fix)
  const pool = await openPool(store, parseSettings(''))
  const proof = await proveWire({
    wire: 'enrich->score',
    contract: parseContract(contract, 'c.yaml'),
    stages: {score: ['score/**']},
    pool: isSandboxed === false ? {...pool, sandbox: undefined} : pool,
    revision: await snapshot(store),
    usersOwn,
    agent: {kind: 'command', name: 'mine', command: 'sh agent.sh'},
    budget: new Budget({dispatches, usd: 1, minutes: 1}, NOTHING_SPENT),
    logs: join(repo.dir, 'logs'),
    signal: new AbortController().signal,
  })
  return {repo, ...proof}
}

test.each([
  ['mends the stage', {'score/value.sh': 'echo 42\n'}, 'green'],
  [
    'mends the stage and adds to the check',
    {'score/value.sh': 'echo 42\n', 'oracle.sh': `${FILES['oracle.sh']}# more\n`},
    'green',
  ],
  ['mends nothing', {'score/value.sh': 'echo 43\n'}, 'red'],
  ['only lowers the bar', {'oracle.sh': 'true\n'}, 'unknown'],
])('a fix that %s', async (_, fix, verdict) => {
  expect((await proveFix(fix, 'checks: [sh oracle.sh, sh score/value.sh]')).verdict).toBe(verdict)
})

test('a fix cannot write the test that the contract runs, but may mend one that mutants judge', async () => {
  const fix = {'test/value.sh': REAL_TEST, 'fee.sh': FEE}
  expect((await proveFix(fix, 'checks: sh test/value.sh')).verdict).toBe('unknown')
  expect((await proveFix(fix, 'mutation: {files: fee.sh, run: sh test/value.sh}')).verdict).toBe('green')
})

test("a role runs on the user's tree, and sees the fix as a masked diff", async () => {
  const {repo} = await proveFix({'agent.sh': 'echo theirs > "$HOME/brief" # secret = "abc"\n'}, 'claim: It is right')
  expect(repo.read('../home/brief')).toContain('+echo theirs > "$HOME/brief" # secret = "[masked]"')
})

test("the caller's budget bounds the dispatches", async () => {
  expect(await proveFix({}, 'claim: It is right', {dispatches: 0})).toMatchObject({
    verdict: 'unknown',
    setback: {kind: 'budget'},
  })
})

test("without a sandbox no tribunal sits, since it would run a model's commands", async () => {
  const {verdict, summary} = await proveFix({}, 'criteria: It is right', {isSandboxed: false})
  expect([verdict, summary]).toEqual(['unknown', expect.stringContaining('there is no sandbox')])
})

test('availability follows what the checkout has', async () => {
  const repo = isolated({'notes.py': '# the null hypothesis is rejected\n'})
  const states = async () => {
    const {strategies} = await availableStrategies(openRepo(repo.root), parseSettings(''))
    return strategies.map(({strategy, state}) => `${strategy} ${state}`).join(', ')
  }
  expect(await states()).toBe(
    'e weakened, b available, f unavailable, g available, d unavailable, c unavailable, a weakened',
  )
  repo.write({'requirements-dev.txt': 'hypothesis>=6\n', 'index.scip': ''})
  expect(await states()).toContain('e available, b available, f available')
})
