import {lastLines} from '../../../words.ts'
import type {Run} from '../proof.ts'
import type {Ran, Rig} from '../rig.ts'
import type {Claim} from './ruling.ts'

export interface Reproduction {
  readonly status: Claim['status']
  /** Why the claim is unverifiable. */
  readonly why?: string
  readonly run?: Run
}

/** Runs a command that the verifier wrote. Its answer counts if it read the tree and left it as it was. */
export async function reproduce(rig: Rig, command: string | undefined): Promise<Reproduction> {
  if (!command?.trim()) return {status: 'unverifiable', why: 'the verifier wrote no command'}
  const ran = await rig.run(command, {afresh: true})
  const {run} = ran
  const status = answerOf(ran)
  const unverifiable = (why: string): Reproduction => ({status: 'unverifiable', why, run})
  if (status === undefined) return unverifiable(`its command gave no answer (${ran.ending})`)
  if ((await rig.treeNow()) !== run.tree) return unverifiable('its command changed the code')
  const control = await rig.run(`cd "$TMPDIR" || exit\n${command}`)
  return answerOf(control) === status ? unverifiable('its command says the same in an empty folder') : {status, run}
}

function answerOf({finding, run}: Ran): Claim['status'] | undefined {
  if (finding !== 'passed') return undefined
  const last = lastLines(run.output, 1).trim()
  return last === 'REPRODUCED' ? 'reproduced' : last === 'CONTRADICTED' ? 'contradicted' : undefined
}
