import {WerkError} from '../../errors.ts'
import {snapshot} from '../../git/snapshot.ts'
import {readLedger} from '../../ledger/ledger.ts'
import {andonCommand} from '../../ledger/line.ts'
import {isFolder} from '../../store/links.ts'
import {count, dollars} from '../../words.ts'
import {readBrief} from '../topology/brief.ts'
import {detectTopology, listedStages, type Topology} from '../topology/topology.ts'
import {TreeFiles} from '../verify/tree-files.ts'
import {asking, type Halt} from './halt.ts'
import type {Session} from './session.ts'

/** Gives the ledger its stages and its log, if it lacks them. A new one arms the hook, so a person has to agree. */
export async function startLedger(session: Session): Promise<Halt | undefined> {
  const {place, pool, writer, request} = session
  const {stages, hasRun} = readLedger(place)
  if (place.settings.gapSource === 'befund-brief') readBrief(place)
  if (stages.length > 0 && !hasRun) writer.create([])
  if (stages.length > 0 && request.stages.length === 0) return undefined

  const files = await TreeFiles.of(pool.store, (await snapshot(pool.store)).tree)
  if (stages.length > 0) {
    const [have, named] = [stages, listedStages(request.stages, files.paths)].map((all) =>
      all.map(({title}) => title).join(', '),
    )
    if (have === named) return undefined
    throw new WerkError(`The ledger has its stages already: ${have}`, {
      code: 'stream-exists',
      hint: `Leave out --stage, or edit the files in ${place.dir}/stages.`,
    })
  }

  const topology = await detectTopology(place, files, request.stages)
  const text = describeStart(session, topology)
  if (!request.mayArm && !isFolder(place.dir)) return asking({kind: 'arm', text, command: armingCommand(session)})
  writer.create(topology.stages)
  session.onProgress(`Started a ledger in ${place.settings.ledgerDir}. The hook now enforces it in every worktree.`)
  session.onProgress(`The stream is ${topology.stages.map(({title}) => title).join(' → ')}`)
  return undefined
}

function describeStart({place, limits}: Session, {stages, notes}: Topology): string {
  const budget = `${dollars(limits.usd)}, ${count(limits.dispatches, 'dispatch')} and ${count(limits.minutes, 'minute')}`
  return [
    'The stream would be these stages. To name others, give each with --stage NAME=PATH.',
    ...stages.map(({order, title, paths}) => `  ${order}. ${title}: ${paths.join(', ')}`),
    ...notes,
    `The first loop creates ${place.settings.ledgerDir}, and that arms werk's hook for every worktree of this repository: while the line is stopped, agents cannot edit.`,
    `The loop runs commands that a model wrote, and lands proven fixes in your working tree. A cycle may spend ${budget}.`,
  ].join('\n')
}

/** The command that was typed, with consent. */
function armingCommand({request: {stages, terms, fix}}: Session): string {
  const {agents = [], referee, candidates, usd, minutes, dispatches, scan} = terms
  const valued = {referee, candidates, 'budget-usd': usd, minutes, dispatches}
  return andonCommand(
    'loop',
    ...stages.flatMap((stage) => ['--stage', stage]),
    ...agents.flatMap((agent) => ['--agent', agent]),
    ...Object.entries(valued).flatMap(([flag, value]) => (value === undefined ? [] : [`--${flag}`, String(value)])),
    ...(scan === false ? ['--no-scan'] : []),
    ...(fix ? [] : ['--no-fix']),
    '--yes',
  )
}
