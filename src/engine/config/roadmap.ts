import * as z from 'zod'
import {typedObject} from '../typed/keys.ts'
import {listOf, name} from './values.ts'

const domain = typedObject({
  investigator: name.optional().describe('The agent that investigates. Defaults to the proposer'),
  investigate: name.optional().describe('What it is to find out'),
  checklist: listOf(name).default([]).describe('Further questions for the reviewer'),
})
export type DomainSettings = z.output<typeof domain>

/** The `roadmap` key. */
export const roadmapSchema = typedObject({
  agent: name.optional().describe('The agent that proposes and recalibrates'),
  reviewer: name.optional().describe('The agent that reviews a proposal'),
  domain: name.optional().describe('The default for --domain'),
  domains: z.record(z.string(), domain).default({}).describe('New domains, or changes to the shipped ones'),
  budgetUsd: z.number().positive().default(25).describe('Most dollars that one werk roadmap run may spend'),
  minutes: z.int().positive().default(120).describe('Most minutes that it may be awake for'),
}).prefault({})
