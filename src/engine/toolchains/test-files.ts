import {posix} from 'node:path'

const anyOf = (patterns: readonly RegExp[]): string => `(?:${patterns.map(({source}) => source).join('|')})`

const TEST_FOLDER = /(?:^|\/)(?:tests?|__tests__|__snapshots__|__mocks__|testdata|e2e)\//i
// `spec` also holds specifications, and below `src` the code that implements one.
const SPEC_FOLDER =
  /^(?!(?:.*\/)?(?:src|lib|docs?)\/specs?\/)(?:.*\/)?specs?\/(?![^/]+\.(?:ya?ml|json|proto)$|.+\.md$)/is

const TEST_NAME = new RegExp(
  anyOf([
    /\.(?:tests?|(?:\w+-)?spec)(?:-d)?\.(?!ya?ml$|json$|md$)\w+(?:\.snap)?$/,
    /^(?:tests?|spec)\.(?!ya?ml$|md$)\w+$|(?<=\.)test\.(?:ya?ml|json)$/,
    /^test_[^/]+\.py$|_test\.(?:go|exs|dart)$|_spec\.(?:rb|lua|cr|sh)$|\.bats$/,
  ]),
)
const LOOSE_TEST_NAME = /(?:^|[._-])tests?(?:[._-][^/]*)?\.(?!md$)\w+$|[a-z0-9]Tests?\.\w+$/
const TEST_DATA = /(?:^|\/)(?:(?:test-?|__)?fixtures?(?:__)?|test-data|goldens?|snapshots)\/|\.(?:snap|golden)$/i

const RUNNER_CONFIG = new RegExp(
  `(?:^|/)${anyOf([
    /conftest\.py|\.?pytest\.(?:ini|toml)|tox\.ini|noxfile\.py|(?:site|user)customize\.py|[^/]+\.pth/,
    /(?:vitest|vite|jest|playwright|cypress|karma|ava|babel)\.(?:config|workspace|setup|conf)\.[^/]+/,
    /\.(?:mocha|babel|swc|nyc|c8|tap)rc(?:\.\w+)?|node\.config\.json|turbo\.jsonc?|\.coveragerc/,
    /\.npmrc|\.yarnrc(?:\.yml)?|\.pnpmfile\.[cm]js|bunfig\.toml|\.cargo\/config(?:\.toml)?|\.config\/nextest\.toml/,
    /\.rspec|phpunit\.xml(?:\.dist)?|\.mvn\/(?:maven|jvm)\.config|junit-platform\.properties|gradlew|mvnw/,
    /(?:GNU)?[Mm]akefile|\.?[Jj]ustfile|Rakefile|Taskfile\.ya?ml|werk\.ya?ml/,
    /eslint\.config\.\w+|\.eslint(?:rc(?:\.\w+)?|ignore)|biome\.jsonc?|\.?ruff\.toml|\.?mypy\.ini|\.flake8/,
    /pyrightconfig\.json|\.?pylintrc|\.golangci\.\w+|\.?clippy\.toml|\.rubocop\.yml|\.shellcheckrc/,
  ])}$`,
)

export function isTestFile(path: string): boolean {
  return isSurelyATest(path) || LOOSE_TEST_NAME.test(posix.basename(path))
}

/** False for a name that a product might have too, such as `ab-test.ts`. */
export function isSurelyATest(path: string): boolean {
  return TEST_FOLDER.test(path) || SPEC_FOLDER.test(path) || TEST_NAME.test(posix.basename(path))
}

/** What tests compare with, wherever it is kept. */
export function isTestData(path: string): boolean {
  return TEST_DATA.test(path)
}

export function isRunnerConfig(path: string): boolean {
  return RUNNER_CONFIG.test(path)
}

export function isSource(path: string): boolean {
  return /\.(?:py|[cm]?[jt]sx?|go|rs|rb|java|kt|cs|php|exs|swift|c|cc|cpp|sh|bats|lua|dart|scala)$/.test(path)
}

/** The test files that a sentence or a command names by their path. */
export function testFilesNamedIn(text: string): string[] {
  const words = text.split(/[\s"'`,;()=]+|::/).map((word) => word.replace(/[.:!?]+$/, '').replace(/^\.\//, ''))
  const isPath = (word: string): boolean => /^[\p{L}\p{N}_][\p{L}\p{N}_./@+-]*$/u.test(word) && !word.includes('..')
  return [...new Set(words.filter((word) => isPath(word) && isSource(word) && isTestFile(word)))]
}
