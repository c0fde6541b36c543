// Reads the scripts of a package.json.
import {dig, type Folder, textsIn} from '../folder.ts'
import type {Proposal} from '../stack.ts'
import {asScript, type Manager} from './node-managers.ts'

/** For each stage, the usual names of its script. The first that exists is taken. */
export const SCRIPT_NAMES: Readonly<Record<string, readonly string[]>> = {
  typecheck: ['typecheck', 'type-check', 'check-types', 'check:types', 'test:types', 'types:check'],
  lint: ['lint'],
  unit: ['test:unit', 'test'],
  e2e: ['test:e2e', 'e2e'],
}

const PLACEHOLDER = /^echo\s+(?:"[^"]*"|'[^']*'|[^&|;<>]*)(?:\s*(?:&&|;)\s*exit \d)?$/
const SAYS_NO_TESTS = /\bno\b.*\btests?\b|\btodo\b/i
const ALIAS = /^(?:npm|pnpm|yarn|bun)(?: run)? ([\w:.-]+)$/
const ENDLESS = /(?:^|[\s;&|])(nodemon|chokidar|onchange|tsc-watch|watchexec|cypress open)(?=\s|$)/

/** Turns a command that would watch, or would repair what it finds, into one that checks once. */
const ONCE: readonly (readonly [RegExp, string])[] = [
  [/\bvitest (?:watch|dev)\b/g, 'vitest run'],
  [/ --watch-path[= ]\S+| --watch(?:All)?(?:=true)?(?=\s|$)(?! false)/g, ''],
  [/(\b(?:tsc|mocha|vitest|ava)\b[^&|;]*?) -w(?=\s|$)/g, '$1'],
  [/\bng test\b(?![^&|;]*watch)/g, '$& --watch=false'],
  [/\bkarma start\b(?![^&|;]*single-run)[^&|;]*/g, '$& --single-run '],
  [/(\bprettier\b[^&|;]*?) (?:--write|-w)(?=\s|$)/g, '$1 --check'],
  [/(\b(?:eslint|oxlint|stylelint|xo|standard|biome)\b[^&|;]*?) --(?:fix|write|apply)(?=\s|$)/g, '$1'],
]

export interface Script {
  readonly name: string
  readonly body: string
}

export function scriptsOf(folder: Folder): Map<string, string> {
  return textsIn(dig(folder.data('package.json'), 'scripts'))
}

/** The script for a stage. The one that `npm init` writes is no script. */
export function scriptFor(stage: string, folder: Folder): Script | undefined {
  const scripts = scriptsOf(folder)
  const found = (SCRIPT_NAMES[stage] ?? []).flatMap((name) => {
    const body = scripts.get(name)?.trim()
    return body === undefined || (PLACEHOLDER.test(body) && SAYS_NO_TESTS.test(body)) ? [] : {name, body}
  })
  // `test` may run more than `test:unit` does. It gives way only where it would run the e2e stage early.
  const whole = found.find(({name, body}) => name === 'test' && !/e2e|playwright|cypress/.test(body))
  return whole ?? found[0]
}

export function proposeScript(stage: string, {name, body}: Script, folder: Folder, manager: Manager): Proposal {
  const scripts = scriptsOf(folder)
  const line = scripts.get(ALIAS.exec(body)?.[1] ?? '') ?? body
  const proposal = {stage, command: `${manager.run} ${name}`, why: `script "${name}" in package.json`}
  const watcher = ENDLESS.exec(line)?.[1]
  if (watcher !== undefined)
    return {...proposal, settled: {status: 'unmeasured', reason: `it runs ${watcher}, which never ends`}}

  const once = ONCE.reduce((text, [pattern, replacement]) => text.replace(pattern, replacement), line)
  if (once === line) return proposal
  const steps = [scripts.has(`pre${name}`) && `${manager.run} pre${name}`, once.trim()].filter(Boolean)
  return {stage, command: asScript(manager, folder, steps.join(' && ')), why: `${proposal.why}, made to check once`}
}
