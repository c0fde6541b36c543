import * as z from 'zod'
import {typedObject} from './typed-file.ts'
import {listOf, name} from './values.ts'

const domain = typedObject({
  investigator: name.optional(),
  investigate: name.optional(),
  checklist: listOf(name).default([]),
})
export type DomainSettings = z.output<typeof domain>

/** The `roadmap` key. */
export const roadmapSchema = typedObject({
  agent: name.optional(),
  reviewer: name.optional(),
  domain: name.optional(),
  domains: z.record(z.string(), domain).default({}),
  budgetUsd: z.number().positive().default(25),
  minutes: z.int().positive().default(120),
}).prefault({})
