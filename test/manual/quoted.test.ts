// Commands that are quoted in a sentence or a table have no repository to run in, so the real parser reads them.
import {Parser} from '@oclif/core'
import {expect, test} from 'vitest'
import manifest from '../../oclif.manifest.json'
import {oclif, scripts} from '../../package.json'
import {COMMANDS} from '../../src/cli/registry.ts'
import {EXAMPLES, PAGES, read, SKILLS, tokensOf} from './pages.ts'

const IDS = Object.keys(COMMANDS)
const FLAGS = Object.values(manifest.commands).flatMap(({flags}) =>
  Object.values(flags).flatMap(({name, allowNo}) => [`--${name}`, ...(allowNo ? [`--no-${name}`] : [])]),
)
/** Flags of other programs that the manual names on their own. */
const FOREIGN = [
  '--fix',
  '--no-verify',
  '--match-head-commit',
  '--body',
  '--body-file',
  '--findRelatedTests',
  '--skip-trust',
]
const PLACEHOLDER = /^[A-Z][A-Z_-]*$/

/** The words of the werk command in a text, less quotes and the brackets and dots of a synopsis. */
function wordsOf(text) {
  const words = text.match(/(?:'[^']*'|"[^"]*"|[^\s)])+|\)/g) ?? []
  const end = words.findIndex((word) => /^[|>&)*]/.test(word))
  return words.slice(0, end < 0 ? undefined : end).flatMap((word) => word.replace(/['"[\]…]/g, '') || [])
}

/** The parser's objection, if it has one. A mention may leave out what is required, and the value of a flag. */
async function objectionTo(id, words) {
  const Command = (await COMMANDS[id]()).default
  const optional = (all = {}) =>
    Object.fromEntries(
      Object.entries(all).map(([name, each]) => [
        name,
        {...each, required: false, exactlyOne: undefined, dependsOn: undefined},
      ]),
    )
  const flags = {...optional({...Command.baseFlags, ...Command.flags}), json: {type: 'boolean', parse: Boolean}}
  const args = optional(Command.args)
  const argv = words
    .filter((word) => word !== '--help')
    .flatMap((word, at, all) => {
      const sample = (parameter) => parameter?.options?.[0] ?? '1'
      if (PLACEHOLDER.test(word)) return sample(flags[all[at - 1]?.slice(2)] ?? Object.values(args)[at])
      const flag = word.startsWith('--') && flags[word.slice(2)]
      return flag?.type === 'option' && (all[at + 1] ?? '--').startsWith('--') ? [word, sample(flag)] : word
    })
  return Parser.parse(argv, {flags, args, strict: Command.strict}).then(
    // A command that takes any number of arguments would take an unknown flag for one.
    (parsed) => parsed.argv.find((arg) => /^--\w/.test(arg)),
    ({message}) => message.split('\n')[0],
  )
}

/** What is wrong with a quotation, such as `werk plan run`, `plan run`, `run --widen`, `--widen` or `npm run bench`. */
async function mistakeIn(quoted) {
  const script = /^npm run ([\w:]+)/.exec(quoted)?.[1]
  if (script) return script in scripts || ['test', 'lint'].includes(script) ? undefined : 'no such script'
  const whole = /(?:^|[ (])werk ([^}]+)/.exec(quoted)?.[1]
  const [first = '', ...rest] = wordsOf(whole?.replace(/, \w+: .*/, '') ?? quoted)
  if (/^--\w/.test(first))
    return [...FLAGS, ...FOREIGN, '--help', '--version'].includes(first) ? undefined : 'no such flag'
  if (first in oclif.topics) {
    const [verb, ...words] = rest
    if (verb === undefined || PLACEHOLDER.test(verb) || verb === '--help') return undefined
    return IDS.includes(`${first}:${verb}`) ? objectionTo(`${first}:${verb}`, words) : 'no such command'
  }
  if (whole && first && !PLACEHOLDER.test(first))
    return IDS.includes(first) ? objectionTo(first, rest) : 'no such command'
  // werk has no short flags, so this is another program's, as Gradle's `check -x test` is.
  if (rest.some((word) => /^-\w/.test(word))) return undefined
  // A verb alone may be that of several topics, and one of them has to take it.
  const objections = await Promise.all(IDS.filter((id) => id.endsWith(`:${first}`)).map((id) => objectionTo(id, rest)))
  return objections.includes(undefined) ? undefined : objections[0]
}

async function mistakesIn(quotations) {
  const mistakes = await Promise.all(quotations.map(mistakeIn))
  return quotations.flatMap((quoted, at) => (mistakes[at] ? `${quoted}: ${mistakes[at]}` : []))
}

const quotedIn = (page) => [...new Set(tokensOf(page, 'codespan').map(({text}) => text))]

test.each([...PAGES, 'CONTRIBUTING.md'])('%s quotes only commands that parse', async (page) => {
  expect(await mistakesIn(quotedIn(page))).toEqual([])
})

test.each(SKILLS)('%s quotes and allows only commands that parse', async (skill) => {
  expect(await mistakesIn([...quotedIn(skill), ...read(skill).match(/Bash\(.+?\)/g)])).toEqual([])
})

test('every example in the help parses, also those that another test runs', async () => {
  expect(await mistakesIn(EXAMPLES.map(({line}) => line))).toEqual([])
})

test.each([
  'werk plan fly',
  'Bash(werk jobs *)',
  'werk plan run --fast',
  'plan land a b',
  'werk takt check PATH --fast',
  'werk completion ksh',
  'werk plan run --minutes soon',
  'land --candidates ID',
  '--fast',
  'npm run fly',
])('%s is noticed', async (quoted) => {
  expect(await mistakesIn([quoted])).toHaveLength(1)
})
