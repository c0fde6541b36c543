// Reads the scripts of a package.json.
import {corruptManifest, dig, type Folder, textsIn} from '../folder.ts'
import type {Proposal} from '../stack.ts'
import {asScript, type Manager, managerOf} from './node-managers.ts'

/** For each stage, the usual names of its script. The first that exists is taken. */
const SCRIPT_NAMES: Readonly<Record<string, readonly string[]>> = {
  typecheck: ['typecheck', 'type-check', 'check-types', 'check:types', 'test:types', 'test-types', 'types:check'],
  lint: ['lint:check', 'lint-check', 'lint'],
  unit: ['test:unit', 'test-unit', 'test'],
  e2e: ['test:e2e', 'test-e2e', 'e2e'],
}

const PLACEHOLDER = /^echo\s+(?:"[^"]*"|'[^']*'|[^&|;<>]*)(?:\s*(?:&&|;)\s*exit \d)?$/
const SAYS_NO_TESTS = /\bno\b.*\btests?\b|\btodo\b/i
const FORMAT_CHECKS = ['format:check', 'format-check', 'fmt:check', 'check:format', 'check-format', 'prettier:check']
/** A command that runs a script, with no arguments. `bun test` is Bun's own runner. */
const CALL = /(?<=^|[&|;(]\s*)(?:(?:npm|pnpm|yarn)(?: run)?|bun run|bun(?! test)) ([\w:.-]+)(?=\s*(?:$|[&|;)]))/g
const ENDLESS = /(?:^|[\s;&|(])(nodemon|chokidar|onchange|tsc-watch|watchexec|cypress open)(?=[\s)]|$)/

/** Turns a command that would watch, or would repair what it finds, into one that checks once. */
const ONCE: readonly (readonly [RegExp, string])[] = [
  [/\bvitest (?:watch|dev)\b/g, 'vitest run'],
  [/ --watch-path[= ]\S+| --watch(?:All)?(?:=true)?(?=\s|$)(?! false)/g, ''],
  [/(\b(?:tsc|mocha|vitest|ava)\b[^&|;]*?) -w(?=\s|$)/g, '$1'],
  [/\bng test\b(?![^&|;]*watch)/g, '$& --watch=false'],
  [/\bkarma start\b(?![^&|;]*single-run)[^&|;]*/g, '$& --single-run '],
  [/(\bprettier\b[^&|;]*?) (?:--write|-w)(?=\s|$)/g, '$1 --check'],
  [/(\b(?:eslint|oxlint|stylelint|xo|standard|biome)\b[^&|;]*?) --(?:fix|write|apply(?:-unsafe)?)(?=\s|$)/g, '$1'],
  [/(\bbiome\b[^&|;]*?) --unsafe(?=\s|$)/g, '$1'],
]

export interface Script {
  readonly name: string
  readonly body: string
}

export function scriptsOf(folder: Folder): Map<string, string> {
  const scripts = dig(folder.data('package.json'), 'scripts') ?? {}
  if (typeof scripts === 'object' && (!Array.isArray(scripts) || scripts.length === 0)) return textsIn(scripts)
  throw corruptManifest(folder.at('package.json').path, 'Its "scripts" are not an object')
}

/** The script for a stage. The one that `npm init` writes is no script. */
export function scriptFor(stage: string, folder: Folder): Script | undefined {
  const scripts = scriptsOf(folder)
  const found = (SCRIPT_NAMES[stage] ?? []).flatMap((name) => {
    const body = scripts.get(name)?.trim()
    return body === undefined || (PLACEHOLDER.test(body) && SAYS_NO_TESTS.test(body)) ? [] : {name, body}
  })
  // `test` may run more than `test:unit` does. It gives way only where it would run the e2e stage early.
  const e2e = stage === 'unit' ? scriptFor('e2e', folder) : undefined
  const runsE2e = (body: string): boolean =>
    /e2e|playwright|cypress/.test(body) || (/^vitest(?: run)?$/.test(body) && /--project\b/.test(e2e?.body ?? ''))
  const whole = found.find(({name, body}) => name === 'test' && !runsE2e(body))
  return whole ?? found[0]
}

export function proposeScript(stage: string, {name}: Pick<Script, 'name'>, folder: Folder, manager: Manager): Proposal {
  return madeToCheckOnce(
    {stage, command: `${manager.run} ${name}`, why: `script "${name}" in package.json`},
    folder,
    manager,
  )
}

/** The script that checks formatting, if the project's CI holds it to that. */
export function formatCheck(folder: Folder, manager: Manager): Proposal | undefined {
  const scripts = scriptsOf(folder)
  const name = FORMAT_CHECKS.find((each) => scripts.has(each) && folder.ciRuns(new RegExp(` ${each}\\s`)))
  return name === undefined ? undefined : proposeScript('lint', {name}, folder, manager)
}

/** A command that calls a script which would watch or repair gets that script's text instead, without the flag. */
export function madeToCheckOnce(proposal: Proposal, folder: Folder, manager: Manager = managerOf(folder)): Proposal {
  const line = withScriptsOnce(proposal.command, scriptsOf(folder), manager, [])
  if (line === proposal.command) return proposal
  const watcher = ENDLESS.exec(line)?.[1]
  if (watcher !== undefined)
    return {...proposal, settled: {status: 'unmeasured', reason: `it runs ${watcher}, which never ends`}}
  return {...proposal, command: asScript(manager, folder, line), why: `${proposal.why}, made to check once`}
}

function withScriptsOnce(
  line: string,
  scripts: ReadonlyMap<string, string>,
  manager: Manager,
  callers: readonly string[],
): string {
  return line.replace(CALL, (call, name: string, at: number) => {
    const body = scripts.get(name)
    const isElsewhere = /\b(?:cd|pushd) /.test(line.slice(0, at))
    if (body === undefined || isElsewhere || callers.includes(name)) return call
    const unflagged = ONCE.reduce((text, [pattern, replacement]) => text.replace(pattern, replacement), body)
    const once = withScriptsOnce(unflagged, scripts, manager, [...callers, name])
    if (once === body && !ENDLESS.test(body)) return call
    const hook = (prefix: string): string[] => (scripts.has(prefix + name) ? [`${manager.run} ${prefix}${name}`] : [])
    const steps = [...hook('pre'), once.trim(), ...hook('post')]
    // Each script has a shell of its own, so its `cd` or `;` must not reach its neighbours.
    const grouped = (step: string): string => (steps.length > 1 && /[;&|]/.test(step) ? `( ${step} )` : step)
    return call === line && steps.length === 1 ? once.trim() : `( ${steps.map(grouped).join(' && ')} )`
  })
}
