import {interruptionOf} from '../../contest/conclusion.ts'
import {type Recorder, runContest} from '../../contest/contest.ts'
import type {Candidate} from '../../contest/records.ts'
import {standingOf} from '../../contest/standing.ts'
import {Finals} from '../finals/finals.ts'
import {findCandidate} from '../record/candidates.ts'
import {markPhase} from '../record/journal.ts'
import {recordName, recordStep, savePatch} from '../record/record.ts'
import {rulesOf} from '../record/terms.ts'
import type {Ground} from '../session/groundwork.ts'
import type {Session} from '../session/session.ts'
import {viewOf} from '../view/view.ts'
import type {Cast} from '../workflow/cast.ts'
import {briefingFor} from './briefing.ts'

/** Runs the contest among these candidates, and then the finals. */
export async function compete(
  session: Session,
  cast: Cast,
  ground: Ground,
  players: readonly Candidate[],
): Promise<void> {
  const {run, onProgress} = session
  const {start, probe} = ground
  const referee = cast.refereeOf(run.plan.phases.referee)
  const finals = new Finals(session, ground, referee)
  const briefingOf = (candidate: Candidate): Promise<string> => briefingFor(session, candidate)
  const winsRace = run.state.options.race ? (id: string) => finals.gate(id) : undefined
  const advance = async (playing: readonly Candidate[]): Promise<void> => {
    if (playing.every((candidate) => standingOf(candidate, rulesOf(run)).due === undefined)) return
    markPhase(run, 'build', 'opened')
    const contest = {...session, base: start, probe, builderOf: cast.builderOf, briefingOf, referee, winsRace}
    await runContest(contest, playing, recorderOf(session, ground))
  }

  const isFirst = run.state.candidates.every(({build}) => build === undefined)
  if (isFirst && probe.results.every(({status}) => status === 'passed')) {
    onProgress({kind: 'note', text: 'Every check passes on the base already, so they cannot show the change'})
  }
  await advance(players)
  if (interruptionOf(run.state.candidates, rulesOf(run)) !== undefined) return
  // A candidate that failed only by a flaky check still has to see the referee.
  while (await finals.play())
    await advance(run.state.candidates.filter(({measurement}) => measurement?.repeat?.flaky.length))
}

function recorderOf({run, pool, onProgress, save}: Session, {start}: Ground): Recorder {
  return {
    saveTree: async (id, tree, isWhole) => {
      const candidate = findCandidate(run, id)
      const name = isWhole ? recordName(candidate) : `${id}.unfinished-${tree.slice(0, 8)}`
      if (isWhole || tree !== start.tree) await savePatch(run, pool.store, name, tree)
    },
    update: (candidate, finished) => {
      save({
        candidates: run.state.candidates.map((each) => (each.id === candidate.id ? {...each, ...candidate} : each)),
      })
      if (finished !== undefined) recordStep(run, candidate, finished)
      onProgress({kind: 'view', view: viewOf(run, true)})
    },
    activity: (who, stage, action) => {
      if (stage === 'referee') markPhase(run, 'referee', 'opened')
      onProgress({kind: 'activity', who, stage, action})
    },
  }
}
