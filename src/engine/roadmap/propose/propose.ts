import * as z from 'zod'
import {type Agent, describeAgent, resolveAgent} from '../../agents/agent.ts'
import {fenced, fillBrief} from '../../agents/brief.ts'
import {Budget, NOTHING_SPENT} from '../../agents/budget.ts'
import type {Role} from '../../agents/role.ts'
import {loadSettings} from '../../config/settings.ts'
import {badUsage} from '../../errors.ts'
import type {Repo} from '../../git/repo.ts'
import {findingSchema, type HandOff, type Review, type Round, reviewSchema} from '../plans/hand-off.ts'
import {type Proposal, proposalSchema} from '../plans/proposal.ts'
import {LONGEST_PROSE} from '../tree/node.ts'
import {newRecordId, recordPath, saveRecord} from '../tree/records.ts'
import {refuseAgents} from '../tree/write.ts'
import {proposerOf, reviewerOf} from './cast.ts'
import {openDesk} from './desk.ts'
import {DEFAULT_DOMAIN, domainOf} from './domains.ts'
import {ELSEWHERE, type Unverified, unverifiedAmong} from './evidence.ts'
import investigatorBrief from './investigator.md' with {type: 'text'}
import {pastOf} from './past.ts'
import proposerBrief from './proposer.md' with {type: 'text'}
import reviewerBrief from './reviewer.md' with {type: 'text'}

// Five answers at most, each of which may go back once for its shape.
const LIMITS = {dispatches: 10, usd: 10, minutes: 45}

const investigationSchema = z.object({findings: z.array(findingSchema).max(200)})
const INVESTIGATOR: Role<z.output<typeof investigationSchema>> = {
  name: 'investigator',
  access: 'read',
  answer: investigationSchema,
}
const PROPOSER: Role<Proposal> = {name: 'proposer', access: 'read', answer: proposalSchema}
const REVIEWER: Role<Review> = {name: 'reviewer', access: 'read', answer: reviewSchema}

export interface ProposeRequest {
  readonly idea: string
  readonly domain?: string | undefined
  readonly investigator?: string | undefined
  readonly proposer?: string | undefined
  readonly reviewer?: string | undefined
  readonly usd?: number | undefined
  readonly minutes?: number | undefined
  readonly signal: AbortSignal
  readonly onProgress: (line: string) => void
}

/** The hand-off, with its last proposal and review at the top. */
export interface Proposed extends HandOff, Required<Round> {
  readonly record: string
  readonly warnings: readonly string[]
}

/** Investigates, proposes, reviews, and revises at most once. It runs no command that a model wrote, and writes no tree. */
export async function propose(repo: Repo, request: ProposeRequest): Promise<Proposed> {
  // The newest proposal is the one that `accept` takes.
  refuseAgents()
  const idea = checkedIdea(request.idea)
  const settings = loadSettings(repo)
  const domain = domainOf(request.domain ?? settings.roadmap.domain ?? DEFAULT_DOMAIN, settings)
  const proposer = proposerOf(settings, request.proposer)
  const reviewer = reviewerOf(settings, request.reviewer, proposer)
  const investigatorName = request.investigator ?? domain.investigator
  const investigator = investigatorName === undefined ? proposer : resolveAgent(investigatorName, settings)
  const {usd = LIMITS.usd, minutes = LIMITS.minutes} = request
  const budget = new Budget({...LIMITS, usd, minutes}, NOTHING_SPENT)
  const id = newRecordId()
  const past = await pastOf(repo)
  using desk = await openDesk(repo, settings, {...request, id, budget, agents: [investigator, proposer, reviewer]})

  const known = {idea: fenced(idea), commands: listed(desk.commands)}
  const brief = fillBrief(investigatorBrief, {...known, investigate: domain.investigate, past: listed(past)})
  const found = (await desk.ask(investigator, INVESTIGATOR, brief)).findings
  const unfounded = await unverifiedAmong(
    repo,
    found.flatMap(({refs}) => refs),
  )
  const missing = new Set(unfounded.filter(({why}) => why !== ELSEWHERE).map(({ref}) => ref))
  const findings = found
    .map(({finding, refs}) => ({finding, refs: refs.filter((ref) => !missing.has(ref))}))
    .filter(({refs}) => refs.length > 0)
  const shared = {
    ...known,
    findings: asJson(findings),
    checklist: domain.checklist.map((each) => `- ${each}`).join('\n'),
  }

  const round = async (revision: string): Promise<{proposal: Proposal; review: Review; unverified: Unverified[]}> => {
    const proposal = await desk.ask(proposer, PROPOSER, fillBrief(proposerBrief, {...shared, revision}))
    const unverified = await unverifiedAmong(
      repo,
      proposal.evidence.map(({ref}) => ref),
    )
    const values = {
      ...shared,
      proposal: asJson(proposal),
      unverified: listed(unverified.map(({ref, why}) => `${ref}: ${why}`)),
    }
    return {proposal, unverified, review: await desk.ask(reviewer, REVIEWER, fillBrief(reviewerBrief, values))}
  }
  const first = await round('')
  // Two models have no fixed point of their own, so a second `revise` is handed to the person.
  const last = first.review.verdict === 'approve' ? first : await round(revisionOf(first))

  const handOff: HandOff = {
    ...{version: 1, id, idea, domain: domain.name, findings, spent: budget.spent},
    cast: {investigator: nameOf(investigator), proposer: nameOf(proposer), reviewer: nameOf(reviewer)},
    unverified: [...new Map([...unfounded, ...last.unverified].map((each) => [each.ref, each])).values()],
    rounds: [...new Set([first, last])].map(({proposal, review}) => ({proposal, review})),
  }
  saveRecord(repo, 'proposal', handOff)
  desk.forget()
  const isOwnReviewer = describeAgent(reviewer) === describeAgent(proposer)
  const warnings = isOwnReviewer ? [`${proposer.name} reviewed its own plan. Name another agent with --reviewer`] : []
  return {...handOff, proposal: last.proposal, review: last.review, record: recordPath('proposal', id), warnings}
}

function revisionOf({proposal, review}: Round): string {
  return `
## Revise it

You proposed this:

${asJson(proposal)}

A reviewer asks for changes. Meet each finding, or name it as a risk, and answer with the whole plan again.

${asJson(review?.findings)}
`
}

function checkedIdea(idea: string): string {
  if (idea.trim() !== '' && idea.length <= LONGEST_PROSE) return idea.trim()
  throw badUsage(
    idea.trim() === '' ? 'The idea is not described' : `The idea is longer than ${LONGEST_PROSE} characters`,
    'Say it in a sentence or a page, which may name a file for the detail: werk roadmap propose "add team accounts"',
  )
}

/** A command can hold a path or a token, and the record is committed. */
function nameOf(agent: Agent): string {
  return agent.kind === 'command' ? agent.name : describeAgent(agent)
}

function asJson(value: unknown): string {
  return fenced(JSON.stringify(value, null, 1), 'json')
}

function listed(lines: readonly string[]): string {
  return lines.length > 0 ? fenced(lines.join('\n')) : 'None.'
}
