import {relative} from 'node:path'
import type {Validation} from '../engine/takt/declaration.ts'
import {DECLARATION} from '../engine/takt/declaration.ts'
import type {Marking} from '../engine/takt/mark.ts'
import type {BeatStatus, TaktStatus} from '../engine/takt/status.ts'
import {count, duration, someOf} from '../engine/words.ts'
import type {Answer} from '../guards/what-if.ts'
import {oneLine, paint, plain, type Tone, table} from './text.ts'

const STATES = {
  blocked: ['red', 'blocked'],
  satisfied: ['green', 'satisfied'],
  'not-in-force': ['dim', 'not in force'],
} as const satisfies Record<BeatStatus['state'], readonly [Tone, string]>

const DECISIONS = {
  allow: ['green', 'allowed'],
  deny: ['red', 'denied'],
  ask: ['yellow', 'asks'],
} as const satisfies Record<Answer['decision'], readonly [Tone, string]>

export function renderValidation({files, beats, problems}: Validation): string {
  const lines = problems.map(
    ({severity, where, message}) =>
      `${near(where)}: ${paint(severity === 'error' ? 'red' : 'yellow', severity)}: ${oneLine(message)}`,
  )
  const errors = problems.filter(({severity}) => severity === 'error').length
  const summary = `${files.map(near).join(', ')}: ${count(beats, 'beat')}`
  if (errors > 0)
    return [
      ...lines,
      `${summary}, ${count(errors, 'error')}. Until that is put right, the hook denies every call.`,
    ].join('\n')
  return [
    ...lines,
    `${summary}, valid${problems.length > 0 ? `, with ${count(problems.length, 'warning')}` : ''}.`,
  ].join('\n')
}

export function renderAnswers({answers}: {readonly answers: readonly Answer[]}): string {
  const rows = answers.map(({decision, target, reason}) => [
    label(DECISIONS[decision]),
    [oneLine(target), ...(reason ? [plain(reason)] : [])].join('\n'),
  ])
  return table(rows, '').join('\n')
}

export function renderTaktStatus({files, pausedUntil, beats}: TaktStatus): string {
  if (files.length === 0)
    return `No beats are declared. To declare some, create ${DECLARATION}; "werk takt check --help" has an example.`
  const blocked = beats.filter(({state}) => state === 'blocked').length
  return [
    `${files.map(near).join(', ')}: ${count(beats.length, 'beat')}, ${blocked} blocked`,
    ...(pausedUntil === null ? [] : [paint('yellow', `The guards are paused until ${pausedUntil}.`)]),
    ...table(beats.map((beat) => [label(STATES[beat.state]), oneLine(beat.id), details(beat)])),
  ].join('\n')
}

export function renderMarking({beat, marker, outcome, reason = '', proofs}: Marking): string {
  const runs = proofs.flatMap(({command, finding, summary, ms, tail, log}) => [
    `${oneLine(command)}: ${oneLine(summary)} (${duration(ms)})`,
    ...(finding === 'passed'
      ? []
      : [plain(tail).replace(/^(?=.)/gm, '  '), `  Full output: ${near(log)}`].filter(Boolean)),
  ])
  const verdict =
    outcome === 'marked'
      ? `${paint('green', 'Marked')} '${oneLine(beat)}': ${near(marker)}`
      : `${paint('red', 'Not marked')} '${oneLine(beat)}'. ${plain(reason)}`
  return [...runs, verdict].join('\n')
}

function details(beat: BeatStatus): string {
  const gates = `Gates ${someOf([...beat.paths, ...beat.skills, ...beat.commands])}`
  const lines = beat.state === 'satisfied' ? [`${gates}; ${beat.marker} exists.`] : [`${gates}.`, beat.cause]
  return [...lines, ...(beat.next === undefined ? [] : [beat.next])].map(oneLine).join('\n')
}

function label([tone, text]: readonly [Tone, string]): string {
  return paint(tone, text)
}

/** A path as the user would type it from here. */
function near(path: string): string {
  return oneLine(relative(process.cwd(), path))
}
