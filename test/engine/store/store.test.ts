import {readFileSync} from 'node:fs'
import {join} from 'node:path'
import {expect, test} from 'vitest'
import {landingHash} from '../../../src/engine/plan/land/landed.ts'
import {writeOnce} from '../../../src/engine/store/files.ts'
import {appendToJournal, readJournal} from '../../../src/engine/store/journal.ts'
import {isLocked, tryLock} from '../../../src/engine/store/lock.ts'
import {tempDir, writeFiles} from '../../support/sandbox.ts'

test('a journal survives a last line that is torn at any byte', () => {
  const dir = tempDir()
  const torn = Buffer.from('{"name":"größe"}')
  for (let length = 1; length < torn.length; length++) {
    writeFiles(dir, {log: Buffer.concat([Buffer.from('{"n":1}\n'), torn.subarray(0, length)])})
    expect(readJournal(join(dir, 'log'))).toEqual([{n: 1}])
    appendToJournal(join(dir, 'log'), {n: 2})
    expect(readFileSync(join(dir, 'log'), 'utf8')).toBe('{"n":1}\n{"n":2}\n')
  }
})

test('a file that is written once is never replaced', () => {
  const path = join(tempDir(), 'a/b')
  expect([writeOnce(path, 'first'), writeOnce(path, 'second'), readFileSync(path, 'utf8')]).toEqual([
    true,
    false,
    'first',
  ])
})

test('a lock has one holder at a time', () => {
  const path = join(tempDir(), 'lock')
  const lock = tryLock(path)
  expect([isLocked(path), tryLock(path)]).toEqual([true, undefined])
  lock[Symbol.dispose]()
  expect(isLocked(path)).toBe(false)
})

test("the landing hash is the arbeitsplan plugin's", () => {
  expect(landingHash(new Map([['x.py', ['-old', '+new']]]))).toBe(
    'bdb50e2a3ea92574a07cb70ea0c78d35671f0074d7be02c954099233e0bc374b',
  )
})
