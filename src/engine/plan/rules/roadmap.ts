// A run may serve a node of the roadmap, and may never rewrite it. A wide scope such as `**` is no attempt to: the
// roadmap is protected in every candidate.
import {posix} from 'node:path'
import {expandBraces, MAX_ALTERNATIVES} from '../../globs.ts'
import {at, type Fault, type Problem} from '../../problems.ts'
import {ROADMAP_FOLDER} from '../../project/roadmap-folder.ts'
import {type Draft, placeOf} from './draft.ts'

export const ROADMAP_IS_OFF_LIMITS = 'would write the roadmap, which no run may do'

const WRITING_COMMAND = /\bwerk["']?\s+roadmap[\s:]+(?:accept|update|run|recalibrate)\b/
const WRITING_SHELL = new RegExp(
  String.raw`(?:>|\b(?:tee|rm|mv|truncate|sed +-i)\b[^|;&]{0,500}?)\s*["']?(?:\./)?${ROADMAP_FOLDER}\b`,
)

export function namesRoadmap(glob: string): boolean {
  return expandBraces(glob, MAX_ALTERNATIVES).some((each) =>
    `${posix.normalize(each)}/`.toLowerCase().startsWith(`${ROADMAP_FOLDER}/`),
  )
}

/** Only an early refusal. A command runs in a slot, where the most that it can reach is a copy. */
export function writesRoadmap(command: string): boolean {
  return WRITING_COMMAND.test(command) || WRITING_SHELL.test(command)
}

export function roadmapFaults(globs: readonly string[], commands: readonly (string | null | undefined)[]): Fault[] {
  const texts = [...globs.filter(namesRoadmap), ...commands.filter((command) => writesRoadmap(command ?? ''))]
  return texts.map((text) => ({rule: 'WERK-WRITES-ROADMAP', message: `"${text}" ${ROADMAP_IS_OFF_LIMITS}`}))
}

export function* roadmapProblems(draft: Draft): Generator<Problem> {
  const checks = (draft.problem?.acceptance ?? []).flatMap(({check}) => check)
  yield* at('writeScope', roadmapFaults(draft.writeScope ?? [], []))
  yield* at('problem.acceptance', roadmapFaults([], checks))
  for (const [index, {script, outputs = []}] of (draft.phases ?? []).entries())
    yield* at(placeOf(draft, index), roadmapFaults(outputs, [script?.command]))
}
