// What makes the hook quick must change no verdict.
import {existsSync, statSync, utimesSync} from 'node:fs'
import {join} from 'node:path'
import fc from 'fast-check'
import {expect, onTestFinished, test, vi} from 'vitest'
import {globMatcher, ruledOutFor} from '../../src/engine/globs.ts'
import {Readings} from '../../src/engine/store/recall.ts'
import {tempDir} from '../support/sandbox.ts'
import {DECLARATION, guardedRepo, UI_BEAT, write} from './support.ts'

test('a glob that is ruled out does not match', () => {
  const text = (...units) => fc.string({unit: fc.constantFrom(...units), minLength: 1, maxLength: 5})
  let ruledOut = 0
  fc.assert(
    fc.property(text(...'aB./**?', '**/', '{a,b}'), text(...'aab./B'), fc.boolean(), (glob, path, ignoreCase) => {
      if (!ruledOutFor(path, {ignoreCase})(glob)) return true
      ruledOut += 1
      return !globMatcher([glob], {ignoreCase})(path)
    }),
    {seed: 1, numRuns: 3000},
  )
  expect(ruledOut).toBeGreaterThan(300)
})

test('a large declaration is kept, and a change of the same size and time is not missed', async () => {
  const others = Array.from({length: 80}, (_, at) => ({...UI_BEAT, id: `b${at}`, paths: [`other${at}/*`]}))
  const repo = guardedRepo([...others, UI_BEAT])
  const verdicts = () => Promise.all(['a.tsx', 'a.jsx'].map((path) => repo.verdict(write(path))))
  vi.useFakeTimers({toFake: ['Date'], now: Date.now() + 60_000})
  onTestFinished(() => vi.useRealTimers())
  expect(await verdicts()).toEqual(['deny', 'pass'])
  expect(existsSync(join(repo.root, '.git/werk/takt/beats.json'))).toBe(true)
  expect(await verdicts()).toEqual(['deny', 'pass'])

  const {atime, mtime} = statSync(join(repo.root, DECLARATION))
  repo.sh(`sed s/tsx/jsx/ ${DECLARATION} > next && cat next > ${DECLARATION}`)
  utimesSync(join(repo.root, DECLARATION), atime, mtime)
  expect(await verdicts()).toEqual(['pass', 'deny'])
})

test('of many files, only those are read again that changed or are too new to tell', () => {
  const cache = join(tempDir(), 'readings.json')
  const readAll = (stamps, round) => {
    const readings = new Readings(cache, (file) => stamps[file])
    const rounds = Object.keys(stamps).map((file) => readings.of(file, () => round))
    readings.saveIfMoreThan(0)
    return rounds
  }
  expect(readAll({a: '1', b: '1', c: undefined}, 1)).toEqual([1, 1, 1])
  expect(readAll({a: '1', b: '2', c: undefined}, 2)).toEqual([1, 2, 2])
})
