// A design as far as it can be read, so that one pass reports all that is wrong with it.
import * as z from 'zod'
import {salvaging} from '../../problems.ts'
import {designSchema, nodeSchema, scriptSchema, stepSchema} from '../design/design.ts'

const steps = z.array(salvaging(stepSchema))
const draftNodeSchema = salvaging(
  nodeSchema.extend({script: salvaging(scriptSchema), setup: steps, acceptance: steps, steps}),
)
export const draftSchema = salvaging(
  designSchema.extend({
    nodes: z.array(draftNodeSchema),
    gates: z.array(salvaging(stepSchema.extend({id: z.string()}))),
  }),
)

/** A key that was typed but is malformed is there, and undefined. The schema has reported it. */
export type Draft = z.infer<typeof draftSchema>
export type DraftNode = z.infer<typeof draftNodeSchema>
export type LinkedNode = DraftNode & {readonly id: string; readonly depends_on: readonly string[]}

export function placeOf({id}: DraftNode, index?: number): string {
  return id === undefined ? `nodes[${index}]` : `node "${id}"`
}
