// What the phases that build nothing have found. Each leaves phases/ID.json, which later phases are shown.
import {join} from 'node:path'
import {fenced} from '../../agents/brief.ts'
import type {Revision} from '../../git/trees.ts'
import {maskSecrets} from '../../secrets.ts'
import {readText, writeAtomically} from '../../store/files.ts'
import {recordJson} from '../../store/python-json.ts'
import {clip} from '../../words.ts'
import {leaderOf} from '../record/candidates.ts'
import {markPhase} from '../record/journal.ts'
import {phaseFileName, startOf} from '../record/record.ts'
import type {Run} from '../record/runs.ts'
import type {Outcome} from '../record/state.ts'
import type {Session} from '../session/session.ts'
import {viewOf} from '../view/view.ts'
import type {Phase} from '../workflow/workflow.ts'

const LONGEST_FINDINGS = 60_000

export function outputFile(dir: string, {id}: Pick<Phase, 'id'>): string {
  return join(dir, 'phases', `${phaseFileName(id)}.json`)
}

/** The work so far: what a phase that builds nothing looks at. */
export function workSoFar(run: Run): Revision {
  return leaderOf(run)?.build ?? run.state.candidates[0]?.from ?? startOf(run)
}

export function announce({run, onProgress}: Session, phase: Phase, doing: string): void {
  markPhase(run, phase, 'opened')
  onProgress({kind: 'note', text: `Phase ${phase.id}: ${doing}`})
  onProgress({kind: 'view', view: viewOf(run, true)})
}

export function closeWith({run, save}: Session, phase: Phase, output: unknown, outcome: Outcome): void {
  writeAtomically(outputFile(run.dir, phase), maskSecrets(recordJson(output)))
  save({outcomes: {...run.state.outcomes, [phase.id]: outcome}})
  markPhase(run, phase, 'closed')
}

/** The outputs of the phases before this one, as a part of a brief. */
export function findingsBefore({dir, workflow, state}: Run, id: string | undefined): string {
  const earlier = workflow.phases.slice(
    0,
    workflow.phases.findIndex((phase) => phase.id === id),
  )
  const found = earlier.filter((phase) => state.outcomes[phase.id] !== undefined)
  const outputs = found.map((phase) => {
    const compact = (readText(outputFile(dir, phase)) ?? '').replace(/\n\s*/g, ' ')
    return fenced(clip(`${phase.id}: ${compact}`, LONGEST_FINDINGS / found.length))
  })
  return section('What earlier phases found', outputs)
}

export function section(title: string, parts: readonly string[]): string {
  return parts.length === 0 ? '' : `\n## ${title}\n\n${parts.join('\n\n')}\n`
}
