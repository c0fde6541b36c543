// A linter objects to `if (true)` whatever the tests make of it, so it must not be what judges a mutant.
import type {Folder} from '../../toolchains/folder.ts'
import {asScript, managerOf} from '../../toolchains/stacks/node-managers.ts'
import {scriptsOf} from '../../toolchains/stacks/node-scripts.ts'

const RUN_SCRIPT = /^(?:npm|pnpm|yarn|bun(?= run))(?: run)?(?: -s| --silent)? ([\w:.-]+)$/
const LAUNCHER = /^(?:npm exec .*?--|npx|pnpm exec|yarn(?: run)?|bun run|(?:uv|poetry) run|python3? -m) /
const LINTER =
  /^(?:eslint|oxlint|xo|(?:semi|ts-)?standard|jshint|biome|prettier|knip|ruff|flake8|pylint|black|isort|shellcheck|shfmt|golangci-lint|staticcheck|go vet|cargo (?:clippy|fmt)|deno (?:lint|fmt))(?: |$)/
const LINTING_SCRIPT = /(?:^|:)(?:lint|format|fmt|prettier|eslint)(?::|$)/
// Only a plain chain of steps can be taken apart at each `&&`.
const MORE_THAN_A_CHAIN = /[;|()`\n]|\b(?:if|for|while)\b/

export interface Tests {
  /** What it comes down to, less any launcher, with a package script written out. */
  readonly line: string
  readonly command: string
}

/** A test command such as `xo && ava`, or the package script that holds it, without the steps that only lint. */
export function withoutLinters(folder: Folder, command: string): Tests {
  const scripts = scriptsOf(folder)
  const name = RUN_SCRIPT.exec(command)?.[1] ?? ''
  const lines = scripts.has(name)
    ? [`pre${name}`, name, `post${name}`].flatMap((each) => scripts.get(each) ?? [])
    : [command]
  const steps = lines
    .flatMap((line) => (MORE_THAN_A_CHAIN.test(line) ? line : line.split('&&')))
    .map((step) => step.trim())
  const kept = steps.filter((step) => !onlyLints(step))
  const line = kept.join(' && ')
  const isUnchanged = kept.length === steps.length || kept.length === 0 || MORE_THAN_A_CHAIN.test(line)
  if (isUnchanged) return {line: steps.join(' && ').replace(LAUNCHER, ''), command}
  return {
    line: line.replace(LAUNCHER, ''),
    command: scripts.has(name) ? asScript(managerOf(folder), folder, line) : line,
  }
}

function onlyLints(step: string): boolean {
  const endsAQuote = /['"]/.test(step.replace(/'[^']*'|"[^"]*"/g, ''))
  if (endsAQuote || MORE_THAN_A_CHAIN.test(step)) return false
  return LINTER.test(step.replace(LAUNCHER, '')) || LINTING_SCRIPT.test(RUN_SCRIPT.exec(step)?.[1] ?? '')
}
