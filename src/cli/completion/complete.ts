// Tab completion, worked out from the manifest. It does not load oclif, since a person is waiting.

import type {Command} from '@oclif/core'
import manifest from '../../../oclif.manifest.json' with {type: 'json'}
import {oclif} from '../../../package.json' with {type: 'json'}
import {FILES_DIRECTIVE} from '../../ui/completion-scripts.ts'
import {surviveFailedWrites} from '../../ui/failed-writes.ts'
import {oneLine, print} from '../../ui/text.ts'
import {type Suggestion, type Suggestions, valuesOf} from './values.ts'

// Bash inserts a suggestion unquoted, and names come from the repository.
const PLAIN_WORD = /^[\w@%+=,./-]+$/
const HELP: Suggestion = {value: '--help', description: 'Show the help'}

const COMMANDS = Object.values(manifest.commands as Record<string, unknown> as Record<string, Command.Cached>).filter(
  ({hidden}) => !hidden,
)

/** Answers `werk __complete WORD…`. The last word is the one under the cursor. */
export async function answerCompletion(words: readonly string[]): Promise<void> {
  surviveFailedWrites()
  const found = await complete(words, process.cwd())
  const lines =
    found === 'files'
      ? [FILES_DIRECTIVE]
      : found.map(({value, description}) => (description ? `${value}\t${oneLine(description)}` : value))
  print(lines.map((line) => `${line}\n`).join(''))
}

export async function complete(words: readonly string[], cwd: string): Promise<Suggestions> {
  // Bash gives the "=" of "--flag=value" as a word of its own.
  const before = words.slice(0, -1).filter((word) => word !== '=')
  const last = words.at(-1) ?? ''
  if (last === '=') return complete([...before, ''], cwd)

  const [, flag, value = ''] = /^(--[\w-]+)=(.*)$/.exec(last) ?? []
  if (flag !== undefined) {
    const values = await complete([...before, flag, value], cwd)
    return values === 'files' ? values : values.map((each) => ({...each, value: `${flag}=${each.value}`}))
  }

  const found = await suggestionsAfter(before, last.startsWith('-'), cwd)
  return found === 'files' ? found : found.filter(({value}) => value.startsWith(last) && PLAIN_WORD.test(value))
}

async function suggestionsAfter(typed: readonly string[], wantsFlag: boolean, cwd: string): Promise<Suggestions> {
  const isHelp = typed[0] === 'help'
  const words = typed.slice(isHelp ? 1 : 0)
  const command = COMMANDS.find(({id}) => id.split(':').every((part, at) => words[at] === part))
  if (command === undefined) {
    if (!wantsFlag) return commandsBelow(words)
    return words.length === 0 ? [HELP, {value: '--version', description: 'Show the version'}] : [HELP]
  }
  if (isHelp) return []

  const {given, positionals, pending} = read(command, words.slice(command.id.split(':').length))
  if (pending !== undefined) return valuesOf(pending, {cwd, positionals})
  if (wantsFlag) return [...flagsOf(command, given), HELP]
  const args = Object.values(command.args).filter(({hidden}) => !hidden)
  const arg = args[positionals.length] ?? (command.strict === false ? args.at(-1) : undefined)
  return arg === undefined ? flagsOf(command, given) : valuesOf(arg, {cwd, positionals})
}

function commandsBelow(words: readonly string[]): Suggestion[] {
  const prefix = words.map((word) => `${word}:`).join('')
  const topics = Object.entries(oclif.topics).map(([id, {description}]) => ({id, summary: description}))
  return [...topics, ...COMMANDS]
    .filter(({id}) => id.startsWith(prefix) && !id.includes(':', prefix.length))
    .map(({id, summary}) => ({value: id.slice(prefix.length), description: summary}))
    .sort((a, b) => a.value.localeCompare(b.value))
}

interface Typed {
  readonly given: ReadonlySet<string>
  readonly positionals: readonly string[]
  /** The flag whose value comes next. */
  readonly pending: Command.Flag.Cached | undefined
}

function read({flags}: Command.Cached, words: readonly string[]): Typed {
  const given = new Set<string>()
  const positionals: string[] = []
  let pending: Command.Flag.Cached | undefined
  for (const word of words) {
    const [, name, value] = /^--([\w-]+)(=)?/.exec(word) ?? []
    if (pending !== undefined) pending = undefined
    else if (name === undefined) positionals.push(word)
    else {
      given.add(name in flags ? name : name.replace(/^no-/, ''))
      if (flags[name]?.type === 'option' && value === undefined) pending = flags[name]
    }
  }
  return {given, positionals, pending}
}

/** The flags that may still be added. */
function flagsOf({flags}: Command.Cached, given: ReadonlySet<string>): Suggestion[] {
  const excluded = [...given].flatMap((name) => flags[name]?.exclusive ?? [])
  return Object.values(flags).flatMap((flag) => {
    const {name, hidden, exclusive = []} = flag
    const isUsedUp = given.has(name) && !(flag.type === 'option' && flag.multiple)
    if (hidden || isUsedUp || excluded.includes(name) || exclusive.some((other) => given.has(other))) return []
    const plain = {value: `--${name}`, description: flag.summary ?? flag.description}
    return flag.type === 'boolean' && flag.allowNo ? [plain, {value: `--no-${name}`}] : plain
  })
}
