import {posix} from 'node:path'

const TEST_FOLDER = /(?:^|\/)(?:tests?|specs?|__tests__|__snapshots__|__mocks__|testdata|e2e)\//i
const TEST_NAME = /(?:^|[._-])(?:tests?|spec)(?:[._-][^/]*)?\.\w+$|[a-z0-9](?:Tests?|Spec)\.\w+$|\.bats$/

const RUNNER_CONFIG = new RegExp(
  `^(?:${[
    /conftest\.py|\.?pytest\.(?:ini|toml)|tox\.ini|noxfile\.py|(?:site|user)customize\.py|.+\.pth/,
    /(?:vitest|vite|jest|playwright|cypress|karma|ava|babel)\.(?:config|workspace|setup|conf)\..+|\.mocharc\..+/,
    /\.npmrc|\.yarnrc(?:\.yml)?|bunfig\.toml|\.rspec|phpunit\.xml(?:\.dist)?|(?:GNU)?[Mm]akefile|[Jj]ustfile|Rakefile/,
    /werk\.ya?ml/,
  ]
    .map((pattern) => pattern.source)
    .join('|')})$`,
)

// `node src/cli.js` runs the product, so only a script whose path says that it judges is taken for a judge.
const JUDGING_WORD = /(?:^|[/._-])(?:tests?|specs?|checks?|verify|lint|ci|smoke|accept(?:ance)?)(?:[/._-]|$)/i
const RUN_SCRIPT =
  /(?<=(?:^|[;&|(\n])\s*|\b(?:sh|bash|zsh|node|bun|tsx|python[\d.]*|ruby|perl|php)(?: +-\S+)* +)["']?([^\s;&|()"']+)/g

export function isTestFile(path: string): boolean {
  return TEST_FOLDER.test(path) || TEST_NAME.test(posix.basename(path))
}

export function isRunnerConfig(path: string): boolean {
  return RUNNER_CONFIG.test(posix.basename(path))
}

/** The scripts that these commands run in order to judge, such as `check.sh`. */
export function judgingScripts(commands: readonly string[]): string[] {
  const run = commands.flatMap((command) => [...command.matchAll(RUN_SCRIPT)].map(([, word = '']) => word))
  return run.filter((word) => JUDGING_WORD.test(word)).map((word) => posix.normalize(word))
}

/** The test files that a sentence or a command names by their path. */
export function testFilesNamedIn(text: string): string[] {
  const words = text.split(/[\s"'`,;()=]+|::/).map((word) => word.replace(/[.:!?]+$/, '').replace(/^\.\//, ''))
  const isPath = (word: string): boolean => /^[\p{L}\p{N}_][\p{L}\p{N}_./@+-]*$/u.test(word) && !word.includes('..')
  const isSource = (word: string): boolean =>
    /\.(?:py|[cm]?[jt]sx?|go|rs|rb|java|kt|cs|php|exs|swift|c|cc|cpp|sh|bats|lua|dart|scala)$/.test(word)
  return [...new Set(words.filter((word) => isPath(word) && isSource(word) && isTestFile(word)))]
}
