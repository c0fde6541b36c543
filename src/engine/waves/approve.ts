import {EXIT, WerkError} from '../errors.ts'
import {filesIn} from '../git/files.ts'
import {commandsIn} from './design/design.ts'
import {type DesignRun, fileOf, invalid, isApproved, requireWaves, resultOf, saveState} from './record/runs.ts'
import {validateDesign} from './rules/validate.ts'

export interface Approval {
  readonly runId: string
  readonly sha256: string
  /** The node that was approved, or null for the design itself. */
  readonly node: string | null
  readonly what: string
  /** The nodes that were finished, and have to run again after an edit. */
  readonly voided: readonly string[]
  /** The commands that an edit or a pull has brought since the design was last shown. */
  readonly newCommands: readonly string[]
  readonly next: string
}

export interface Consent {
  readonly node?: string | undefined
  /** The start of the hash of the design that the person has read. */
  readonly sha256?: string | undefined
}

/** Approves the design as it is now. Once that is approved, approves what its run is waiting for. */
export async function approveDesign(run: DesignRun, consent: Consent): Promise<Approval> {
  requireWaves(run)
  const {id, sha256, design, state} = run
  const expected = consent.sha256?.replace(/^sha256:/, '').toLowerCase()
  if (expected !== undefined && (expected === '' || !sha256.startsWith(expected))) {
    throw new WerkError(`The design is now sha256:${sha256}, and not the one that you name`, {
      code: 'design-changed',
      hint: 'Read it again with "werk plan compile --spec FILE", then approve that.',
      exit: EXIT.refused,
    })
  }
  const voided = Object.keys(state.results).filter((node) => resultOf(run, node) === undefined)
  const approval = {runId: id, sha256, voided, next: `werk plan run ${id}`}
  const waiting = isApproved(run) && state.launched === sha256 && state.halt?.asks ? state.halt : undefined
  const nodeId = consent.node ?? waiting?.node
  if (nodeId === undefined) {
    // An edit may not have been compiled, and some rules need the checkout.
    const validation = validateDesign(run.typed, await filesIn(run.repo))
    if ('problems' in validation) throw invalid(fileOf(run), validation.problems)
    const shown = commandsIn(design)
    const newCommands = [...new Set(shown).difference(new Set(state.shown))]
    const problem = run.problem && {first: state.problem?.first ?? run.problem, approved: run.problem}
    // Where the run stopped says nothing about another problem.
    const launched = state.problem === undefined || state.problem.approved === run.problem ? state.launched : undefined
    saveState(run, {approved: sha256, shown, launched, problem: problem || undefined})
    return {...approval, node: null, what: design.name, newCommands}
  }

  const node = design.nodes.find((each) => each.id === nodeId)
  const asked = node?.kind === 'human-gate' ? run.keys.get(nodeId) : waiting?.node === nodeId && waiting.asks
  if (node === undefined || !asked) {
    const gates = design.nodes.filter(({kind}) => kind === 'human-gate').map((gate) => gate.id)
    throw new WerkError(`"${nodeId}" is no human gate, and the run is not waiting for it`, {
      code: 'unknown-gate',
      hint: gates.length > 0 ? `The human gates are: ${gates.join(', ')}` : 'To approve the design, leave out --gate.',
    })
  }
  const goesOn = waiting?.node === nodeId && ({status: 'ready', halt: undefined} as const)
  saveState(run, {consents: {...state.consents, [nodeId]: asked}, ...goesOn})
  const next = isApproved(run) ? approval.next : `werk plan approve ${id}`
  return {...approval, node: nodeId, what: node.goal, newCommands: [], next}
}
