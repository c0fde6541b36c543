import {readFileSync} from 'node:fs'
import {join} from 'node:path'
import {execaSync} from 'execa'
import fc from 'fast-check'
import {expect, test} from 'vitest'
import {BoundedLog} from '../../../src/engine/process/bounded-log.ts'
import {eachLine} from '../../../src/engine/process/lines.ts'
import {maskSecrets} from '../../../src/engine/secrets.ts'
import {shellQuote} from '../../../src/engine/words.ts'
import {holds} from '../../support/properties.ts'
import {tempDir} from '../../support/sandbox.ts'

const TOKEN = `ghp_${'x'.repeat(36)}`

function inChunks(text, size, take) {
  const bytes = Buffer.from(text)
  for (let at = 0; at < bytes.length; at += size) take(bytes.subarray(at, at + size))
}

test('a private key that is printed line by line is masked, and what follows it is not', () => {
  const log = new BoundedLog(join(tempDir(), 'log'))
  inChunks('-----BEGIN PRIVATE KEY-----\nab/c+d\nef/g+h\n-----END PRIVATE KEY-----\nok\n', 1, (chunk) =>
    log.write(chunk),
  )
  expect(log.close()).toMatch(/^-----BEGIN PRIVATE KEY-----(\[masked\])+-----END PRIVATE KEY-----\nok\n$/)
})

test('however output is cut into chunks, its lines are whole and its secrets masked', () => {
  const path = join(tempDir(), 'log')
  holds(
    fc.property(
      fc.array(fc.constantFrom('größe ', '\n', `${TOKEN} `, '名')),
      fc.integer({min: 1, max: 50}),
      (parts, size) => {
        const text = parts.join('')
        const log = new BoundedLog(path)
        inChunks(text, size, (chunk) => log.write(chunk))
        expect([log.close(), readFileSync(path, 'utf8')]).toEqual(Array(2).fill(text.replaceAll(TOKEN, '[masked]')))
        const lines = []
        inChunks(
          text,
          size,
          eachLine((line) => lines.push(line)),
        )
        expect(lines).toEqual(text.split('\n').slice(0, -1))
      },
    ),
  )
})

test.each([['line\n'], ['no line ends ']])('a huge log keeps its end, and says what it left out (%j)', (unit) => {
  const path = join(tempDir(), 'log')
  const log = new BoundedLog(path)
  inChunks(`first\n${unit.repeat(4_000_000)}last\n`, 65_536, (chunk) => log.write(chunk))
  for (const kept of [log.close(), readFileSync(path, 'utf8')]) {
    expect(kept.length).toBeLessThan(5_000_000)
    expect([kept.slice(0, 6), kept.slice(-5), kept.includes('[werk left out ')]).toEqual(['first\n', 'last\n', true])
  }
})

test('secrets are known by their shape, or by the name of their variable', () => {
  const env = {DEPLOY_TOKEN: 'hunter2hunter2', KEY_FILE: '/etc/some.key', USER: 'somebody-long'}
  expect(maskSecrets('hunter2hunter2 /etc/some.key somebody-long postgres://me:pw@db/x', env)).toBe(
    '[masked] /etc/some.key somebody-long postgres://me:[masked]@db/x',
  )
})

test('a quoted word reaches a command as it is', () => {
  const words = fc.sample(fc.string({unit: fc.constantFrom(...'\'"$`\\ \n*~#;a=!é')}), {seed: 42, numRuns: 300})
  const {stdout} = execaSync('sh', ['-c', `printf '%s\\0' ${words.map(shellQuote).join(' ')}`])
  expect(stdout.split('\0').slice(0, -1)).toEqual(words)
})
