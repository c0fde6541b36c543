import {globProblem, normalizeGlob, sizeProblem} from '../globs.ts'
import {isWithin} from '../store/links.ts'
import {didYouMean} from '../suggest.ts'
import {type Beat, DISPATCH_TOOLS, EDIT_TOOLS, isOneOf, TOOL_NAMES, TOOLS, type Tool} from './beat.ts'
import {commandPatterns} from './command-pattern.ts'
import {type Fields, shown} from './fields.ts'

// Nothing can be wrong with most globs, and telling so at once spares the hook all the patterns that say what is.
const PLAIN_GLOB = /^[\w*./:-]{1,200}$/
const PLAIN_COMMAND = /^[\w *-]{1,200}$/

type GateFields = Fields<'tools' | 'paths' | 'skills' | 'commands'>

/** What a beat gates. `roots` are the folders that an absolute glob may start with. */
export function readGates(
  fields: GateFields,
  id: string,
  roots: readonly string[],
): Pick<Beat, 'tools' | 'paths' | 'skills' | 'commands'> {
  const tools = readTools(fields)
  const paths = readGlobs(fields, 'paths').flatMap((glob) => pathGlobs(glob, roots))
  const skills = readGlobs(fields, 'skills')
  const commands = readCommands(fields)

  const lists = [
    {key: 'paths', globs: paths, family: [...EDIT_TOOLS, 'Bash']},
    {key: 'skills', globs: skills, family: DISPATCH_TOOLS},
  ] as const
  const given = lists.filter(({globs}) => globs.length > 0)
  const unused = given.filter(({family}) => !tools.some((tool) => isOneOf(family, tool)))
  const severity = unused.length === given.length && commands.length === 0 ? 'error' : 'warning'
  for (const {key, family} of unused) {
    fields.note(severity, key, `"${key}" of beat '${id}' gates nothing: "tools" has none of ${family.join(', ')}`)
  }
  if (given.length === 0 && commands.length === 0) {
    fields.note('error', 'paths', `beat '${id}' gates nothing: give it "paths", "skills" or "commands"`)
  }
  return {tools, paths, skills, commands}
}

function readTools(fields: GateFields): readonly Tool[] {
  const names = fields.texts('tools').flatMap((text) => text.split(/[|,]/).map((name) => name.trim()))
  if (names.length === 0 || names.includes('*')) return TOOLS
  return names.flatMap((name) => {
    const tool =
      TOOL_NAMES.get(name) ?? TOOL_NAMES.entries().find(([each]) => each.toLowerCase() === name.toLowerCase())?.[1]
    if (tool !== undefined) return tool
    const guess = didYouMean(
      name,
      [...TOOL_NAMES.keys()].map((each) => each.toLowerCase()),
    )
    if (name.startsWith('Bash(')) fields.note('error', 'tools', `${shown(name)} belongs in "commands"`)
    else if (guess === undefined)
      fields.note('warning', 'tools', `${shown(name)} is ignored: beats gate ${TOOLS.join(', ')}`)
    else fields.note('error', 'tools', `${shown(name)} is not a tool; did you mean "${guess}"?`)
    return []
  })
}

function readGlobs(fields: GateFields, key: 'paths' | 'skills'): string[] {
  const globs = fields.texts(key)
  for (const glob of globs.filter((each) => !PLAIN_GLOB.test(each))) {
    const problem = globProblem(glob, {mayLeaveRoot: true}) ?? typingProblem(glob)
    if (problem !== undefined) fields.note('error', key, `${shown(glob)} in "${key}" ${problem}`)
  }
  return globs
}

function readCommands(fields: GateFields): string[] {
  return fields.texts('commands').flatMap((typed) => {
    if (PLAIN_COMMAND.test(typed)) return typed
    const problem = sizeProblem(typed) ?? commandProblem(typed)
    if (problem === undefined) return commandPatterns(typed)
    fields.note('error', 'commands', `${shown(typed)} ${problem}`)
    return typed
  })
}

function commandProblem(typed: string): string | undefined {
  if (/^\^|\\[bsSwd]|\w\$$/.test(typed)) return 'is a regular expression; write the command, such as "git push"'
  if (/&&|[|;\n]|, /.test(typed.replace(/"[^"]*"|'[^']*'/g, ''))) return 'is not one command; list each by itself'
  return undefined
}

/** Slips that leave a valid glob, but one that matches nothing. */
function typingProblem(glob: string): string | undefined {
  if (/^\^|\.[*+]\\|\\\.\w+\$?$|\.\w+\$$/.test(glob)) return 'is a regular expression; write a glob, such as "src/*.ts"'
  if (/\\(?![[\](){}])|[\b\f\n\r\t]/.test(glob)) return 'has a backslash; separate folders with "/"'
  if (/^[“‘'"].*[”’'"]$/.test(glob)) return 'has quotes of its own; leave them out'
  if (glob.startsWith('~/')) return 'starts with "~"; write it relative to the project'
  if (/,\s|[,;|\s]\*\.|\*[,;|\s]\S*\//.test(glob.replace(/\{[^{}]*\}|\([^()]*\)/g, '')))
    return 'is several globs; give each a string of its own'
  return undefined
}

/** The glob relative to the project. A last name without wildcards may be a folder, and then stands for all below it. */
function pathGlobs(typed: string, roots: readonly string[]): string[] {
  const root = roots.find((each) => isWithin(typed, each))
  const glob = normalizeGlob(typed.slice(root?.length ?? 0))
  // After a wildcard, a name with a dot is taken for a file, or any path that is partly unknown might lie below it.
  const name = glob.slice(glob.lastIndexOf('/') + 1)
  const isFile = /[*?]/.test(name) || (name.includes('.') && /[*?]/.test(glob))
  return isFile ? [glob] : [glob, `${glob}/**`]
}
