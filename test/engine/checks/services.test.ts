import {once} from 'node:events'
import {chmodSync, globSync} from 'node:fs'
import {createServer} from 'node:net'
import {availableParallelism} from 'node:os'
import {join} from 'node:path'
import {execa} from 'execa'
import {describe, expect, onTestFinished, test} from 'vitest'
import {CHECK, outcomes, project, RIGHT, WRONG} from '../../support/plans.ts'
import {tempDir} from '../../support/sandbox.ts'

const [POSTGRES] = globSync('/usr/lib/postgresql/*/bin')
const RIGHT_WINS = ['accepted', 'rejected']

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const {port} = server.address()
  await once(server.close(), 'close')
  return String(port)
}

/** Starts PostgreSQL on loopback until the test ends. Returns the variables that its clients need. */
async function startPostgres() {
  const dir = tempDir()
  chmodSync(dir, 0o777)
  const asUser = process.getuid() === 0 ? ['runuser', '-u', 'nobody', '--'] : ['env']
  const run = (tool, ...args) =>
    execa(asUser[0], [...asUser.slice(1), join(POSTGRES, tool), '-D', join(dir, 'data'), ...args], {cwd: dir})
  const PGPORT = await freePort()
  await run('initdb', '--no-sync', '--auth=trust', '--username=test')
  await run('pg_ctl', 'start', '-l', join(dir, 'log'), '-o', `-h 127.0.0.1 -p ${PGPORT} -k ${dir} -F`)
  onTestFinished(() => run('pg_ctl', 'stop', '-m', 'immediate'))
  return {PGHOST: '127.0.0.1', PGPORT, PGUSER: 'test', PGDATABASE: 'postgres'}
}

/** A check that passes only if another runs at the same time. It is slow on the base, where it is alone. */
const meetsAnother = (dir) => `if grep -qx 1 src/value.txt; then sleep 1; else
  touch ${dir}/$WERK_SLOT; for i in $(seq 100); do [ $(ls ${dir} | wc -l) -ge 2 ] && break; sleep 0.1; done; [ $i -lt 100 ]; fi`

describe.runIf(POSTGRES)('checks that use PostgreSQL', () => {
  // Two at once in one database would each see the other's row.
  const USES_TABLE = `psql -qc "create table if not exists t (v int); delete from t; insert into t values ($(cat src/value.txt))"
    sleep 1; test "$(psql -Atc 'select v from t')" = 42`

  test('take turns in a shared database', async () => {
    const env = await startPostgres()
    const repo = project({right: RIGHT, wrong: `sleep 0.2; ${WRONG}`}, {files: {'db.sh': USES_TABLE}})
    expect(outcomes(await repo.contest({checks: ['sh db.sh'], env}))).toEqual(RIGHT_WINS)
  })

  test.runIf(availableParallelism() > 1)('run side by side when each slot has its own', async () => {
    const env = await startPostgres()
    const settings = {env: {PGDATABASE: 'test_$WERK_SLOT'}, before: 'createdb', after: 'dropdb $PGDATABASE'}
    const repo = project({right: RIGHT, wrong: WRONG}, {settings})
    repo.write({'../met/.keep': ''})
    const {candidates} = await repo.contest({checks: [meetsAnother(join(repo.dir, 'met')), USES_TABLE], env})
    expect(candidates.map(({criteria}) => Object.values(criteria).join())).toEqual(['met,met', 'met,unmet'])
    expect((await execa('psql', ['-Atl'], {env})).stdout).not.toContain('test_')
  })

  test('are unmeasured at the probe when it cannot be reached', async () => {
    const repo = project({right: RIGHT})
    const run = await repo.contest({checks: [USES_TABLE], env: {PGHOST: '127.0.0.1', PGPORT: await freePort()}})
    expect(run).toMatchObject({exit: 3, halt: {reason: expect.stringContaining('PostgreSQL cannot be reached')}})
    expect(repo.calls()).toEqual([])
  })
})

test("checks on a fixed port take turns, so none passes against another's server", async () => {
  const port = await freePort()
  const script = `http.createServer((_, out) => out.end(fs.readFileSync('src/value.txt'))).on('error', () => {}).listen(${port}, '127.0.0.1')
    setTimeout(async () => {
      const answer = await (await fetch('http://127.0.0.1:${port}')).text()
      setTimeout(() => process.exit(answer === '42\\n' ? 0 : 1), 800)
    }, 300)`
  const repo = project({right: RIGHT, wrong: `sleep 0.2; ${WRONG}`}, {files: {'serve.js': script}})
  expect(outcomes(await repo.contest({checks: ['node -e "$(cat serve.js)"']}))).toEqual(RIGHT_WINS)
})

test('a service that "before" starts is there for the check, and gone after it', async () => {
  const serve = `node -e "http.createServer((_, out) => out.end()).listen(process.env.WERK_PORT, '127.0.0.1', () => fs.writeFileSync('up', ''))"`
  const repo = project({right: RIGHT}, {settings: {before: `${serve} & until [ -f up ]; do sleep 0.05; done`}})
  const asks = `echo $WERK_PORT; node -e "fetch('http://127.0.0.1:' + process.env.WERK_PORT)"`
  const {winner, candidates} = await repo.contest({checks: [`${asks} && ${CHECK}`]})
  expect(winner).toBe('c1')
  await expect(fetch(`http://127.0.0.1:${repo.read(candidates[0].checks[0].log).trim()}`)).rejects.toThrow()
})

test.runIf(availableParallelism() > 1)('slow checks that share nothing run side by side', async () => {
  const repo = project({right: RIGHT, wrong: WRONG})
  repo.write({'../met/.keep': ''})
  const run = await repo.contest({checks: [meetsAnother('$MET')], env: {MET: join(repo.dir, 'met')}})
  expect(outcomes(run)).toEqual(['accepted', 'accepted'])
})

test('checks are limited to the cores, and waiting agents are not', async () => {
  const count = Math.min(availableParallelism() + 2, 16)
  const meet = `touch ~/here-$WERK_CANDIDATE; until [ $(ls ~ | grep -c here-) = ${count} ]; do sleep 0.05; done; echo $WERK_CANDIDATE > src/value.txt`
  const repo = project(Object.fromEntries(Array.from({length: count}, (_, at) => [`a${at}`, meet])), {
    settings: {checks: {parallel: true}},
  })
  const {candidates} = await repo.contest({checks: ['echo $WERK_SLOT; sleep 0.2']})
  expect(new Set(candidates.map(({checks}) => repo.read(checks[0].log))).size).toBeLessThanOrEqual(
    availableParallelism(),
  )
})
