// What a builder is told on top of the task, because of where in the workflow it builds.
import {fenced} from '../../agents/brief.ts'
import type {Candidate} from '../../contest/records.ts'
import {fitDiff, LONGEST_DIFF} from '../../contest/referee.ts'
import {stateOfCriterion} from '../../contest/standing.ts'
import {readablePatch} from '../../git/patch.ts'
import {someOf} from '../../words.ts'
import type {Built} from '../record/candidates.ts'
import {startOf} from '../record/record.ts'
import {routeOfRun} from '../record/rounds.ts'
import type {Session} from '../session/session.ts'
import {findingsBefore, section} from './outputs.ts'

const EASILY_FORGOTTEN =
  'You are the only writer of this phase. Before you stop, think of how the change is taken back, of the docs and ' +
  'the contracts that it outdates, of what it leaves unused, and of what a release needs. Say in your answer what you did about each.'

export async function briefingFor(session: Session, candidate: Candidate): Promise<string> {
  const {run} = session
  const {from, mustBeat} = candidate
  const phase = run.workflow.phases.find(({id}) => id === candidate.phase)
  const isAlone = phase?.kind === 'single-writer'
  const rivals = mustBeat ? run.state.candidates.filter((each): each is Built => !!each.build?.files) : []
  const route = isAlone ? routeOfRun(run) : undefined
  const hole = route?.route === 'SYNTHESIZE' && route.runId !== run.id ? route : undefined
  const terms = [
    from &&
      from.tree !== startOf(run).tree &&
      'The folder already holds the best work so far. Build on it: your entry is judged with that work in it.',
    mustBeat &&
      `Take what is good from the entries below. Yours is kept only if it meets every criterion, ${someOf(mustBeat, 20)} above all.`,
    isAlone && !mustBeat && EASILY_FORGOTTEN,
    phase?.outputs && `This phase is to write:\n\n${fenced(phase.outputs.join('\n'))}`,
  ]
  return [
    section(
      'This phase',
      terms.flatMap((each) => each || []),
    ),
    findingsBefore(run, candidate.phase),
    section('The entries so far', await exhibitsOf(session, rivals)),
    section(
      'What the last run got wrong',
      hole
        ? [
            `Each of these missed this criterion:\n\n${fenced(hole.criterion)}`,
            ...hole.diffs.map((diff) => fenced(fitDiff(diff, LONGEST_DIFF / hole.diffs.length), 'diff')),
          ]
        : [],
    ),
  ].join('')
}

/** Each candidate's diff, with what was measured and what its referee said. */
export function exhibitsOf({run, pool, task}: Session, candidates: readonly Built[]): Promise<string[]> {
  return Promise.all(
    candidates.map(async (candidate) => {
      const patch = await readablePatch(pool.store, startOf(run).tree, candidate.build.tree)
      const rows = task.criteria.map((criterion) => {
        const evidence = candidate.review?.perCriterion.find(({id}) => id === criterion.id)?.evidence
        return `${criterion.id}: ${stateOfCriterion(candidate, criterion)}${evidence ? `; the referee: ${evidence}` : ''}`
      })
      return `### ${candidate.id}\n\n${fenced(rows.join('\n'))}\n\n${fenced(fitDiff(patch, LONGEST_DIFF / candidates.length), 'diff')}`
    }),
  )
}
