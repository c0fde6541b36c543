// `npm start`: runs the main job on a copy of example/.
import {shellQuote} from '../src/engine/words.ts'
import {paint} from '../src/ui/text.ts'
import {CHANGE, COMPILE, copyExample, WERK} from './example-copy.ts'

const {project, run} = await copyExample()

async function type(...args: string[]): Promise<void> {
  console.log(`\n${paint('cyan', `$ werk ${args.map(shellQuote).join(' ')}`)}`)
  const {exitCode = 1} = await run({stdio: 'inherit', reject: false})(WERK, args)
  if (exitCode !== 0) process.exit(exitCode)
}

console.log(`The example is a copy of example/ in ${project}.
Its three builders are scripts, not models: one is right, one is subtly wrong, and one cannot run.
They really edit the code, and werk really measures them.`)

await type(...COMPILE)
await type('plan', 'run')
await type('plan', 'land')
await type('plan', 'report')

console.log(`
To switch to a real agent, install Claude Code, log in, and leave out the flags:

  cd ${shellQuote(project)}
  ${shellQuote(WERK)} plan undo
  ${shellQuote(WERK)} plan compile ${shellQuote(CHANGE)}
  ${shellQuote(WERK)} plan run`)
