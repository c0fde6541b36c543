import {existsSync, utimesSync} from 'node:fs'
import {join} from 'node:path'
import {expect, onTestFinished, test, vi} from 'vitest'
import {isAlive, project, RIGHT} from '../support/plans.ts'
import {WERK} from '../support/sandbox.ts'

/** Goes on only when the test says so. */
const HELD = 'echo $$ > "$HOME/pid"; touch "$HOME/began"; until [ -e "$HOME/go" ]; do sleep 0.05; done'

function held(agents = {slow: `${HELD}; ${RIGHT}`}, options = {}) {
  const repo = project(agents, options)
  onTestFinished(() => repo.werk(['job', 'cancel']))
  return {...repo, release: () => repo.write({[repo.inHome('go')]: ''})}
}

test('a detached run outlives the group of its shell, and is followed and awaited', async () => {
  const repo = held()
  await repo.compile()
  const shell = `${WERK} plan run --detach --json > "$HOME/started"; kill -KILL 0`
  await repo.execa('sh', ['-c', shell], {detached: true})
  expect(JSON.parse(repo.read(repo.inHome('started')))).toMatchObject({
    job: {id: '1', state: 'running', command: 'werk plan run --json'},
    next: 'werk job wait 1 --seconds 100',
  })

  await repo.appears('began')
  const early = await repo.werk(['job', 'wait', '--seconds', '0'])
  expect(early).toMatchObject({
    exitCode: 124,
    stdout: '',
    stderr: expect.stringMatching(/c1 building[\s\S]+still running/),
  })

  const following = repo.werk(['job', 'follow', '1'])
  await new Promise((resolve) => following.stderr.once('data', resolve))
  repo.release()
  expect(await repo.json(['job', 'wait'])).toMatchObject({job: {state: 'exited'}, result: {winner: 'c1'}, exit: 0})
  expect(await following).toMatchObject({exitCode: 0, stdout: expect.stringContaining('"winner": "c1"')})
  expect(repo.git('status', '--short')).toBe('')
})

test('cancel stops the agents, and the same command resumes', async () => {
  const repo = held()
  await repo.compile()
  await repo.werk(['plan', 'run', '--detach'])
  await repo.appears('began')
  expect(await repo.werk(['job', 'cancel'])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('To go on, run: werk plan run --detach'),
  })
  expect(isAlive(repo, repo.read(repo.inHome('pid')))).toBe(false)
  expect(await repo.json(['job', 'wait'])).toMatchObject({job: {state: 'cancelled', exit: 130}, exit: 130})

  repo.release()
  expect(await repo.json(['plan', 'run'])).toMatchObject({winner: 'c1'})
})

test('a killed job is unmeasured, and leaves no agent running', async () => {
  const repo = held()
  await repo.compile()
  const {job} = await repo.json(['plan', 'run', '--detach'])
  await repo.appears('began')
  process.kill(job.pid, 'SIGKILL')
  expect(await repo.json(['job', 'wait'])).toMatchObject({job: {state: 'killed'}, result: null, exit: 3})
  await vi.waitFor(() => expect(isAlive(repo, repo.read(repo.inHome('pid')))).toBe(false), {timeout: 30_000})
})

test('a job has the output and exit code of its command, and its checks are not the job', async () => {
  const unit = `${WERK} --version && test -z "$WERK_JOB" && echo as expected; exit 1`
  const repo = held({}, {settings: {gate: {unit}}})
  await repo.werk(['gate', 'verify', '--detach'], {cwd: join(repo.root, 'src')})
  expect(await repo.werk(['job', 'wait'])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/^\W*as expected$/m),
  })
  expect((await repo.werk(['job', 'cancel'])).stdout).toBe('Job 1 has ended, with exit code 1.')

  await repo.werk(['plan', 'status', '--detach'])
  expect(await repo.werk(['job', 'wait'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/^Error: There is no run/),
  })
  expect((await repo.werk(['job', 'list'])).stdout).toMatch(/\n2 +✗ exit 2 .+ werk plan status\n1 +✗ exit 1 /)
})

test('jobs that start at once get numbers of their own, and old ones are removed', async () => {
  const repo = held({})
  const start = async () => {
    const {job} = await repo.json(['plan', 'list', '--detach'])
    await repo.werk(['job', 'wait', job.id])
    return job
  }
  const jobs = await Promise.all([start(), start(), start()])
  expect(jobs.map(({id}) => id).sort()).toEqual(['1', '2', '3'])

  repo.write({[join(jobs[1].dir, 'job.json')]: '{'})
  utimesSync(jobs[0].dir, 0, 0)
  expect((await start()).id).toBe('4')
  expect(existsSync(jobs[0].dir)).toBe(false)
  expect((await repo.json(['job', 'list'])).jobs.map(({id}) => id)).toEqual(['4', jobs[2].id])
  expect(await repo.json(['job', 'wait', jobs[1].id])).toMatchObject({error: {code: 'damaged-record'}})
})

test('bad usage starts no job', async () => {
  const repo = held({})
  for (const [args, code] of [
    [['plan', 'run', '--detach', '--lnd'], 'usage'],
    [['job', 'wait', '--detach'], 'usage'],
    [['job', 'wait'], 'no-job'],
    [['job', 'cancel', '..'], 'no-job'],
  ]) {
    expect(await repo.json(args)).toMatchObject({error: {code}, exit: 2})
  }
})
