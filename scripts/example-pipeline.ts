// `npm run start:andon`: hardens a copy of example-pipeline/.
import {EXIT} from '../src/engine/errors.ts'
import {copyExample} from './example-copy.ts'

const GAP = 'enrich-score-handoff'
const {project, type} = await copyExample('example-pipeline', 'parcel-pipeline', 'Five stages, and two faulty handoffs')

console.log(`The example is a copy of example-pipeline/ in ${project}.
Two of its four handoffs are faulty. Its agent is a script, not a model, and this script plays the person.`)

await type(['andon', 'preflight'])
await type(['andon', 'loop', '--agent', 'stand-in', '--referee', 'none', '--candidates', '1', '--yes'], EXIT.waiting)
await type(['andon', 'status'])
await type(['andon', 'answer', GAP, '--recommended'])
await type(['andon', 'override', GAP, '--reason', 'both stages are ours'])
await type(['andon', 'loop'])
