import * as z from 'zod'
import {spentSchema} from '../../agents/budget.ts'
import type {Repo} from '../../git/repo.ts'
import {readNamed} from '../../typed/file.ts'
import {parseJsonAs} from '../../typed/keys.ts'
import {parseTypedYaml} from '../../typed/yaml.ts'
import {readRecord} from '../tree/records.ts'
import {type Proposal, proposalSchema} from './proposal.ts'

const reviewFinding = z.preprocess(
  (value) => (typeof value === 'string' ? {finding: value} : value),
  z.object({finding: z.string().min(1), where: z.string().nullish(), suggestion: z.string().nullish()}),
)
export const reviewSchema = z.object({
  verdict: z.enum(['approve', 'revise']),
  findings: z.array(reviewFinding).default([]),
})
export type Review = z.output<typeof reviewSchema>

export const findingSchema = z.object({finding: z.string().min(1), refs: z.array(z.string().min(1)).min(1)})

const handOffSchema = z.object({
  version: z.literal(1),
  id: z.string(),
  /** A proposal that a person wrote has a `file`, and nothing that an agent would have added. */
  file: z.string().optional(),
  idea: z.string().optional(),
  domain: z.string().optional(),
  cast: z.object({investigator: z.string(), proposer: z.string(), reviewer: z.string()}).optional(),
  findings: z.array(findingSchema).default([]),
  /** The refs that werk could not find, or cannot look for. */
  unverified: z.array(z.object({ref: z.string(), why: z.string()})).default([]),
  rounds: z.array(z.object({proposal: proposalSchema, review: reviewSchema.optional()})).min(1),
  spent: spentSchema.optional(),
})
export type HandOff = z.output<typeof handOffSchema>
export type Round = HandOff['rounds'][number]

export function readHandOff(repo: Repo, typed: string | undefined): HandOff {
  return readRecord(repo, 'proposal', typed, handOffSchema)
}

export function lastRound({rounds}: HandOff): Round {
  return rounds.at(-1) as Round
}

/** A proposal that a person wrote, in YAML or JSON. */
export function readProposalFile(file: string): Proposal {
  const hint = `Nothing was changed. Correct ${file}. Its shape is in docs/roadmap.md.`
  const typed = {name: file, text: readNamed(file, 16), code: 'invalid-config', hint}
  return /\.jsonc?$/i.test(file) ? parseJsonAs(typed, proposalSchema).value : parseTypedYaml(typed, proposalSchema)
}
