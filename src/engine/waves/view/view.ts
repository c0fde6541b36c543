import type {Limits, Spent} from '../../agents/budget.ts'
import {type Outcome, standingOf} from '../../contest/standing.ts'
import {EXIT, type ExitCode, WerkError} from '../../errors.ts'
import type {Repo} from '../../git/repo.ts'
import {graphOf} from '../../graph.ts'
import {isBusy} from '../../plan/record/runs.ts'
import {type ListedRun, listRuns} from '../../plan/view/list.ts'
import {exitOfHalt, type RunView} from '../../plan/view/view.ts'
import {secretMasker, withNamedSecretsMasked} from '../../secrets.ts'
import {type Job, jobOf, type Node} from '../design/design.ts'
import {rulesOf} from '../design/task.ts'
import {newestFirst} from '../record/choose.ts'
import {designIds} from '../record/folder.ts'
import {type DesignRun, fileOf, isApproved, loadDesign, resultOf} from '../record/runs.ts'
import {entryOf, type GateFinding, type Halt} from '../record/state.ts'
import {limitsOf} from '../record/terms.ts'

export type DesignState = 'unapproved' | 'ready' | 'running' | 'interrupted' | 'waiting' | 'red' | 'halted' | 'done'
export type NodeStatus = 'done' | 'skipped' | 'failed' | 'unmeasured' | 'waiting' | 'started' | 'voided' | 'pending'

export interface NodeView {
  readonly id: string
  readonly job: Job
  readonly wave: number | null
  readonly status: NodeStatus
  readonly summary: string
  readonly output?: Record<string, unknown> | undefined
}

export interface DesignView {
  readonly kind: 'design'
  readonly runId: string
  readonly name: string
  readonly statement: string
  readonly sha256: string
  readonly file: string
  readonly approved: boolean
  readonly state: DesignState
  /** `sha` is where werk last left the integration branch, and `targetSha` where it last moved the target to. */
  readonly integration: {branch: string; target: string; sha: string | null; targetSha: string | null} | null
  readonly nodes: readonly NodeView[]
  /** A design has a winner for each row, and none of its own. */
  readonly winner: null
  readonly candidates: readonly {id: string; node: string; outcome: Outcome; reason?: string; commit?: string}[]
  readonly findings: readonly GateFinding[]
  readonly halt: Halt | null
  readonly spent: Spent
  readonly budget: Limits
  readonly next: string | null
}

/** How a run stands now. It takes no lock, so it can be asked while the run is going. */
export function statusOfDesign(repo: Repo, id: string): DesignView {
  const run = loadDesign(repo, id)
  return viewOf(run, run.state.status === 'running' && isBusy(run))
}

/** The plans and the designs, newest first. One run that cannot be read hides no other. */
export async function listAllRuns(repo: Repo): Promise<ListedRun<DesignState | RunView['state']>[]> {
  // The plugin may have left a workflow in the folder of a design.
  const runs = new Map([...(await listRuns(repo)), ...listDesigns(repo)].map((run) => [run.runId, run]))
  return newestFirst(repo, [...runs.values()], ({runId}) => runId)
}

function listDesigns(repo: Repo): ListedRun<DesignState>[] {
  return designIds(repo).map((id) => {
    try {
      const {runId, state, statement, spent, next} = statusOfDesign(repo, id)
      return {runId, state, statement, winner: null, landed: null, spent, next}
    } catch (error) {
      if (error instanceof WerkError) return {runId: id, state: 'unreadable', problem: error.message}
      throw error
    }
  })
}

export function viewOf(run: DesignRun, isRunning: boolean): DesignView {
  const {id, design, sha256, state} = run
  const {integration} = design
  const standing = stateOf(run, isRunning)
  const mask = secretMasker()
  const halt = (standing !== 'unapproved' && state.launched === sha256 && state.halt) || null
  return {
    ...{kind: 'design', runId: id, name: design.name, statement: design.statement ?? design.name, sha256},
    ...{file: fileOf(run), approved: isApproved(run), state: standing, winner: null},
    integration: integration
      ? {branch: integration.branch, target: integration.target, sha: state.tip ?? null, targetSha: state.moved ?? null}
      : null,
    nodes: graphOf(design.nodes).sorted.map((node) => nodeView(run, node, halt, mask)),
    candidates: design.nodes.flatMap((node) => candidatesOf(run, node)),
    findings: halt?.findings ?? [],
    halt,
    spent: state.spent,
    budget: limitsOf(run),
    next: integration ? nextOf(run, standing, halt) : null,
  }
}

export function exitOfDesign({state, halt}: DesignView): ExitCode {
  if (state === 'unapproved') return EXIT.waiting
  return halt === null ? EXIT.done : exitOfHalt(halt)
}

function stateOf(run: DesignRun, isRunning: boolean): DesignState {
  const {state, sha256} = run
  if (isRunning) return 'running'
  if (!isApproved(run)) return 'unapproved'
  if (state.launched !== sha256) return 'ready'
  if (state.halt === undefined) return state.status === 'running' ? 'interrupted' : state.status
  const states: Partial<Record<ExitCode, DesignState>> = {
    [EXIT.refused]: 'red',
    [EXIT.waiting]: 'waiting',
    [EXIT.interrupted]: 'interrupted',
  }
  return (state.halt.kind !== 'budget' && states[exitOfHalt(state.halt)]) || 'halted'
}

function nextOf(run: DesignRun, state: DesignState, halt: Halt | null): string | null {
  if (state === 'done') return null
  if (state === 'running') return `werk plan status ${run.id}`
  if (state === 'unapproved') return `werk plan approve ${run.id}`
  if (halt?.asks) return `werk plan approve ${run.id} --gate ${halt.node}`
  if (halt?.kind !== 'budget') return `werk plan run ${run.id}`
  const {dispatches, usd, minutes} = limitsOf(run)
  const {spent} = run.state
  if (spent.ms >= minutes * 60_000) return `werk plan run ${run.id} --minutes ${2 * minutes}`
  const more = halt.reason.includes('$') ? `--budget-usd ${Math.ceil(2 * usd)}` : `--dispatches ${2 * dispatches}`
  return `werk plan run ${run.id} ${more}`
}

function nodeView(run: DesignRun, node: Node, halt: Halt | null, mask: (text: string) => string): NodeView {
  const {id, wave = null} = node
  const view = {id, job: jobOf(node), wave, summary: ''}
  const result = resultOf(run, id)
  if (halt?.node === id && halt.kind !== 'interrupted') {
    const statuses: Partial<Record<ExitCode, NodeStatus>> = {[EXIT.refused]: 'failed', [EXIT.waiting]: 'waiting'}
    return {...view, status: (halt.kind !== 'budget' && statuses[exitOfHalt(halt)]) || 'unmeasured'}
  }
  if (result !== undefined) {
    const {status, summary, output} = result
    return {...view, status, ...withNamedSecretsMasked({summary, output}, mask)}
  }
  if (entryOf(run.state.results, id) !== undefined) return {...view, status: 'voided', summary: 'the design was edited'}
  const candidates = candidatesOf(run, node)
  if (candidates.length === 0) return {...view, status: 'pending'}
  const status = candidates.every(({outcome}) => outcome === 'rejected') ? 'failed' : 'started'
  return {...view, status, summary: candidates[0]?.reason ?? ''}
}

function candidatesOf({state, keys}: DesignRun, node: Node): DesignView['candidates'] {
  const attempt = entryOf(state.attempts, node.id)
  if (attempt === undefined || attempt.key !== keys.get(node.id)) return []
  return attempt.candidates.map((candidate) => {
    const {outcome, reason} = standingOf(candidate, rulesOf(node, attempt.hasReferee))
    return {id: candidate.id, node: node.id, outcome, reason, commit: candidate.build?.commit}
  })
}
