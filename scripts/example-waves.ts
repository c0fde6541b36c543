// `npm run start:waves`: runs the design of a copy of example-waves/.
import {readFileSync, writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {EXIT} from '../src/engine/errors.ts'
import {git} from '../src/engine/git/git.ts'
import {copyExample} from './example-copy.ts'

const DESIGN = 'designs/split-cli.design.json'
const GOAL = 'a dispatcher over the two modules.'
const {project, type} = await copyExample('example-waves', 'tally', 'A command in one file, and a design to split it')
// A design's commits are made in the user's name, and this machine may not know one.
await git(['config', 'user.name', 'werk'], {cwd: project})
await git(['config', 'user.email', 'werk@localhost'], {cwd: project})

console.log(`The example is a copy of example-waves/ in ${project}.
Its agent is a script, not a model, and makes a mistake in the second wave. This script plays the person.`)

await type(['plan', 'compile', '--spec', DESIGN])
await type(['plan', 'approve'])
await type(['plan', 'run', '--agent', 'stand-in'], EXIT.refused)

console.log(`\nThe person adds "Keep --json working." to the goal of w2-cli in ${DESIGN}.`)
const file = join(project, DESIGN)
writeFileSync(file, readFileSync(file, 'utf8').replace(GOAL, `${GOAL} Keep --json working.`))
await type(['plan', 'approve'])
await type(['plan', 'run'])
await type(['plan', 'save'])
