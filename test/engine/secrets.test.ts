import fc from 'fast-check'
import {expect, test} from 'vitest'
import {fenced} from '../../src/engine/agents/brief.ts'
import {maskSecrets} from '../../src/engine/secrets.ts'
import {holds} from '../support/properties.ts'

test.each([
  ['password = hunter22', 'password = [masked]'],
  ['passwd: "pw", user: "me"', 'passwd: "[masked]", user: "me"'],
  ["API_KEY='a b'", "API_KEY='[masked]'"],
  [String.raw`{\"client_secret\": \"abc\"}`, String.raw`{\"client_secret\": \"[masked]\"}`],
  ['GET /x?access_token=abc123def&page=2', 'GET /x?access_token=[masked]&page=2'],
  ['db_password: swordfish', 'db_password: [masked]'],
  ['redis://:pw@host', 'redis://:[masked]@host'],
  ['Authorization: Bearer abcdefgh.12', 'Authorization: Bearer [masked]'],
  ['PRIVATE_KEY=0xabc123', 'PRIVATE_KEY=[masked]'],
  ['------BEGIN PRIVATE KEY-----\n-ab/c+d\n-ef/g+h\n------END', '------BEGIN PRIVATE KEY-----[masked]------END'],
  ['use Zx8Qw3Lp0Vb7Nm2Kd5Rt9Yh4 here', 'use [masked] here'],
])('%s is masked, once', (text, masked) => {
  expect([maskSecrets(text, {}), maskSecrets(masked, {})]).toEqual([masked, masked])
})

test.each([
  'enrich-missing-provenance-check-e10',
  'tree 4b825dc642cb6eb9a060e54bf8d69288fbee4904 in run 0192f0c1-7b7e-7c1e-9f3a-2d1e0c9b8a77',
  'testParsesIso8601TimestampsWithUtcOffset',
  'const token = await getToken(); password: string; apiKey = process.env.API_KEY',
  'if (password === other || secret == "x") login(password=password)',
  'SyntaxError: Unexpected token: keyword, {token: "("}',
  'password: "$DB_PASSWORD", secret: "<your secret>", max_tokens: 100000',
  '"integrity": "sha512-Zx8Qw3Lp0Vb7Nm2Kd5Rt9Yh4Zx8Qw3Lp0+Vb7Nm2Kd5Rt9Yh4Zx8Qw3Lp0Vb7=="',
])('%s is left readable', (text) => {
  expect(maskSecrets(text, {})).toBe(text)
})

test('nothing in a fence closes it', () => {
  holds(
    fc.property(fc.string({unit: fc.constantFrom('`', '```', '\n', 'a')}), (text) => {
      const lines = fenced(text).split('\n')
      expect(lines.findIndex((line, at) => at > 0 && line.startsWith(lines.at(-1)))).toBe(lines.length - 1)
    }),
  )
})
