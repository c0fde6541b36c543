import * as z from 'zod'
import {mutantSchema} from '../mutation/mutant.ts'

const tests = z.array(z.string())

/** How the tests of a change were shown able to fail, before the change was made. */
export const proofSchema = z.discriminatedUnion('how', [
  /** They fail without the change. */
  z.object({how: z.literal('red'), tests, command: z.string(), output: z.string()}),
  /** They pass, and catch a mutant that the earlier tests let through. */
  z.object({how: z.literal('mutant'), tests, mutant: mutantSchema, output: z.string()}),
  /** They pass, and the earlier tests catch every mutant of that source already. */
  z.object({how: z.literal('covered'), tests, sources: z.array(z.string()), caught: z.number()}),
])
export type Proof = z.infer<typeof proofSchema>
