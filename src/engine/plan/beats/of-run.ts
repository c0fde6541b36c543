// The order of a workflow's phases and delegates, as beats.
import * as z from 'zod'
import {fileNameOf} from '../../store/names.ts'
import {MARKER_FOLDER} from '../../takt/beat.ts'
import {listOf} from '../../values.ts'
import {RUNS_FOLDER} from '../record/folder.ts'
import type {Phase, Workflow} from '../workflow/workflow.ts'
import {dispatchesOf, type Fate} from './draft.ts'

/** The arbeitsplan plugin's agents, for a phase that names none. */
const USUAL_AGENTS: Readonly<Record<Phase['kind'], string>> = {
  'fanout-redundant': 'arbeitsplan:candidate-builder',
  'fanout-blind': 'arbeitsplan:candidate-referee',
  'fanout-readonly': 'arbeitsplan:inventory-extractor',
  'single-writer': 'arbeitsplan:synthesizer',
  'referee-fixture': 'arbeitsplan:contract-author',
  script: 'arbeitsplan:script-runner',
}

const word = z.string().trim().min(1)
const delegateSchema = z.object({plugin: word, skill: word.nullish(), beat: word})

/** A marker is spelled out from the project's root, unless the declaration will have the run's id to place it by. */
export function beatsOfRun(workflow: Workflow, {hasRunId}: {readonly hasRunId: boolean}): Fate[] {
  const place = (marker: string): string =>
    hasRunId ? fileNameOf(marker) : `${MARKER_FOLDER}/${workflow.runId}/${fileNameOf(marker)}`
  return [...phaseBeats(workflow, place), ...delegateBeats(workflow, place)]
}

function* phaseBeats({runId, phases}: Workflow, place: (marker: string) => string): Generator<Fate> {
  // A run that has been swept holds nothing back.
  const when = {path: `${RUNS_FOLDER}/${runId}/workflow.json`, equals: {runId}}
  for (const phase of phases) {
    for (const marker of new Set(phase.requires)) {
      const id = `${phase.id}-after-${marker}`
      const agent = agentOf(phase)
      const before = phases.slice(0, phases.findIndex((each) => each.marker === marker) + 1)
      const blocked = before.find((each) => agentOf(each) === agent)
      const reason = `In run ${runId}, phase '${phase.id}' works on what phase '${before.at(-1)?.id}' leaves.`
      if (blocked === undefined) yield {beat: {id, ...dispatchesOf(agent), require: place(marker), reason, when}}
      else yield {omitted: {id, why: `it would also hold back "${blocked.id}", which needs ${agent} earlier`}}
    }
  }
}

function* delegateBeats({runId, delegates}: Workflow, place: (marker: string) => string): Generator<Fate> {
  const when = {path: `${RUNS_FOLDER}/${runId}/state.json`, equals: {status: 'compiled'}}
  for (const {plugin, skill, beat} of listOf(delegates).flatMap((each) => delegateSchema.safeParse(each).data ?? [])) {
    const isForRepository = beat.startsWith(`${MARKER_FOLDER}/`)
    yield {
      beat: {
        id: `delegate-${plugin}-${beat}`,
        ...dispatchesOf('arbeitsplan-run'),
        commands: ['werk plan run'],
        require: isForRepository ? beat : place(beat),
        reason: `Run ${runId} starts only after ${skill ? `${plugin}:${skill}` : plugin} has done its part.`,
        when,
      },
    }
  }
}

function agentOf({agentType, kind}: Phase): string {
  return agentType ?? USUAL_AGENTS[kind]
}
