import {relative} from 'node:path'
import {UNKNOWN} from '../engine/globs.ts'
import {placesOf} from '../engine/project/project.ts'
import {wayOut} from '../engine/project/switches.ts'
import {isWithin, resolveLinks, statOf} from '../engine/store/links.ts'
import {decide, explain, markCommand, type Target} from '../engine/takt/decide.ts'
import type {Declaration} from '../engine/takt/declaration.ts'
import {stateOf} from '../engine/takt/state.ts'
import type {Budget} from './budget.ts'
import type {Objection} from './case.ts'
import {werkArguments} from './self-guard.ts'
import {lacksPath, type ToolCall} from './tool-call.ts'
import {namesOf, reaches, type Write} from './write.ts'

/** The part of a call that one project has a say in. */
export interface Share {
  readonly writes: readonly Write[]
  /** The agent works in this project, so its commands and dispatches count too. */
  readonly isHome: boolean
}

/** Refuses what runs ahead of a beat. */
export function guardBeats(
  declaration: Declaration,
  call: ToolCall,
  share: Share,
  budget: Budget,
): Objection | undefined {
  const {project} = declaration
  const targets = [
    ...share.writes.flatMap((write) => pathTargets(write, project.root)),
    ...(share.isHome ? otherTargets(call) : []),
  ]
  const refusal = decide(
    declaration,
    targets,
    (beat) => stateOf(beat, project),
    () => budget.keepTime(),
  )
  return refusal && deny(explain(refusal))
}

/** Refuses a write to a marker that only a passing proof may create. */
export function guardProofs(
  {project, beats}: Declaration,
  writes: readonly Write[],
  budget: Budget,
): Objection | undefined {
  for (const beat of beats) {
    if (beat.proof === undefined || writes.length === 0) continue
    budget.keepTime()
    const places = placesOf(project, beat.marker).flatMap((place) => [place, resolveLinks(place).path])
    const touches = (write: Write, place: string): boolean =>
      reaches(write, place) && (!write.effect.startsWith('remove') || statOf(place) !== undefined)
    if (!writes.some((write) => places.some((place) => touches(write, place)))) continue
    return deny(
      `'${beat.marker}' is the marker of beat '${beat.id}', which only its proof may write. Run "${markCommand(beat)}".`,
    )
  }
  return undefined
}

function pathTargets(write: Write, root: string): Target[] {
  const {path, tool, effect} = write
  if (effect === 'make-folder') return []
  if (path.startsWith(UNKNOWN)) return [{kind: 'path', tool, name: path}]
  const inside = namesOf(write).filter((name) => isWithin(name, root))
  // A file elsewhere is matched as "../…". Not so for a shell, which writes to /dev/null and /tmp all day.
  const names = inside.length > 0 || tool === 'Bash' ? inside : [path]
  return names.map((name) => ({
    kind: 'path',
    tool,
    name: relative(root, name) + (effect === 'remove-folder' ? '/' : ''),
  }))
}

function otherTargets(call: ToolCall): Target[] {
  const {tool, dispatch, commands} = call
  if (dispatch !== undefined) return [{kind: 'dispatch', tool, name: dispatch.name}]
  if (lacksPath(call)) return [{kind: 'path', tool, name: undefined}]
  // Even a beat on every command has to let through the one that meets it.
  return commands
    .filter((words) => werkArguments(words)?.[0] !== 'takt')
    .map((words) => ({kind: 'command', name: words.join(' '), words}))
}

function deny(reason: string): Objection {
  return {kind: 'deny', reason: `takt: ${reason} ${wayOut('takt')}`}
}
