import {readdirSync} from 'node:fs'
import {join} from 'node:path'
import {setTimeout as sleep} from 'node:timers/promises'
import {describe, expect, test, vi} from 'vitest'
import {isAlive, outcomes, project, RIGHT, recordOf, verdict, WRONG} from '../../support/plans.ts'

// Leaves a file half done and waits, deaf to polite signals, unless it has been told to go on.
const SLOW = `if [ -f "$HOME/go" ]; then ${RIGHT}; else
  echo half > src/value.txt; trap '' INT TERM; sleep 60 & echo $! > "$HOME/pid.tmp"; mv "$HOME/pid.tmp" "$HOME/pid"; wait; fi`

async function untilFirstIsJudged(repo) {
  await repo.appears('pid')
  await vi.waitFor(async () => expect((await repo.json(['plan', 'status'])).candidates[0].due).toBeUndefined(), {
    timeout: 30_000,
  })
}

function spendTime(repo, run, ms) {
  const dir = join(run.workflow, '..')
  const state = recordOf({dir}, 'state.json')
  repo.write({
    [`analysis/arbeitsplan/${run.runId}/state.json`]: JSON.stringify({...state, spent: {...state.spent, ms}}),
  })
}

describe('stopping', () => {
  test.each([
    ['SIGINT', 130],
    ['SIGKILL', undefined],
  ])('%s ends every child and keeps what is finished, and running again resumes', async (signal, exitCode) => {
    const repo = project({wrong: WRONG, slow: SLOW})
    await repo.compile()
    const running = repo.werk(['plan', 'run'])
    await untilFirstIsJudged(repo)
    expect(await repo.json(['plan', 'status'])).toMatchObject({state: 'running'})
    expect(await repo.json(['plan', 'run'])).toMatchObject({error: {code: 'run-busy'}, exit: 2})

    running.kill(signal)
    expect((await running).exitCode).toBe(exitCode)
    await vi.waitFor(() => expect(isAlive(repo, repo.read(repo.inHome('pid')))).toBe(false), {timeout: 5000})
    const paused = await repo.json(['plan', 'status'])
    expect(paused).toMatchObject({state: 'paused', spent: {dispatches: 1}, next: `werk plan run ${paused.runId}`})

    repo.write({'../home/go': ''})
    expect(await repo.json(['plan', 'run'])).toMatchObject({winner: 'c2', spent: {dispatches: 2}})
    expect(repo.calls()).toEqual(['builder c1', 'builder c2', 'builder c2'])
    const remains = readdirSync(join(paused.dir, 'candidates')).find((name) => name.startsWith('c2.unfinished'))
    expect(repo.read(join(paused.dir, 'candidates', remains))).toContain('+half')
  })
})

describe('budgets', () => {
  test('dispatches are counted across restarts, and can be raised', async () => {
    const repo = project({right: RIGHT, judge: verdict()})
    await repo.compile()
    const halted = await repo.json(['plan', 'run', '--dispatches', '1'])
    expect(halted).toMatchObject({
      exit: 3,
      halt: {kind: 'budget'},
      next: `werk plan run ${halted.runId} --dispatches 3`,
    })
    expect(await repo.json(['plan', 'run'])).toMatchObject({exit: 3})
    expect(repo.calls()).toEqual(['builder c1'])
    expect(await repo.json(halted.next.split(' ').slice(1))).toMatchObject({winner: 'c1'})
  })

  test('when the minutes run out a builder is stopped, and an accepted candidate stands', async () => {
    const repo = project({right: RIGHT, slow: SLOW})
    spendTime(repo, await repo.compile({flags: ['--minutes', '1']}), 53_000)
    const run = await repo.json(['plan', 'run'])
    expect(run).toMatchObject({exit: 0, winner: 'c1', candidates: [{}, {reason: 'the budget of 1 minute is used up'}]})
    expect(isAlive(repo, repo.read(repo.inHome('pid')))).toBe(false)
  })

  test('minutes that are used up stay so', async () => {
    const repo = project({right: RIGHT})
    spendTime(repo, await repo.compile({flags: ['--minutes', '1']}), 60_000)
    expect(await repo.json(['plan', 'run'])).toMatchObject({
      exit: 3,
      halt: {kind: 'budget'},
      next: expect.stringContaining('--minutes'),
    })
    expect(repo.calls()).toEqual([])
  })

  test('time asleep spends no minutes', async () => {
    const repo = project({waits: `touch "$HOME/started"; until [ -f "$HOME/go" ]; do sleep 0.05; done; ${RIGHT}`})
    await repo.compile()
    const startedAt = performance.now()
    const running = repo.werk(['plan', 'run', '--json'])
    await repo.appears('started')
    running.kill('SIGSTOP')
    await sleep(3000)
    repo.write({'../home/go': ''})
    process.kill(running.pid, 'SIGCONT')
    const run = JSON.parse((await running).stdout)
    expect(outcomes(run)).toEqual(['accepted'])
    expect(run.spent.ms).toBeLessThan(performance.now() - startedAt - 2500)
  })
})
