// A script's command: one program of a named toolchain, with {placeholders}.
import {posix} from 'node:path'
import {globMatcher} from '../globs.ts'
import type {Fault} from '../problems.ts'
import {didYouMean} from '../suggest.ts'
import {type Toolchains, toolchainsWith} from './toolchains.ts'

/** What may be put in a placeholder. A shell reads none of it as syntax. */
export const PLACEHOLDER_VALUE = /^[\w./,=:@+-]+$/

const PLACEHOLDER = /(?<!\$)\{([A-Za-z]\w*)\}/g
const QUOTED = /'[^']*'|"(?:\\.|[^"\\])*"/g

export function* commandFaults(
  {runtime, command}: {readonly runtime?: unknown; readonly command?: unknown},
  own?: Toolchains,
): Generator<Fault> {
  const toolchains = toolchainsWith(own)
  const toolchain = typeof runtime === 'string' ? toolchains.get(runtime) : undefined
  if (toolchain === undefined) {
    const guess = typeof runtime === 'string' && didYouMean(runtime, [...toolchains.keys()])
    const advice = guess ? `Did you mean: ${guess}` : 'Name a built-in one, or add it under "toolchains"'
    yield {rule: 'AP-SCRIPT-NO-RUNTIME', message: `its runtime is no known toolchain. ${advice}`}
  }
  if (typeof command !== 'string' || command.trim() === '' || /[;|&`\n]|\$\(/.test(command.replace(QUOTED, ''))) {
    const message = 'its command must be one command, with no ";", "|", "&", "$(" or line break. Put more in a file'
    yield {rule: 'AP-SCRIPT-NO-COMMAND', message}
  } else if (toolchain !== undefined && !globMatcher(toolchain.executables)(programOf(command))) {
    const message = `"${programOf(command)}" is not a program of ${runtime}, which has ${toolchain.executables.join(', ')}`
    yield {rule: 'AP-SCRIPT-RUNTIME-MISMATCH', message}
  }
}

/** The placeholders that need a value. In quotes, braces may be the program's own, as awk's are. */
export function placeholdersIn(command: string): string[] {
  return [...command.replace(QUOTED, '').matchAll(PLACEHOLDER)].map(([, name = '']) => name)
}

export function fillPlaceholders(command: string, values: Readonly<Record<string, string>>): string {
  return command.replace(
    PLACEHOLDER,
    (whole, name: string) => (Object.hasOwn(values, name) ? values[name] : undefined) ?? whole,
  )
}

function programOf(command: string): string {
  const [word = ''] = /^(?:'[^']*'|"[^"]*"|\S)+/.exec(command.trim()) ?? []
  return posix.basename(word.replace(/['"]/g, ''))
}
