/** @module-tag slow */
import {homedir} from 'node:os'
import {join} from 'node:path'
import {execaSync} from 'execa'
import {describe, expect, test} from 'vitest'
import {fates, withMutate} from '../../support/mutation.ts'
import {createRepo, PROJECT} from '../../support/sandbox.ts'

const works = (command) => !execaSync('sh', ['-c', command], {reject: false}).failed
const json = JSON.stringify

// Each project has a source whose two mutants are a moved boundary and a forced condition. A hollow test only calls it.
const PROJECTS = [
  {
    name: 'JavaScript, with node --test',
    files: {'package.json': json({type: 'module', scripts: {test: 'node --test'}})},
    source: {'fee.js': 'export const fee = (sum) => (sum >= 50 ? 0 : 5)\n'},
    test: (body) => ({
      'fee.test.js': `import test from 'node:test'\nimport assert from 'node:assert'\nimport {fee} from './fee.js'\ntest('fee', () => ${body})\n`,
    }),
    real: 'assert.deepEqual([fee(49), fee(50)], [5, 0])',
    hollow: 'void fee(1)',
  },
  {
    name: 'TypeScript, with vitest',
    files: {'package.json': json({type: 'module', scripts: {test: 'vitest run'}})},
    source: {'fee.ts': 'export const fee = (sum: number): number => (sum >= 50 ? 0 : 5)\n'},
    test: (body) => ({
      'fee.test.ts': `import {expect, test} from 'vitest'\nimport {fee} from './fee'\ntest('fee', () => ${body})\n`,
    }),
    real: 'expect([fee(49), fee(50)]).toEqual([5, 0])',
    hollow: "expect(fee(1)).toBeTypeOf('number')",
  },
  {
    name: 'Python, with pytest',
    needs: 'python3 -m pytest --version',
    files: {'pytest.ini': '[pytest]\n'},
    source: {'fee.py': 'def fee(total):\n    return 0 if total >= 50 else 5\n'},
    test: (body) => ({'test_fee.py': `from fee import fee\n\ndef test_fee():\n    assert ${body}\n`}),
    real: '[fee(49), fee(50)] == [5, 0]',
    hollow: 'isinstance(fee(1), int)',
  },
  {
    name: 'Go',
    needs: 'go version',
    files: {'go.mod': 'module shop\n\ngo 1.19\n'},
    source: {
      'fee.go': 'package shop\n\nfunc Fee(sum int) (fee int) {\n\tif sum < 50 {\n\t\tfee = 5\n\t}\n\treturn\n}\n',
    },
    test: (body) => ({
      'fee_test.go': `package shop\n\nimport "testing"\n\nfunc TestFee(t *testing.T) {\n\tif ${body} {\n\t\tt.Fail()\n\t}\n}\n`,
    }),
    real: 'Fee(49) != 5 || Fee(50) != 0',
    hollow: 'Fee(1) < 0',
  },
  {
    name: 'Rust',
    needs: 'cargo --version',
    files: {
      'Cargo.toml':
        '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n[lib]\ndoctest = false\ntest = false\n',
    },
    source: {'src/lib.rs': 'pub fn fee(sum: u32) -> u32 {\n    if sum >= 50 { 0 } else { 5 }\n}\n'},
    test: (body) => ({'tests/fee.rs': `use shop::fee;\n#[test]\nfn fees() { assert!(${body}); }\n`}),
    real: 'fee(49) == 5 && fee(50) == 0',
    hollow: 'fee(1) < 9',
  },
  {
    name: 'Java',
    needs: 'javac -version',
    files: {'werk.yaml': json({gate: {unit: 'javac -d out Fee.java FeeTest.java && java -ea -cp out FeeTest'}})},
    source: {'Fee.java': 'class Fee {\n  static int of(int sum) { return sum >= 50 ? 0 : 5; }\n}\n'},
    test: (body) => ({
      'FeeTest.java': `class FeeTest { public static void main(String[] args) { assert ${body}; } }\n`,
    }),
    real: 'Fee.of(49) == 5 && Fee.of(50) == 0',
    hollow: 'Fee.of(1) >= 0',
  },
  {
    name: 'shell, with bats',
    needs: 'bats --version',
    files: {'README.md': 'fees\n'},
    source: {'bin/fee': '#!/bin/sh\n[ "$1" -ge 50 ] || exit\n'},
    test: (body) => ({'test/fee.bats': `@test fee {\n  ${body}\n}\n`}),
    real: 'run bin/fee 49; [ "$status" = 1 ]; bin/fee 50',
    hollow: 'run bin/fee 49',
  },
]

function projectOf(files) {
  const repo = createRepo(files)
  // The toolchains are found through the developer's home folder, and vitest in the folder above the slots.
  const {RUSTUP_HOME = join(homedir(), '.rustup'), PYENV_ROOT = join(homedir(), '.pyenv')} = process.env
  Object.assign(repo.env, {RUSTUP_HOME, PYENV_ROOT})
  repo.sh(`mkdir -p ../node_modules/.bin && ln -s '${PROJECT}/node_modules/vitest' ../node_modules/vitest
    ln -s ../vitest/vitest.mjs ../node_modules/.bin/vitest`)
  repo.env.PATH += `:${repo.dir}/node_modules/.bin`
  return withMutate(repo)
}

describe.each(PROJECTS)('$name', ({needs, files, source, test: testOf, real, hollow}) => {
  test.runIf(needs === undefined || works(needs))(
    'a hollow test is exposed, a real one passes, and no file is touched',
    async () => {
      const repo = projectOf(files)
      const statuses = ({mutants, error}) => error ?? mutants.map(({file, status}) => [file, status])
      const twice = (status) => Array(2).fill([Object.keys(source)[0], status])

      repo.write({...source, ...testOf(hollow)})
      const before = repo.footprint()
      const exposed = await repo.mutate()
      expect([statuses(exposed), exposed.exit]).toEqual([twice('survived'), 1])
      expect(repo.footprint()).toEqual(before)

      repo.write(testOf(real))
      const passed = await repo.mutate()
      expect([statuses(passed), passed.exit]).toEqual([twice('caught'), 0])
    },
  )
})

test.runIf(works('go version'))(
  'a mutant that does not compile is unviable and alone proves nothing, and an endless one times out',
  async () => {
    const repo = projectOf({'go.mod': 'module shop\n\ngo 1.19\n'})
    repo.write({
      'join.go': 'package shop\n\nfunc Join(a, b string) string { return a + b }\n',
      'join_test.go': 'package shop\n\nimport "testing"\n\nfunc TestJoin(t *testing.T) { Join("a", "b") }\n',
    })
    const result = await repo.mutate()
    expect([fates(result), result.verdict, result.exit]).toEqual([['3 operator unviable'], 'unmeasured', 3])

    repo.write({
      'down.go': 'package shop\n\nfunc Down(n int) {\n\tfor n != 0 {\n\t\tn -= 1\n\t}\n}\n',
      'down_test.go': 'package shop\n\nimport "testing"\n\nfunc TestDown(t *testing.T) { Down(3) }\n',
    })
    expect(fates(await repo.mutate('down.go:5'))).toEqual(['5 operator timeout'])
  },
)

test.runIf(works('python3 -V'))(
  'bytecode from the same second and of the same size is not mistaken for a mutant',
  async () => {
    const repo = projectOf({
      'test_sums.py':
        'import unittest, sums\nclass T(unittest.TestCase):\n    def test(self):\n        assert sums.a(3) == 4 and sums.c(3) == 6\n',
    })
    repo.write({'sums.py': 'def a(x): return x + 1\ndef b(x): return x + 2\ndef c(x): return x + 3\n'})
    expect(fates(await repo.mutate())).toEqual(['1 operator caught', '2 operator survived', '3 operator caught'])
  },
)

describe('in a vitest that stays up', () => {
  const MANIFEST = {'package.json': json({type: 'module', scripts: {test: 'vitest run'}})}
  const testing = (imports, body) => `import {expect, test} from 'vitest'\n${imports}\ntest('it', () => {${body}})\n`

  test('only the related tests run, and an endless mutant does not take the next one with it', async () => {
    const repo = projectOf({...MANIFEST, 'other.test.js': testing('', "throw new Error('unrelated')")})
    repo.write({
      'down.js': 'export function down(n) {\n  while (n) n -= 1\n  return n - 1\n}\n',
      'down.test.js': testing("import {down} from './down.js'", 'expect(down(3)).toBe(-1)'),
    })
    expect(fates(await repo.mutate())).toEqual(['2 operator timeout', '3 operator caught'])
  })

  test('what one run leaves in a worker decides no other, and only the files that the command names count', async () => {
    const spoils = 'if (a(1) !== 2) globalThis.spoilt = true; b(1); expect(globalThis.spoilt).toBeUndefined()'
    const repo = projectOf({
      ...MANIFEST,
      'unit/once.test.js': testing(
        "import {a} from '../once.js'",
        'a(1); expect(globalThis.ran).toBeFalsy(); globalThis.ran = true',
      ),
      'unit/spoil.test.js': testing("import {a, b} from '../spoil.js'", spoils),
      'unit/start.test.js': testing("import {start} from '../start.js'", 'start(); expect(globalThis.up).toBe(1)'),
      'other.test.js': testing("import {a} from './once.js'", 'expect(a(1)).toBe(2)'),
    })
    repo.write({
      'once.js': 'export const a = (n) => n + 1\n',
      'spoil.js': 'export const a = (n) => n + 1\nexport const b = (n) => n + 2\n',
      'start.js': 'export function start() {\n  Object.assign(globalThis, {up: 1})\n}\n',
    })
    expect(fates(await repo.mutate('--test', 'vitest run unit/'))).toEqual([
      '1 operator survived',
      '1 operator caught',
      '2 operator survived',
      '2 step caught',
    ])
  })

  test.each([
    ['module', 'export const items = new Set()'],
    ['global', 'export const items = (globalThis.items ??= new Set())'],
    ['package', "export {items} from 'store'"],
  ])('a reset of a %s that only a second run would miss is not tested', async (_, items) => {
    const repo = projectOf({
      ...MANIFEST,
      'items.js': items,
      '../node_modules/store/package.json': json({type: 'module'}),
      '../node_modules/store/index.js': 'export const items = new Set()',
      'load.test.js': testing("import {load} from './load.js'", 'expect(load({})).toBe(1)'),
    })
    repo.write({
      'load.js':
        "import {items} from './items.js'\nexport function load(item) {\n  items.clear()\n  return items.add(item).size\n}\n",
    })
    expect(fates(await repo.mutate('load.js:3'))).toEqual(['3 step survived'])
  })

  test('a test that reaches the source through a process still counts', async () => {
    const repo = projectOf({
      ...MANIFEST,
      'hollow.test.js': testing("import {next} from './next.js'", 'next(1)'),
      'cli.js': "import {next} from './next.js'\nconsole.log(next(1))\n",
      'cli.test.js': testing(
        "import {execSync} from 'node:child_process'",
        "expect(Number(execSync('node cli.js'))).toBe(2)",
      ),
    })
    repo.write({'next.js': 'export const next = (n) => n + 1\n'})
    expect(fates(await repo.mutate())).toEqual(['1 operator caught'])
  })
})
