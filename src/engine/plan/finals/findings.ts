import type {Candidate} from '../../contest/records.ts'
import type {Built} from '../record/candidates.ts'
import type {Session} from '../session/session.ts'
import {viewOf} from '../view/view.ts'

/** Shows a candidate as busy while more is found out about it, and stores that. */
export async function findOut(
  session: Session,
  candidate: Built,
  work: () => Promise<Partial<Candidate>>,
): Promise<void> {
  session.onProgress({kind: 'activity', who: candidate.id, stage: 'measure', action: ''})
  try {
    noteFinding(session, candidate, await work())
  } finally {
    session.onProgress({kind: 'activity', who: candidate.id, stage: undefined})
  }
}

/** What is found out about a tree holds for every candidate that has it. */
export function noteFinding({run, save, onProgress}: Session, {build}: Built, found: Partial<Candidate>): void {
  save({candidates: run.state.candidates.map((each) => (each.build?.tree === build.tree ? {...each, ...found} : each))})
  onProgress({kind: 'view', view: viewOf(run, true)})
}
