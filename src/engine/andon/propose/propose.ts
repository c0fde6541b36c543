import {join} from 'node:path'
import * as z from 'zod'
import {quoted} from '../../agents/brief.ts'
import type {Role, Setback} from '../../agents/role.ts'
import {globProblem} from '../../globs.ts'
import type {Gap} from '../../ledger/docs.ts'
import type {LedgerPlace} from '../../ledger/place.ts'
import {RADII, type Radius, STRATEGIES} from '../../ledger/terms.ts'
import {readText} from '../../store/files.ts'
import {clip} from '../../words.ts'
import {failuresOf, fixOf, type Question, questionsOf} from '../record/proposal.ts'
import {describeContract, requestFor, type Site, type Survey, wireToProve} from '../site.ts'
import {ask} from '../verify/panel/ask.ts'
import template from './proposer.md' with {type: 'text'}
import {reachOfPaths, widest} from './radius.ts'

const LONGEST_QUOTE = 12_000
const MOST_USD = 2

const prose = z.string().trim().min(1).max(8000)
const path = prose.refine(
  (typed) => globProblem(typed) === undefined && !typed.startsWith('/'),
  'is no path from the root',
)

const draftSchema = z.object({
  fix_description: prose,
  files_touched: z.array(path).max(100),
  blast_radius: z.enum(RADII),
  checks: z.array(prose).max(3).default([]),
  verify_strategy: z.enum(STRATEGIES),
  verify_strategy_rationale: z.string().default(''),
  questions: z
    .array(z.object({question: prose, recommended: prose}))
    .max(5)
    .default([]),
  unnecessary: z.string().nullish(),
})
type Draft = z.infer<typeof draftSchema>

// The roadmap has a role of this name too. Command agents rely on both names, and tell them apart by WERK_RUN.
const FIX_PROPOSER: Role<Draft> = {name: 'proposer', access: 'read', answer: draftSchema}

/** As a gap stores it. */
export type Proposal = Omit<Draft, 'questions' | 'unnecessary'> & {
  readonly version: 1
  readonly questions: readonly Question[]
  /** Why the radius is wider than the proposer said. */
  readonly raised_because: string | undefined
  readonly failures: readonly string[]
}

export type Proposed = {readonly proposal: Proposal} | {readonly unnecessary: string} | {readonly setback: Setback}

/** Has a read-only agent draft a fix. It writes nothing. */
export async function proposeFix(site: Site, seen: Survey, gap: Gap): Promise<Proposed> {
  const request = requestFor(site, seen, wireToProve(seen.ledger, gap))
  const answered = questionsOf(gap).filter(({answer}) => answer !== undefined)
  const asked = await ask(request, {
    role: FIX_PROPOSER,
    template,
    values: {
      gap: quoted(describeGap(gap)),
      contract: quoted(describeContract(request.contract)),
      houseRules: quotedOrNone(houseRulesOf(site.place)),
      attempts: quotedOrNone(failuresOf(gap).join('\n\n')),
      answers: quotedOrNone(describeAnswers(answered)),
    },
    prose: (draft) => [draft.fix_description, draft.verify_strategy_rationale],
    shares: Math.max(1, site.budget.freeUsd / MOST_USD),
  })
  if ('setback' in asked) return asked
  const {unnecessary, questions, ...draft} = asked.answer
  if (unnecessary?.trim()) return {unnecessary}

  const files = draft.files_touched.map((file) => file.replace(/^\.\//, ''))
  const rated = (radius: Radius | undefined, why?: string): {radius: Radius; why: string | undefined} | undefined =>
    radius && {radius, why}
  const {radius, why} = widest(
    rated(draft.blast_radius),
    reachOfPaths(files, seen.ledger.stages),
    rated(gap.radius, 'the gap was rated so before'),
  )
  const fresh = questions.filter(({question}) => !answered.some((each) => each.question === question))
  // What is local and easily undone is not worth a person's time.
  const settled = fresh.map((each) => (radius === 'local+reversible' ? {...each, answer: each.recommended} : each))
  const rating = {blast_radius: radius, raised_because: why}
  return {
    proposal: {
      version: 1,
      ...draft,
      files_touched: files,
      ...rating,
      questions: [...answered, ...settled],
      failures: failuresOf(gap),
    },
  }
}

function describeGap(gap: Gap): string {
  const earlier = failuresOf(gap).length === 0 ? fixOf(gap) : undefined
  const lines = [
    `${gap.kind ?? 'gap'} in ${gap.stage}: ${gap.title}`,
    gap.body.trim(),
    earlier && `Proposed so far: ${earlier}`,
  ]
  return clip(lines.filter(Boolean).join('\n\n'), LONGEST_QUOTE)
}

export function describeAnswers(questions: readonly Question[]): string {
  return questions.map(({question, answer}) => `${question}\nAnswer: ${answer}`).join('\n\n')
}

export function houseRulesOf({root, settings}: LedgerPlace): string {
  return clip(readText(join(root, settings.houseRules), {maxMegabytes: 1})?.trim() ?? '', 2 * LONGEST_QUOTE)
}

export function quotedOrNone(text: string): string {
  return text === '' ? 'None.' : quoted(text)
}
