// The manual as data: its pages, and what each shows.
import {readdirSync, readFileSync} from 'node:fs'
import {join} from 'node:path'
import {marked} from 'marked'
import manifest from '../../oclif.manifest.json'
import {PROJECT} from '../support/sandbox.ts'

const namesIn = (folder) => readdirSync(join(PROJECT, folder))

export const read = (path) => readFileSync(join(PROJECT, path), 'utf8')

/** It is generated from the help, so its blocks are the commands' examples. */
export const REFERENCE = 'docs/commands.md'
export const PAGES = ['README.md', ...namesIn('docs').flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : []))]
export const SKILLS = namesIn('plugin/skills').map((name) => `plugin/skills/${name}/SKILL.md`)

export const EXAMPLES = Object.values(manifest.commands).flatMap(({id, examples = []}) =>
  examples.map((line) => ({command: id.replaceAll(':', ' '), line})),
)

const lexed = new Map()

export function tokensOf(page, type) {
  if (!lexed.has(page)) {
    lexed.set(page, [])
    marked.walkTokens(marked.lexer(read(page)), (token) => void lexed.get(page).push(token))
  }
  return lexed.get(page).filter((token) => token.type === type)
}

/**
 * What a page's blocks show, in order: `{line, exit, output?}` for a command, `{output}` for what an earlier command
 * printed, and `{file, text}` for a file. A block in any other form throws, so that none goes untested.
 */
export function stepsOf(page) {
  return tokensOf(page, 'code').flatMap(({lang = '', text}) => stepsOfBlock(lang, text))
}

export function stepsOfBlock(info, text) {
  if (info === 'sh') return text.split('\n').filter(Boolean).map(commandOf)
  if (info === 'text') return [{output: text}]
  if (info === 'console' && text.startsWith('$ ')) {
    const entries = text.split(/^\$ /m).slice(1)
    return entries
      .map((entry) => entry.split('\n'))
      .map(([line, ...rest]) => ({...commandOf(line), output: rest.join('\n')}))
  }
  const file = /^\w+ title="(.+)"$/.exec(info)?.[1]
  if (file === undefined) throw new Error(`A block is sh, console, text, or a file with title="PATH":\n${text}`)
  return [{file, text: `${text}\n`}]
}

/** A command must exit 0, unless its comment says "exits N". */
function commandOf(typed) {
  const [line, comment = ''] = typed.split(/ +# /)
  return {line, exit: Number(/\bexits (\d+)/.exec(comment)?.[1] ?? 0)}
}
