// The three things that a single agent which writes nothing can be asked for.
import * as z from 'zod'
import {acceptanceFaults} from '../rules/validate.ts'
import {isAdjudication} from '../workflow/cast.ts'
import {acceptanceSchema, type Phase} from '../workflow/workflow.ts'

const acceptance = acceptanceSchema.superRefine((criteria, context) => {
  for (const {message} of acceptanceFaults(criteria)) context.addIssue({code: 'custom', message})
})
const note = z.string().default('')

/** What any of them may answer with, and what a person may write in their place. */
export const counselSchema = z.looseObject({
  acceptance: acceptance.optional(),
  verdict: z.string().optional(),
  established: z.array(z.string()).optional(),
  cannotEstablish: z.array(z.object({id: z.string(), evidence: z.string(), resolves_if: z.string()})).default([]),
  round: z.object({outcome: z.enum(['none', 'advanced', 'closed']), blocking: z.string().nullable()}).optional(),
  note,
})
export type Counsel = z.infer<typeof counselSchema>

export interface CounselRole {
  readonly name: 'contract-author' | 'adjudicator' | 'adviser'
  readonly title: string
  readonly asked: string
  readonly answer: z.ZodType
}

const {established, cannotEstablish, round} = counselSchema.shape

const CONTRACT_AUTHOR: CounselRole = {
  name: 'contract-author',
  title: 'Write the contract',
  asked: `- \`acceptance\`: the criteria that builders will be judged by, in place of those above. Keep the id of each that you
  keep. A \`check\` is a shell command, run at the root, that exits 0 if the criterion is met. Use the project's own
  tools. Where no command can tell, set it to null, and a referee will judge. Leave \`acceptance\` out if the criteria
  above will do.
- \`note\`: what builders should know.`,
  answer: z.object({acceptance: acceptance.optional(), note}),
}

const ADJUDICATOR: CounselRole = {
  name: 'adjudicator',
  title: 'Adjudicate the result',
  asked: `- \`verdict\`: \`land\` if the diff should land as it is, or \`hold\` if a person has to look first. You cannot make a diff
  land that failed a check.
- \`established\`: the ids of the criteria that the evidence shows to be met.
- \`cannotEstablish\`: for each other one its \`id\`, the \`evidence\` that there is, and in \`resolves_if\` what would settle it.
- \`round\`: \`outcome\` is \`closed\` if nothing is left, \`advanced\` if this round got further than the last, and otherwise
  \`none\`. \`blocking\` is the id of the criterion that stands in the way, or null.
- \`note\`: your reason, in two sentences.`,
  answer: z.object({verdict: z.enum(['land', 'hold']), established, cannotEstablish, round, note}),
}

const ADVISER: CounselRole = {
  name: 'adviser',
  title: 'Advise on a change',
  asked: '- `note`: what those who work on this next should know, with paths and lines.',
  answer: z.object({note: z.string()}),
}

export function counselRoleOf(phase: Phase): CounselRole {
  if (isAdjudication(phase)) return ADJUDICATOR
  return phase.id.startsWith('contract') || phase.agentType?.endsWith(':contract-author') ? CONTRACT_AUTHOR : ADVISER
}
