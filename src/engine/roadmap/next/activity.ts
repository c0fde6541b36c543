// What is going on right now. None of it is stored in the tree, so a kill leaves nothing there to clean up.
import {existsSync} from 'node:fs'
import {join} from 'node:path'
import * as z from 'zod'
import type {Repo} from '../../git/repo.ts'
import {isBusy, runDir} from '../../plan/record/runs.ts'
import {readText, writeAtomically} from '../../store/files.ts'
import {isLocked} from '../../store/lock.ts'
import {isRunId, tryJson} from '../../values.ts'
import type {Node} from '../tree/node.ts'
import {lockOf, privatePath} from '../tree/place.ts'
import type {Tree} from '../tree/tree.ts'

const hasWinner = z.object({status: z.enum(['won', 'landed'])})

export interface Activity {
  /** The node that a `roadmap run` is at. */
  readonly working?: string | undefined
  /** The steps whose plan run has a process. */
  readonly building: ReadonlySet<string>
  /** The blocked steps whose plan run a person has since brought to a winner. */
  readonly rescued: ReadonlySet<string>
}

export function activityOf(repo: Repo, tree: Tree): Activity {
  const begun = tree.nodes.filter((node) => hasRun(repo, node))
  const idsOf = (holds: (run: string, node: Node) => boolean): Set<string> =>
    new Set(begun.filter((node) => holds(node.run ?? '', node)).map(({id}) => id))
  const stateOf = (run: string): unknown =>
    tryJson(readText(join(runDir(repo, run), 'state.json'), {maxMegabytes: 256}) ?? '')
  return {
    working: (isLocked(lockOf(repo, 'run')) && readText(privatePath(repo, 'working'))) || undefined,
    building: idsOf((id) => isBusy({repo, id})),
    rescued: idsOf((run, {status}) => status === 'blocked' && hasWinner.safeParse(stateOf(run)).success),
  }
}

/** Runs are not committed, so a tree from another machine can name one that is not here. */
export function hasRun(repo: Repo, {run}: Node): boolean {
  return isRunId(run) && existsSync(join(runDir(repo, run), 'workflow.json'))
}

export function announceWork(repo: Repo, node: Node | undefined): void {
  writeAtomically(privatePath(repo, 'working'), node?.id ?? '')
}

export function isInFlight({id}: Node, {working, building}: Activity): boolean {
  return working === id || building.has(id)
}
