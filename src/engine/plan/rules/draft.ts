import * as z from 'zod'
import {salvaging} from '../../problems.ts'
import {criterionSchema, phaseSchema, workflowSchema} from '../workflow/workflow.ts'

const {problem, budget, backend} = workflowSchema.shape

/** As much of a workflow as is well-formed. */
export const draftSchema = salvaging(
  workflowSchema.extend({
    problem: salvaging(problem.extend({acceptance: z.array(salvaging(criterionSchema))})),
    budget: salvaging(budget),
    backend: salvaging(backend),
    phases: z.array(salvaging(phaseSchema.extend({script: salvaging(phaseSchema.shape.script.unwrap()).optional()}))),
  }),
)
export type Draft = z.infer<typeof draftSchema>
export type DraftPhase = NonNullable<Draft['phases']>[number]

export function placeOf({phases = []}: Draft, index: number): string {
  const id = phases[index]?.id
  return `phases[${index}]${id === undefined ? '' : ` (${id})`}`
}
