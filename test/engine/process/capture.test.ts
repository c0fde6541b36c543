import {spawn} from 'node:child_process'
import {expect, onTestFinished, test, vi} from 'vitest'
import {capture} from '../../../src/engine/process/capture.ts'
import {MARK_PREFIX, systemTracker} from '../../../src/engine/process/marks.ts'

test('a program gets its input, and gives its exit code and both outputs', async () => {
  const {exit, stdout, stderr} = await capture('sh', ['-c', 'cat; echo no >&2; exit 3'], {input: 'yes'})
  expect([exit, String(stdout), String(stderr)]).toEqual([3, 'yes', 'no\n'])
})

test('one that reads none of a large input, or is not there, throws nothing', async () => {
  expect(await capture('true', [], {input: 'x'.repeat(5_000_000)})).toMatchObject({exit: 0})
  expect(await capture('no-such-program', [])).toMatchObject({exit: undefined, error: {code: 'ENOENT'}})
})

test('one that takes too long is killed, even if it is deaf to SIGTERM', async () => {
  const {exit, stdout} = await capture('sh', ['-c', "trap '' TERM; echo $$; exec sleep 90"], {timeoutMs: 1000})
  expect([exit, Number(stdout) > 0]).toEqual([undefined, true])
  await vi.waitFor(() => expect(() => process.kill(Number(stdout), 0)).toThrow(), {timeout: 10_000})
})

test('a marked process that has run for long is found, also after a search for another mark', async () => {
  const owner = String(process.pid).padStart(9, '1')
  const child = spawn('sleep', ['90'], {env: {PATH: process.env.PATH, [MARK_PREFIX + owner]: '123456789'}})
  onTestFinished(() => void child.kill())
  await vi.waitFor(() => expect(systemTracker().find({owner})).toEqual([child.pid]))

  vi.setSystemTime(Date.now() + 3_600_000)
  onTestFinished(() => void vi.useRealTimers())
  expect(systemTracker().find({owner, place: '987654321'})).toEqual([])
  expect(systemTracker().find({owner})).toEqual([child.pid])
})
