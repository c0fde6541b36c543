import {STAGE_WORDS} from '../../engine/contest/records.ts'
import type {Progress} from '../../engine/plan/session/session.ts'
import {oneLine, print, warningLine} from '../text.ts'
import {candidateMark} from './marks.ts'

export interface ProgressView extends Disposable {
  readonly show: (progress: Progress) => void
}

/** A live view on a terminal, and plain lines anywhere else. Both write to stderr. */
export async function openProgress({json}: {readonly json: boolean}): Promise<ProgressView> {
  const {stdout, stderr, env} = process
  const isLive = !json && stdout.isTTY && stderr.isTTY && env.TERM !== 'dumb' && !env.CI
  return isLive ? (await import('./live.tsx')).openLiveView() : plainLines()
}

/** A line when a candidate begins a step, and one when it comes to rest. */
export function plainLines(): ProgressView {
  const say = (line: string): void => print(`${line}\n`, process.stderr)
  // The view that follows the end of a step shows how it went.
  let justEnded: string | undefined

  const show = (progress: Progress): void => {
    if (progress.kind === 'note') say(progress.text)
    else if (progress.kind === 'warning') say(warningLine(progress.text))
    else if (progress.kind === 'activity') {
      if (progress.stage === undefined) justEnded = progress.who
      else if (progress.action === undefined) say(`${progress.who} ${STAGE_WORDS[progress.stage]}`)
    } else {
      const candidate = progress.view.candidates.find(({id}) => id === justEnded)
      justEnded = undefined
      if (candidate === undefined || (candidate.due && !candidate.setback)) return
      const {word} = candidateMark(candidate, progress.view)
      say(oneLine(`${candidate.id} ${word}${candidate.reason ? `: ${candidate.reason}` : ''}`))
    }
  }
  return {show, [Symbol.dispose]: () => {}}
}
