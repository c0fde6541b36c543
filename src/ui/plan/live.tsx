import {Box, render, Text} from 'ink'
import type {ReactElement} from 'react'
import type {Stage} from '../../engine/contest/records.ts'
import {STAGE_WORDS} from '../../engine/contest/records.ts'
import type {Progress} from '../../engine/plan/session/session.ts'
import type {CandidateView, RunView} from '../../engine/plan/view/view.ts'
import {duration} from '../../engine/words.ts'
import {absent, type Mark} from '../marks.ts'
import {oneLine, paint, print, printable, warningLine} from '../text.ts'
import {candidateMark, costOf} from './marks.ts'
import {renderSpending} from './run.ts'

const FRAME_MS = 100
const SPINNER = [...'⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏']

interface Activity {
  readonly stage: Stage
  readonly since: number
  readonly action: string
}

interface Scene {
  view: RunView | undefined
  viewedAt: number
  note: string
  readonly activities: Map<string, Activity>
}

/** Draws a row for each candidate until it is disposed of, and then clears itself to make room for the result. */
export function openLiveView(): {readonly show: (progress: Progress) => void} & Disposable {
  const scene: Scene = {view: undefined, viewedAt: 0, note: '', activities: new Map()}
  // Ctrl-C stays a signal, which the command handles.
  const ink = render(<Board scene={scene} />, {stdout: process.stderr, exitOnCtrlC: false, patchConsole: false})
  const timer = setInterval(() => ink.rerender(<Board scene={scene} />), FRAME_MS)
  const close = (): void => {
    clearInterval(timer)
    ink.rerender(null)
    ink.unmount()
  }
  return {show: (progress) => update(scene, progress), [Symbol.dispose]: close}
}

function update(scene: Scene, progress: Progress): void {
  if (progress.kind === 'note') scene.note = progress.text
  // A warning comes before anything is drawn, and stays on the screen.
  else if (progress.kind === 'warning') print(`${warningLine(progress.text)}\n`, process.stderr)
  else if (progress.kind === 'view') Object.assign(scene, {view: progress.view, viewedAt: performance.now()})
  else if (progress.stage === undefined) scene.activities.delete(progress.who)
  else {
    const {who, stage, action = ''} = progress
    if (scene.view?.candidates.some(({id}) => id === who)) scene.note = ''
    scene.activities.set(who, {stage, action, since: scene.activities.get(who)?.since ?? performance.now()})
  }
}

function Board({scene: {view, viewedAt, note, activities}}: {readonly scene: Scene}): ReactElement | null {
  if (view === undefined) return null
  const others = [...activities].filter(([who]) => !view.candidates.some(({id}) => id === who))
  const angleWidth = Math.min(
    Math.max(...view.candidates.map(({angle}) => angle.length)),
    Math.floor(process.stderr.columns / 4),
  )
  return (
    <Box flexDirection="column">
      <Line text={`${paint('bold', `Run ${view.runId}`)} ${oneLine(view.statement)}`} />
      <Box flexDirection="column" marginY={1} marginLeft={2}>
        {view.candidates.map((candidate) => (
          <Row key={candidate.id} {...{candidate, view, angleWidth}} activity={activities.get(candidate.id)} />
        ))}
      </Box>
      {note !== '' && (
        <Line text={`${spinner()} ${oneLine([note, ...others.map(([, {action}]) => action)].join(': '))}`} />
      )}
      <Line text={paint('dim', renderSpending(view, view.spent.ms + performance.now() - viewedAt))} />
    </Box>
  )
}

interface RowProps {
  readonly candidate: CandidateView
  readonly view: RunView
  readonly activity: Activity | undefined
  readonly angleWidth: number
}

function Row({candidate, view, activity, angleWidth}: RowProps): ReactElement {
  const isQueued = activity === undefined && candidate.due !== undefined && candidate.setback === undefined
  const resting = isQueued ? absent('waiting') : candidateMark(candidate, view)
  const mark: Mark = activity ? {glyph: spinner(), word: STAGE_WORDS[activity.stage], tone: 'cyan'} : resting
  const elapsedMs = candidate.ms + (activity ? performance.now() - activity.since : 0)
  const last = activity?.action ?? (isQueued ? '' : (candidate.reason ?? ''))
  return (
    <Box columnGap={2}>
      <Cell width={3} text={candidate.id} />
      <Cell width={angleWidth} text={oneLine(candidate.angle)} />
      <Cell width={12} text={paint(mark.tone, `${mark.glyph} ${mark.word}`)} />
      <Cell width={6} text={duration(elapsedMs)} />
      <Cell width={7} text={costOf(candidate, view.spent)} />
      <Line text={paint('dim', oneLine(last))} />
    </Box>
  )
}

function Cell({width, text}: {readonly width: number; readonly text: string}): ReactElement {
  return (
    <Box width={width} flexShrink={0}>
      <Line text={text} />
    </Box>
  )
}

function Line({text}: {readonly text: string}): ReactElement {
  return <Text wrap="truncate">{printable(text)}</Text>
}

function spinner(): string {
  return SPINNER[Math.floor(performance.now() / FRAME_MS) % SPINNER.length] ?? ''
}
