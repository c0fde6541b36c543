import {type GlobOptions, globMatcher, mayMatch, ruledOutFor, UNKNOWN} from '../globs.ts'
import {isWithin} from '../store/links.ts'
import {clip, hintQuote} from '../words.ts'
import {type Beat, DISPATCH_TOOLS, EDIT_TOOLS, isOneOf, MARKER_FOLDER, type Tool} from './beat.ts'
import {commandMatches, ruledOutForProgram} from './command-pattern.ts'
import type {BeatState} from './state.ts'

/** One thing that a call does. A path is relative to the project. `name` is undefined if the call gave none. */
export type Target =
  | {readonly kind: 'path' | 'dispatch'; readonly tool: Tool; readonly name: string | undefined}
  | {readonly kind: 'command'; readonly name: string; readonly words: readonly string[]}

export interface Refusal {
  readonly beat: Beat
  readonly target: Target
  readonly state: BeatState
}

export interface Rules extends GlobOptions {
  readonly beats: readonly Beat[]
}

/**
 * The first beat that one of the targets runs ahead of. `stateOf` is asked only about beats that may matter.
 * `keepTime` is called before each, and may throw.
 */
export function decide(
  rules: Rules,
  targets: readonly Target[],
  stateOf: (beat: Beat) => BeatState,
  keepTime?: () => void,
): Refusal | undefined {
  const sieves = targets.map((target) => sieveFor(target, rules))
  for (const beat of rules.beats) {
    keepTime?.()
    if (beat.when === undefined && sieves.every((isClear) => isClear(beat))) continue
    const covered = targets.filter((target) => covers(beat, target))
    if (covered.length === 0) continue
    const hit = covered.find(gateOf(beat, rules))
    if (hit === undefined && beat.when === undefined) continue

    const state = stateOf(beat)
    if (state.state === 'not-in-force') continue
    // An undecided beat holds back all that its tools do, except the repair of its file.
    const isUndecided = state.state === 'blocked' && state.isUndecided
    const target = isUndecided ? covered.find(({kind, name}) => kind !== 'path' || name !== beat.when?.path) : hit
    if (target !== undefined && (state.state === 'blocked' || target.name === undefined)) return {beat, target, state}
  }
  return undefined
}

/** What was refused and why, then how to go on. An agent acts on this text. */
export function explain({beat, target, state}: Refusal): string {
  const cause =
    // werk-equivalent(condition): only a call without a name is refused by a beat that is met, and it gets no cause
    state.state === 'blocked' ? ` ${state.cause} ${state.isUndecided ? 'Repair that file.' : howToMeet(beat)}` : ''
  if (target.name === undefined) {
    const missing = target.kind === 'path' ? 'file path' : 'skill or subagent_type'
    return `this call names no ${missing}, so it cannot be checked against beat '${beat.id}'. Name one.`
  }
  const name = `'${clip(target.name.replaceAll(UNKNOWN, '…'), 200)}'`
  const subject = target.name.includes(UNKNOWN) ? `${name} is not spelled out, and may run` : `${name} runs`
  return `${subject} ahead of beat '${beat.id}'. ${clip(beat.reason, 1000).replace(/(?<![.!?…])$/, '.')}${cause}`
}

export function howToMeet(beat: Beat): string {
  // A marker elsewhere is a piece of work, such as a design, and an empty stand-in would defeat the beat.
  if (beat.proof === undefined && !isWithin(beat.marker, MARKER_FOLDER)) return 'Do the step that creates it first.'
  const step = beat.proof === undefined ? 'Do that step first' : `Make "${clip(beat.proof, 200)}" pass`
  return `${step}, then run "${markCommand(beat)}".`
}

export function markCommand({id}: Beat): string {
  return `werk takt mark ${id.startsWith('-') ? '-- ' : ''}${hintQuote(id)}`
}

/** Tells at little cost most of the beats that do not gate a target. Of hundreds, hardly any does. */
function sieveFor(target: Target, options: GlobOptions): (beat: Beat) => boolean {
  if (target.kind === 'command') {
    const isRuledOut = ruledOutForProgram(target.words[0] ?? '')
    return ({commands}) => commands.every(isRuledOut)
  }
  if (target.kind === 'dispatch' || target.name === undefined) return () => false
  const isRuledOut = ruledOutFor(target.name, options)
  return ({paths}) => paths.every(isRuledOut)
}

function covers(beat: Beat, target: Target): boolean {
  if (target.kind === 'command') return beat.commands.length > 0
  const {kind, tool} = target
  if (kind === 'dispatch') return beat.skills.length > 0 && isOneOf(DISPATCH_TOOLS, tool) && beat.tools.includes(tool)
  // A beat on any edit tool would mean little if a shell or a notebook edit could go around it.
  const standsIn = (tool === 'Bash' || tool === 'NotebookEdit') && beat.tools.some((each) => isOneOf(EDIT_TOOLS, each))
  return beat.paths.length > 0 && (standsIn || beat.tools.includes(tool))
}

function gateOf(beat: Beat, {beats, ...options}: Rules): (target: Target) => boolean {
  const matchesPath = globMatcher(beat.paths, options)
  const gatesPath = (path: string): boolean => {
    if (path.includes(UNKNOWN)) return mayMatch(beat.paths, path, options)
    if (!matchesPath(path) || isWithin(path, beat.marker)) return false
    // A wide glob such as "*" must not lock the markers of other beats away. One that names them means it.
    const isMarker = isWithin(path, MARKER_FOLDER) && beats.some(({marker}) => isWithin(path, marker))
    return (
      !isMarker ||
      globMatcher(
        beat.paths.filter((glob) => glob.startsWith(MARKER_FOLDER)),
        options,
      )(path)
    )
  }
  return (target) => {
    if (target.name === undefined) return true
    if (target.kind === 'command') return beat.commands.some((pattern) => commandMatches(pattern, target.words))
    return target.kind === 'path' ? gatesPath(target.name) : globMatcher(beat.skills)(target.name)
  }
}
