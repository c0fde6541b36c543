// `npm start`: runs the main job on a copy of example/.
import {shellQuote} from '../src/engine/words.ts'
import {copyExample, WERK} from './example-copy.ts'

const CHANGE = 'add a per-key rate limit to the search endpoint, covered by test/ratelimit.test.js'
const CHECKS = ['node --test test/ratelimit.test.js', 'node --test test/search.test.js']
const BUILDERS = ['right', 'subtly-wrong', 'cannot-run']

const {project, type} = await copyExample(
  'example',
  'search-api',
  'A search endpoint, and a failing test for its rate limit',
)

console.log(`The example is a copy of example/ in ${project}.
Its three builders are scripts, not models: one is right, one is subtly wrong, and one cannot run.
They really edit the code, and werk really measures them.`)

const flags = (name: string, values: readonly string[]): string[] => values.flatMap((value) => [name, value])
await type([
  'plan',
  'compile',
  CHANGE,
  ...flags('--check', CHECKS),
  '--scope',
  'src/**',
  ...flags('--agent', BUILDERS),
  '--referee',
  'none',
])
await type(['plan', 'run'])
await type(['plan', 'report'])
await type(['plan', 'land'])

console.log(`
To switch to a real agent, install Claude Code, log in, and leave out the flags:

  cd ${shellQuote(project)}
  ${shellQuote(WERK)} plan undo
  ${shellQuote(WERK)} plan compile ${shellQuote(CHANGE)}
  ${shellQuote(WERK)} plan run`)
