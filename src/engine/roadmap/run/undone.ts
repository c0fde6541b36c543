import type {Run} from '../../plan/record/runs.ts'
import {block, openAbove, startAfresh} from '../tree/edits.ts'
import {type Node, termsOf} from '../tree/node.ts'
import {readTreeIfAny} from '../tree/read.ts'
import type {Tree} from '../tree/tree.ts'
import {writeTree} from '../tree/write.ts'

/** Opens the step that a run's landing had closed. It waits, or else the next `roadmap run` would land the same again. */
export async function reopenUndone(run: Run, redo: string): Promise<void> {
  if (run.workflow.werk?.node === undefined || stepOf(readTreeIfAny(run.repo), run) === undefined) return
  await writeTree(run.repo, {by: 'person', action: 'undo'}, (tree) => {
    const step = stepOf(tree, run)
    if (step === undefined) return
    startAfresh(step)
    openAbove(tree, step)
    // It keeps its run, so that it closes again once that has landed again.
    Object.assign(step, {run: run.id, runTerms: termsOf(step)})
    block(step, {kind: 'needs-person', reason: `run ${run.id} was undone`, next: redo})
  })
}

function stepOf(tree: Tree, {id, workflow}: Run): Node | undefined {
  const step = tree.find(workflow.werk?.node)
  if (step === undefined || tree.lineOf(step).some(({status}) => status === 'dropped')) return undefined
  const hasLanded = step.status === 'done' || step.stop?.kind === 'judge'
  return hasLanded && step.links.findLast(({kind}) => kind === 'run')?.ref === id ? step : undefined
}
