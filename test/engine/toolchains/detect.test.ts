import {expect, test} from 'vitest'
import {gateCommands} from '../../../src/engine/checks/project-commands.ts'
import {parseSettings} from '../../../src/engine/config/settings.ts'
import {listDirectory} from '../../../src/engine/gate/directory.ts'
import {detect, passedOver} from '../../../src/engine/toolchains/detect.ts'
import {describeInstall, detectInstalls} from '../../../src/engine/toolchains/installs.ts'
import {json} from '../../support/gates.ts'
import {tempDir, writeFiles} from '../../support/sandbox.ts'

function commandsFor(files, stages = /./) {
  const root = tempDir()
  writeFiles(root, files)
  return detect(listDirectory(root))
    .commands.filter(({stage}) => stages.test(stage))
    .map(
      ({stage, folder, command, settled}) =>
        `${stage} ${folder}: ${settled?.reason ?? command.replace(/^export PATH=.*?; /, '')}`,
    )
}

const scripts = (all, more = {}) => ({'package.json': json({scripts: all, ...more})})
const NPX = 'npm exec --offline --no --'

test.each([
  ['the script of npm init', scripts({test: 'echo "Error: no test specified" && exit 1'}), []],
  ['a BOM and CRLF', {'package.json': '\ufeff{\r\n"scripts": {"test": "x"}\r\n}\r\n'}, ['unit .: npm run test']],
  [
    'packageManager over a lockfile',
    {...scripts({lint: 'x'}, {packageManager: 'yarn@4.0.0'}), 'bun.lock': ''},
    ['lint .: yarn run lint'],
  ],
  ['bun', {...scripts({test: 'x'}), 'bun.lock': ''}, ['unit .: bun run test']],
  [
    'a test script that also runs e2e',
    scripts({test: 'npm run e2e', 'test:unit': 'x', e2e: 'y'}),
    ['unit .: npm run test:unit', 'e2e .: npm run e2e'],
  ],
  [
    'watching',
    scripts({typecheck: 'tsc -w --noEmit', test: 'npm run t', t: 'jest --watchAll'}),
    ['typecheck .: tsc --noEmit', 'unit .: jest'],
  ],
  [
    'watching, two scripts down',
    scripts({test: 'npm run a && npm run b', a: 'x', b: 'yarn c', c: 'jest --watch', postc: 'y'}),
    ['unit .: npm run a && ( ( jest && npm run postc ) )'],
  ],
  ['a script of another folder', scripts({test: 'cd web && npm run w', w: 'nodemon'}), ['unit .: npm run test']],
  ['scripts that call each other', scripts({test: 'npm run a', a: 'npm test'}), ['unit .: npm run test']],
  [
    'the checks that CI runs',
    {
      ...scripts({lint: 'x --write', 'lint:check': 'x', 'format:check': 'y'}),
      'go.mod': '',
      'Cargo.toml': '',
      '.github/workflows/ci.yml':
        'npm run format:check\ngo test -v -race ./...\ncargo clippy -- -Dclippy::all -A dead_code\n',
    },
    [
      'lint .: npm run lint:check',
      'lint .: npm run format:check',
      'typecheck .: cargo check --workspace --tests --examples',
      'lint .: cargo clippy --workspace -- -Dclippy::all -A dead_code',
      'unit .: cargo test --workspace',
      'typecheck .: go build -o /dev/null ./...',
      'lint .: go vet ./...',
      'unit .: go test -race ./...',
    ],
  ],
  [
    'scripts with hyphens, and a bare vitest that would take in the e2e project',
    scripts({test: 'vitest', 'test-unit': 'vitest --project unit', 'test-e2e': 'vitest --project browser'}),
    ['unit .: npm run test-unit', 'e2e .: npm run test-e2e'],
  ],
  ['repairing unsafely', scripts({lint: 'biome lint --write --unsafe'}), ['lint .: biome lint']],
  ['side projects under other names', {'_examples/a/go.mod': '', 'afl-fuzz/Cargo.toml': ''}, []],
  [
    'pyright that only verifies the types of a package',
    {'pyproject.toml': '[tool.pyright]\n[tool.tox]\ncommands = [\n["pyright", "--verifytypes", "a"],\n]'},
    [],
  ],
  [
    'pyright that also checks the code',
    {'pyproject.toml': '[tool.pyright]', 'tox.ini': 'commands =\n  pyright\n  pyright --verifytypes a'},
    ['typecheck .: pyright'],
  ],
  ['CMake without tests', {'CMakeLists.txt': '# enable_testing()'}, []],
  [
    'CMake beside a Makefile that only uses the same compiler',
    {'CMakeLists.txt': '', 'a/CMakeLists.txt': 'include(CTest)', Makefile: 'test:\n\t$(CC) test.c'},
    [expect.stringMatching(/^unit \.: .*cmake --build .* && ctest /), 'unit .: make test'],
  ],
  ['a helper script in a language that werk does not know', {'main.zig': '', 'build.sh': ''}, []],
  ['watching for ever', scripts({test: 'nodemon -x mocha'}), ['unit .: it runs nodemon, which never ends']],
  ['repairing', scripts({lint: 'eslint . --fix && prettier --write .'}), ['lint .: eslint . && prettier --check .']],
  [
    'config files without scripts',
    {
      ...scripts({}, {devDependencies: {vitest: '*'}}),
      'tsconfig.json': '{"files": [], // vite\n"references": [{"path": "a"}],}',
      'biome.json': '',
      'playwright.config.ts': '',
    },
    [
      `typecheck .: ${NPX} tsc -b`,
      `lint .: ${NPX} biome ci`,
      `unit .: ${NPX} vitest run`,
      `e2e .: ${NPX} playwright test --forbid-only`,
    ],
  ],
  [
    'a pnpm workspace',
    {
      ...scripts({lint: 'turbo lint', test: 'pnpm -r test', typecheck: 'pnpm -r run types'}),
      'pnpm-workspace.yaml': 'packages: ["./p/*", "!p/old"]',
      'p/a/package.json': json({scripts: {test: 'x', lint: 'y'}}),
      'p/old/package.json': json({scripts: {}}),
    },
    ['typecheck .: no package has a "types" script', 'lint .: pnpm run lint', 'unit p/a: pnpm run test'],
  ],
  ['fixtures and examples', {'tests/fixtures/a/package.json': '{', 'examples/b/go.mod': ''}, []],
  [
    'Deno',
    {'deno.jsonc': '{"tasks": {"test": "deno test --watch"}}', 'a_test.ts': ''},
    ['typecheck .: deno check .', 'lint .: deno lint', 'unit .: deno test --allow-all'],
  ],
  [
    'Python with tools',
    {'pyproject.toml': '[tool.mypy]\n[tool.ruff.lint]\n', 'tests/test_a.py': 'def test_a(): pass'},
    ['typecheck .: mypy .', 'lint .: ruff check --no-fix .', 'unit .: python3 -m pytest -q'],
  ],
  [
    'unittest without a manifest',
    {'tests/test_a.py': 'import unittest'},
    ['unit .: python3 -m unittest discover -s tests'],
  ],
  [
    'tests that unittest would miss',
    {'setup.py': '', 'tests/deep/test_a.py': 'import unittest'},
    ['unit .: python3 -m pytest -q'],
  ],
  ['Django', {'manage.py': '', 'app/tests.py': ''}, ['unit .: python3 manage.py test --noinput']],
  [
    'Maven',
    {
      'pom.xml': '<a>spotless-maven-plugin</a><reporting><a>maven-pmd-plugin</a></reporting>',
      mvnw: '',
      'core/pom.xml': '',
    },
    [
      'typecheck .: ./mvnw -B -ntp test-compile',
      'lint .: ./mvnw -B -ntp spotless:check',
      'unit .: ./mvnw -B -ntp test',
    ],
  ],
  [
    'Gradle',
    {'settings.gradle.kts': '', 'app/build.gradle.kts': ''},
    ['typecheck .: gradle --console=plain testClasses', 'unit .: gradle --console=plain cleanTest test'],
  ],
  [
    '.NET',
    {'My App.sln': '"tests\\T\\T.csproj"', 'src/A/A.csproj': '', 'tests/T/T.csproj': 'xunit'},
    [
      "typecheck .: dotnet build --nologo 'My App.sln'",
      "unit .: DOTNET_CLI_UI_LANGUAGE=en dotnet test --nologo 'My App.sln'",
    ],
  ],
  [
    'a solution that leaves the tests out',
    {'A.sln': '', 'tests/T/T.csproj': 'xunit'},
    ['typecheck .: dotnet build --nologo A.sln'],
  ],
  [
    'Ruby',
    {Gemfile: '', '.rubocop.yml': '', 'spec/a_spec.rb': ''},
    ['lint .: bundle exec rubocop', 'unit .: bundle exec rspec'],
  ],
  [
    'PHP',
    {
      'composer.json': json({'require-dev': {}, scripts: {lint: ['a']}}),
      'phpstan.neon.dist': '',
      'phpunit.xml.dist': '',
    },
    [
      'typecheck .: vendor/bin/phpstan analyse --no-progress',
      'lint .: composer run-script --no-interaction lint',
      'unit .: vendor/bin/phpunit',
    ],
  ],
  ['Make', {Makefile: 'lint := no\ne2e: A = 1\nall test: a\r\n\tx\r\n', 'test/a.c': ''}, ['unit .: make -B test']],
  [
    'just',
    {Justfile: 'set a := "b"\n@test *args:\n  x\nlint file:\n  y\ne2e url="http://a":\n  z\n'},
    ['unit .: just test', 'e2e .: just e2e'],
  ],
  ['a check beside the tests', {Makefile: 'check:\n\tx\ntest:\n\ty\n'}, ['lint .: make check', 'unit .: make test']],
  ['mypy in setup.cfg', {'setup.cfg': '[mypy]\nstrict = true\n[options]\npackages = a\n'}, ['typecheck .: mypy .']],
  ['a helper script in a C project', {'a.c': '', 'build.sh': ''}, []],
])('%s', (_, files, expected) => {
  expect(commandsFor(files)).toEqual(expected)
})

test('each project of a mixed repository is tested once', () => {
  const files = {
    Makefile: '.PHONY: test\ntest: go-test\ngo-test:\n\t$(GO) test -race ./...\n',
    'go.mod': '',
    'tools/go.mod': '',
    'tools/a_test.go': '',
    'pins/go.mod': '',
    'pins/tools.go': '//go:build tools\n',
    'gen/go.mod': '',
    'gen/main.go': '',
    'web/package.json': json({scripts: {test: 'x'}}),
    'api/pyproject.toml': '[tool.pytest.ini_options]',
    'core/Cargo.toml': '[workspace]\nexclude = ["./apart"]',
    'core/apart/b/Cargo.toml': '',
    'core/crates/a/Cargo.toml': '',
  }
  expect(commandsFor(files, /unit/)).toEqual([
    'unit web: npm run test',
    'unit api: python3 -m pytest -q',
    'unit core: cargo test --workspace',
    'unit core/apart/b: cargo test --workspace',
    'unit tools: go test ./...',
    'unit .: make test',
  ])
})

test('a `make check` that only lints does not stand in for the tests', () => {
  const files = {Makefile: 'check:\n\tpython3 -m ruff check\n', 'test_a.py': 'def test_a(): pass'}
  expect(commandsFor(files)).toEqual(['unit .: python3 -m pytest -q', 'unit .: make check'])
})

test("agents are given the gate's commands as typed at the root, and none for a broken manifest", () => {
  const root = tempDir()
  const commands = () => gateCommands(listDirectory(root), parseSettings('gate: {lint: own-lint}'))
  writeFiles(root, {'my web/package.json': json({scripts: {lint: 'x', test: 'y'}})})
  expect(commands()).toEqual(['own-lint', "cd './my web' && npm run test"])
  writeFiles(root, {'my web/package.json': '{'})
  expect(commands()).toEqual([])
})

test('a script that werk.yaml calls does not watch either', () => {
  const root = tempDir()
  writeFiles(root, scripts({test: 'jest --watch'}))
  expect(gateCommands(listDirectory(root), parseSettings('gate: {unit: npm test}'))).toEqual([
    expect.stringMatching(/; jest$/),
  ])
})

test('scripts that are no object are an error', () => {
  expect(() => commandsFor(scripts(['test']))).toThrow('package.json cannot be read')
})

test('a project that is passed over is named, and a fixture is not', () => {
  const root = tempDir()
  writeFiles(root, {'apps/demo/go.mod': '', 'test/fixtures/a/go.mod': ''})
  expect(passedOver(detect(listDirectory(root)))).toEqual(['apps/demo'])
})

test.each([
  [{'package.json': json({packageManager: 'yarn@1.0.0'}), 'yarn.lock': '', 'bun.lock': ''}, 'yarn install --frozen'],
  [{'package.json': json({packageManager: 'pnpm@9.0.0', dependencies: {a: '*'}})}, 'pnpm install --no-lockfile'],
  [{'package.json': '{', 'package-lock.json': '', 'pnpm-workspace.yaml': ''}, 'npm ci'],
])('a slot is installed by the manager that runs the scripts: %j', (files, command) => {
  const root = tempDir()
  writeFiles(root, files)
  const installs = detectInstalls({root, checkout: root, inputs: Object.keys(files)})
  expect(installs.map((install) => describeInstall(install).slice(0, command.length))).toEqual([command])
})
