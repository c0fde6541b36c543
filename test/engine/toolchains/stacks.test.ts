/** @module-tag slow */
// Each stack with its real toolchain: a project that passes, the same with a fault, and the same without tests.
import {existsSync} from 'node:fs'
import {homedir} from 'node:os'
import {join} from 'node:path'
import {execaSync} from 'execa'
import {describe, expect, test} from 'vitest'
import {findProgram} from '../../../src/engine/process/environment.ts'
import {gatedRepo, json} from '../../support/gates.ts'
import {PROJECT} from '../../support/sandbox.ts'

const NODE_TEST = "require('node:test')('sum', () => require('node:assert').equal(1 + 1, ANSWER))"
const node = (more, script = 'node --test') => ({'package.json': json({scripts: {test: script}}), ...more})

// The JVM builds take their plugins and JUnit from Debian's packages, so that they need no registry.
const DEBIAN_MAVEN = '/usr/share/maven-repo'
const JUNIT = '/usr/share/java/junit4.jar'
const JUNIT_TEST = [
  'src/test/java/ATest.java',
  'public class ATest { @org.junit.Test public void sum() { org.junit.Assert.assertEquals(ANSWER, 1 + 1); } }',
]
const plugin = (name, version) =>
  `<plugin><artifactId>maven-${name}-plugin</artifactId><version>${version}</version></plugin>`

// In `test`, ANSWER is 2 or 3. `empty` stands in for it where there are to be no tests; null removes it.
const STACKS = [
  {
    name: 'npm, with a script that watches',
    needs: [],
    files: node({}, 'node --test --watch'),
    test: ['a.test.js', NODE_TEST],
    empty: null,
  },
  {name: 'pnpm', needs: ['pnpm'], files: node({'pnpm-lock.yaml': ''}), test: ['a.test.js', NODE_TEST]},
  {name: 'yarn', needs: ['yarn'], files: node({'yarn.lock': ''}), test: ['a.test.js', NODE_TEST]},
  {
    name: 'bun',
    needs: ['bun'],
    files: {'package.json': json({packageManager: 'bun@1.0.0'})},
    test: ['a.test.js', "import {test, expect} from 'bun:test'\ntest('sum', () => expect(1 + 1).toBe(ANSWER))"],
    empty: "import 'bun:test'",
  },
  {
    name: 'Deno',
    needs: ['deno'],
    files: {'deno.json': '{}'},
    test: ['a_test.ts', "Deno.test('sum', () => {\n  if (Math.abs(2) !== ANSWER) throw new Error()\n})\n"],
    empty: '',
  },
  {
    name: 'unittest',
    needs: ['python3'],
    files: {},
    test: [
      'tests/test_a.py',
      'import unittest\nclass A(unittest.TestCase):\n  def test_sum(self): self.assertEqual(1 + 1, ANSWER)\n',
    ],
    empty: '',
  },
  {
    name: 'pytest',
    needs: ['python3 -m pytest'],
    files: {'pytest.ini': ''},
    test: ['test_a.py', 'def test_sum(): assert 1 + 1 == ANSWER'],
    empty: null,
  },
  {
    name: 'Rust',
    needs: ['cargo'],
    files: {'Cargo.toml': '[package]\nname = "a"\nversion = "0.1.0"\n[lib]\ndoctest = false\n'},
    test: ['src/lib.rs', '#[test]\nfn sum() { assert_eq!(1 + 1, ANSWER); }'],
    empty: '',
  },
  {
    name: 'Go',
    needs: ['go'],
    files: {'go.mod': 'module a\n', 'a.go': 'package main\nfunc main() {}\n'},
    test: [
      'a_test.go',
      'package main\nimport "testing"\nfunc TestSum(t *testing.T) { if 1+1 != ANSWER { t.Fail() } }\n',
    ],
    empty: null,
  },
  {
    name: 'RSpec',
    needs: ['rspec'],
    files: {'.rspec': ''},
    test: ['spec/a_spec.rb', "RSpec.describe('sum') { it('adds') { expect(1 + 1).to eq(ANSWER) } }"],
    empty: null,
  },
  {
    name: 'PHPUnit',
    needs: ['phpunit'],
    files: {
      'phpunit.xml':
        '<phpunit cacheResult="false"><testsuites><testsuite name="a"><directory>.</directory></testsuite></testsuites></phpunit>',
    },
    test: [
      'ATest.php',
      '<?php class ATest extends PHPUnit\\Framework\\TestCase { function testSum() { $this->assertSame(ANSWER, 1 + 1); } }',
    ],
    empty: null,
  },
  {
    name: 'Elixir',
    needs: ['mix'],
    files: {
      'mix.exs': 'defmodule A.MixProject do\n use Mix.Project\n def project, do: [app: :a, version: "0.1.0"]\nend\n',
      'test/test_helper.exs': 'ExUnit.start()',
    },
    test: ['test/a_test.exs', 'defmodule ATest do\n use ExUnit.Case\n test "sum", do: assert(1 + 1 == ANSWER)\nend\n'],
    empty: null,
  },
  {
    name: 'Maven',
    needs: ['mvn', `${DEBIAN_MAVEN}/org/apache/maven/plugins/maven-surefire-plugin/2.22.3`, JUNIT],
    files: {
      '.mvn/maven.config': `--offline\n-Dmaven.repo.local=${DEBIAN_MAVEN}\n`,
      'pom.xml': `<project><modelVersion>4.0.0</modelVersion><groupId>a</groupId><artifactId>a</artifactId><version>1</version>
        <properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
        <dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.x</version></dependency></dependencies>
        <build><plugins>${plugin('resources', '3.3.0')}${plugin('compiler', '3.10.1')}${plugin('surefire', '2.22.3')}</plugins></build></project>`,
    },
    test: JUNIT_TEST,
    empty: 'public class ATest { @org.junit.Ignore @org.junit.Test public void sum() {} }',
  },
  {
    name: 'Gradle',
    needs: ['gradle', JUNIT],
    files: {
      'build.gradle': `apply plugin: 'java'\ndependencies { testImplementation files('${JUNIT}', '/usr/share/java/hamcrest.jar') }\n`,
    },
    test: JUNIT_TEST,
    empty: null,
  },
  {
    name: 'CMake',
    needs: ['cmake', 'make'],
    files: {
      'CMakeLists.txt': 'cmake_minimum_required(VERSION 3.20)\nproject(a NONE)\nenable_testing()\ninclude(a.cmake)\n',
    },
    test: ['a.cmake', 'add_test(NAME sum COMMAND test 2 = ANSWER)\n'],
    empty: '',
  },
  {name: 'Make', needs: ['make'], files: {'test/a.txt': ''}, test: ['Makefile', 'test:\n\ttest 2 = ANSWER\n']},
  {name: 'just', needs: ['just'], files: {}, test: ['justfile', 'test:\n  test 2 = ANSWER\n']},
  {
    name: 'bats and ShellCheck',
    needs: ['bats', 'shellcheck'],
    files: {'.shellcheckrc': '', 'bin/a b': '#!/bin/sh\necho 2\n'},
    test: ['test/a.bats', '@test "sum" {\n  [ "$("bin/a b")" = ANSWER ]\n}\n'],
    empty: '',
  },
]

const isThere = (tool) =>
  tool.includes(' ')
    ? execaSync('sh', ['-c', `${tool} --version`], {reject: false}).exitCode === 0
    : tool.startsWith('/')
      ? existsSync(tool)
      : findProgram(tool) !== undefined

describe.each(STACKS)('$name', ({needs, files, test: [path, source], empty}) => {
  test.runIf(needs.every(isThere))('passes, fails, and is unmeasured without tests', {timeout: 300_000}, async () => {
    const repo = gatedRepo(
      {...files, '.gitignore': 'target\nCargo.lock\n_build\nbuild\n.gradle\n', [path]: source.replace('ANSWER', '2')},
      null,
    )
    repo.env.PATH += `:${PROJECT}/node_modules/.bin`
    repo.env.JAVA_TOOL_OPTIONS = '-XX:TieredStopAtLevel=1 -XX:+UseSerialGC' // Starts a JVM in half the time.
    // The toolchains that live in the real home folder, and Go's compiled standard library.
    const homes = {RUSTUP_HOME: '.rustup', PYENV_ROOT: '.pyenv', GOCACHE: '.cache/go-build'}
    for (const [name, folder] of Object.entries(homes)) {
      const home = process.env[name] ?? join(homedir(), folder)
      if (existsSync(home)) repo.env[name] = home
    }
    expect(await repo.verify()).toMatchObject({verdict: 'pass', coversPush: true})
    repo.write({[path]: `${source.replace('ANSWER', '3')}\n`})
    expect((await repo.verify()).stages[2].status).toBe('fail')
    if (empty === undefined) return
    if (empty === null) repo.git('rm', '-qf', path)
    else repo.write({[path]: empty})
    expect((await repo.verify()).stages[2]).toMatchObject({status: 'unmeasured', reason: 'ran no tests'})
  })
})

test('a shell project with a syntax error in its second script fails', async () => {
  const {stages} = await gatedRepo({'a.sh': 'echo a\n', 'b.sh': 'if then\n'}, null).verify()
  expect(stages[0].status).toBe('fail')
})

test('a dependency that was never installed is not held against the code', async () => {
  const manifest = {scripts: {test: 'node -e "require(\'left-pad\')"'}, dependencies: {'left-pad': '*'}}
  const {stages} = await gatedRepo({'package.json': json(manifest)}, null).verify()
  expect(stages[2]).toMatchObject({status: 'unmeasured', reason: 'left-pad is not installed'})
})

// The real `dotnet test` needs NuGet to run any test. The first output is what it prints for a project without tests.
test.each([
  ['  Determining projects to restore...', 'unmeasured'],
  ['Passed!  - Failed:     0, Passed:     2, Skipped:     0, Total:     2', 'pass'],
])('dotnet test that prints %j is %s', async (output, status) => {
  const repo = gatedRepo({'A.csproj': 'xunit', 'tools/dotnet': `#!/bin/sh\necho '${output}'\n`}, null)
  repo.sh('chmod +x tools/dotnet')
  repo.env.PATH = `${repo.root}/tools:${repo.env.PATH}`
  expect((await repo.verify()).stages[2].status).toBe(status)
})
