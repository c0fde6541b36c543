import fc from 'fast-check'
import {expect, test} from 'vitest'
import {judgingScripts} from '../../../src/engine/toolchains/judging-scripts.ts'
import {holds} from '../../support/properties.ts'

const EMPTY = [
  'scripts/verify.js',
  'scripts/run.js',
  'scripts/build.js',
  'src/cli.js',
  'src/check.js',
  'check.sh',
  'boot.js',
]
const scripts = (table) => ({'package.json': JSON.stringify({scripts: table})})

async function judges(command, given = {}) {
  const files = {...Object.fromEntries(EMPTY.map((path) => [path, ''])), ...given}
  const sources = {paths: new Set(Object.keys(files)), read: async (path) => files[path]}
  return [...(await judgingScripts([{command, folder: '.'}], sources))].sort()
}

test.each([
  ['./check.sh', {}, ['check.sh']],
  ['cd . && CI=1 bash -e ci/run.sh', {}, ['ci/run.sh']],
  ['node src/cli.js | grep ok; grep -q x src/check.js; node src/check.js > out', {}, []],
  ['node scripts/run.js', {}, []],
  ['node src/cli.js 2>&1 | diff - expected.txt', {}, ['expected.txt']],
  ['npm test', scripts({test: 'node scripts/verify.js 2>&1', lint: './check.sh'}), ['scripts/verify.js']],
  ['npm t', scripts({pretest: 'node scripts/build.js', test: 'node scripts/run'}), ['scripts/run.js']],
  [
    'yarn test',
    scripts({test: 'npm run build && npm run -s it', build: 'node boot.js', it: 'tsx scripts/run.js'}),
    ['scripts/run.js'],
  ],
  ['pnpm test', scripts({test: 'run-s test:*', 'test:a': 'node scripts/run.js'}), ['scripts/run.js']],
  ['npm test', scripts({test: 'node --require=./boot.js src/cli.js'}), ['boot.js']],
  ['npm test -w a', {'a/package.json': '{"scripts": {"test": "node ../scripts/run.js"}}'}, ['scripts/run.js']],
  ['cd a && npm test', {'a/package.json': '\uFEFF{"scripts": {"test": "sh ../check.sh"}}'}, ['check.sh']],
  [
    'make test',
    {Makefile: 'JS = node\r\ntest: unit\r\nunit:\r\n\t@$(JS) scripts/verify.js\r\nx:\r\n\t./check.sh\r\n'},
    ['Makefile', 'scripts/verify.js'],
  ],
  [
    'make',
    {Makefile: 'include a.mk\nall:\n\t$(MAKE) check\n', 'a.mk': 'check:\n\tnode \\\n scripts/run.js\n'},
    ['Makefile', 'a.mk', 'scripts/run.js'],
  ],
  ['just test', {justfile: 'test:\n  node scripts/run.js\n'}, ['justfile', 'scripts/run.js']],
  [
    'sh ci/all.sh',
    {'ci/all.sh': 'cd "$(dirname "$0")/.."\nnode scripts/verify.js'},
    ['ci/all.sh', 'scripts/verify.js'],
  ],
  [
    'node scripts/verify.js',
    {'scripts/verify.js': "require('./run'); require('../src/cli.js')"},
    ['scripts/run.js', 'scripts/verify.js'],
  ],
  ['node scripts/check-run.js', {'scripts/check-run.js': "require('./run')"}, ['scripts/check-run.js']],
  ['jest', {'jest.config.js': "({setupFiles: ['<rootDir>/boot.js'], alias: './src/cli.js'})"}, ['boot.js']],
  ['python3 -m pytest', {}, ['pytest.py', 'pytest/__init__.py', 'pytest/__main__.py']],
  ['python3 -m app', {}, []],
  ['npm test', scripts({test: 'node boot.js --version && node src/check.js good.json'}), []],
])('%s with %j', async (command, files, expected) => {
  expect(await judges(command, files)).toEqual(expected)
})

test('scripts that call each other in any order come to an end, and the product is never their judge', async () => {
  const word = fc.constantFrom(...'npm test;cd a;cd ..;make;./check.sh;node src/cli.js;npm run a;"'.split(';'))
  const line = fc.array(word, {maxLength: 5}).map((words) => words.join(' && '))
  await holds(
    fc.asyncProperty(line, line, line, async (test, a, shell) => {
      const files = {...scripts({test, a}), 'check.sh': shell, Makefile: `all:\n\t${a}\n`}
      expect(await judges('npm test', files)).not.toContain('src/cli.js')
    }),
  )
})
