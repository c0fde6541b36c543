// The sample files in the help and in the skills, read by the command that they are for.
import {expect, test} from 'vitest'
import {createRepo} from '../support/sandbox.ts'
import {REFERENCE, SKILLS, tokensOf} from './pages.ts'

const READERS = [
  {key: '"cases"', file: 'matrix.json', args: ['plan', 'matrix', 'matrix.json', '--dry-run']},
  {key: '"beats"', file: '.claude/takt.local.md', args: ['takt', 'check']},
]
const SAMPLES = [REFERENCE, ...SKILLS].flatMap((page) =>
  tokensOf(page, 'code').flatMap(({lang, text}) => (page === REFERENCE && lang === 'sh' ? [] : {page, text})),
)

test.each(SAMPLES)('werk reads the sample in $page', async ({text}) => {
  const reader = READERS.find(({key}) => text.includes(key))
  expect(reader, `no command reads:\n${text}`).toBeDefined()
  const repo = createRepo({[reader.file]: text, 'plugins/greeter/.claude-plugin/plugin.json': '{"name": "greeter"}'})
  expect(await repo.json(reader.args)).toMatchObject({exit: 0})
})
