import type * as z from 'zod'
import {contractSchema} from '../andon/contract/contract.ts'
import {toEditorSchema} from '../config/json-schema.ts'
import {settingsSchema} from '../config/settings.ts'
import {fileSchema as matrixSchema} from '../matrix/file.ts'
import {workflowSchema} from '../plan/workflow/workflow.ts'
import {proposalSchema} from '../roadmap/plans/proposal.ts'
import {designSchema} from '../waves/design/design.ts'

/** The files that people type, each with the schema that werk reads it by. */
export const TYPED_FILES = {
  werk: {title: 'werk.yaml', schema: settingsSchema},
  workflow: {title: 'workflow.json', schema: workflowSchema},
  design: {title: 'design.json', schema: designSchema},
  matrix: {title: 'A matrix file', schema: matrixSchema},
  contract: {title: "A wire's contract", schema: contractSchema},
  proposal: {title: 'A proposal for the roadmap', schema: proposalSchema},
} as const satisfies Record<string, {title: string; schema: z.ZodType}>

export type TypedFile = keyof typeof TYPED_FILES
export const TYPED_FILE_NAMES = Object.keys(TYPED_FILES) as TypedFile[]

export function jsonSchemaFor(name: TypedFile): object {
  const {title, schema} = TYPED_FILES[name]
  const {$schema, ...rest} = toEditorSchema(schema)
  return {$schema, title, ...rest}
}
