// `npm start`: runs the main job on a copy of example/.
import {cpSync, mkdtempSync} from 'node:fs'
import {tmpdir} from 'node:os'
import {join, resolve} from 'node:path'
import {execa} from 'execa'
import {createRepo} from '../src/engine/git/create-repo.ts'
import {shellQuote} from '../src/engine/words.ts'
import {paint} from '../src/ui/text.ts'

const CHANGE = 'add a per-key rate limit to the search endpoint, covered by test/ratelimit.test.js'
const CHECKS = ['node --test test/ratelimit.test.js', 'node --test test/search.test.js']
const BUILDERS = ['right', 'subtly-wrong', 'cannot-run']

const werk = resolve('dist/werk')
const folder = mkdtempSync(join(tmpdir(), 'werk-example-'))
const project = join(folder, 'search-api')
cpSync('example', project, {recursive: true})
await createRepo(project, 'A search endpoint, and a failing test for its rate limit')

async function type(...args: string[]): Promise<void> {
  console.log(`\n${paint('cyan', `$ werk ${args.map(shellQuote).join(' ')}`)}`)
  // Its slots go beside the copy, so that removing one folder removes it all.
  const env = {WERK_CACHE_DIR: join(folder, 'cache')}
  const {exitCode = 1} = await execa(werk, args, {cwd: project, env, stdio: 'inherit', reject: false})
  if (exitCode !== 0) process.exit(exitCode)
}

console.log(`The example is a copy of example/ in ${project}.
Its three builders are scripts, not models: one is right, one is subtly wrong, and one cannot run.
They really edit the code, and werk really measures them.`)

const flags = (name: string, values: readonly string[]): string[] => values.flatMap((value) => [name, value])
await type(
  'plan',
  'compile',
  CHANGE,
  ...flags('--check', CHECKS),
  '--scope',
  'src/**',
  ...flags('--agent', BUILDERS),
  '--referee',
  'none',
)
await type('plan', 'run')
await type('plan', 'land')

console.log(`
To switch to a real agent, install Claude Code, log in, and leave out the flags:

  cd ${shellQuote(project)}
  ${shellQuote(werk)} plan undo
  ${shellQuote(werk)} plan compile ${shellQuote(CHANGE)}
  ${shellQuote(werk)} plan run`)
