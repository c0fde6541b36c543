import * as z from 'zod'
import {quoted} from '../../../agents/brief.ts'
import type {Role} from '../../../agents/role.ts'
import {count} from '../../../words.ts'
import {type Outcome, outcomeOf} from '../proof.ts'
import type {Rig} from '../rig.ts'
import adjudicatorBrief from './adjudicator.md' with {type: 'text'}
import advocateBrief from './advocate.md' with {type: 'text'}
import {type Asked, ask, remark, setBack} from './ask.ts'
import {citationSchema, locate} from './citations.ts'
import {type Reproduction, reproduce} from './reproduce.ts'
import {type Claim, type Ruling, type Side, settle} from './ruling.ts'
import verifierBrief from './verifier.md' with {type: 'text'}

const MOST_CLAIMS_EACH = 3

const caseSchema = z.object({
  claims: z.array(citationSchema.extend({criterion: z.string(), claim: z.string()})).max(600),
  leak: z.string().optional(),
})
const commandsSchema = z.object({commands: z.array(z.object({claim: z.string(), command: z.string().max(20_000)}))})
const rulingsSchema = z.object({
  rulings: z.array(z.object({criterion: z.string(), result: z.enum(['pass', 'fail', 'neither']), reason: z.string()})),
  irrelevant: z.array(z.string()).default([]),
})

const SIDES = {
  defender: {
    title: 'Defend a handoff',
    task: 'For each criterion, find what in the code shows that it is met.',
    closing: 'A claim whose quote is not there is dropped. Where you find no support, make no claim.',
  },
  challenger: {
    title: 'Challenge a handoff',
    task: 'For each criterion, find an input or a path through the code for which it is not met.',
    closing:
      'Say in the claim what would make you withdraw it. Stay within the criteria, and where you find no fault, make no claim.',
  },
}

interface Case {
  readonly claims: readonly Omit<Claim, 'status'>[]
  readonly notes: readonly string[]
}

/** Strategy a, for criteria that have no command. */
export async function holdTribunal(rig: Rig, statements: readonly string[]): Promise<Outcome> {
  const {request} = rig
  const ids = statements.map((_, at) => `a${at + 1}`)
  const criteria = quoted(statements.map((statement, at) => `${ids[at]}: ${statement}`).join('\n'))

  // Both are waited for, so that neither is left running when the other throws.
  const pleas = [plead(rig, 'defender', criteria, ids), plead(rig, 'challenger', criteria, ids)]
  await Promise.allSettled(pleas)
  const cases: Case[] = []
  for (const plea of await Promise.all(pleas)) {
    if ('setback' in plea) return setBack(statements, plea.setback)
    cases.push(plea.answer)
  }
  const notes = cases.flatMap((each) => each.notes)
  const pleaded = cases.flatMap((each) => each.claims)
  if (pleaded.length === 0) {
    const detail = 'neither advocate made a claim that is in the tree'
    return {...outcomeOf(statements.map((claim) => ({claim, verdict: 'unknown', detail}))), notes}
  }

  const verifier = await ask(request, {
    role: reader('verifier', commandsSchema),
    template: verifierBrief,
    values: {criteria, claims: quoted(pleaded.map(describeClaim).join('\n'))},
    prose: () => [],
    shares: 2,
  })
  if ('setback' in verifier) return setBack(statements, verifier.setback)
  const claims: (Claim & Reproduction)[] = []
  for (const claim of pleaded) {
    request.onProgress?.(`testing the ${claim.side}'s claim ${claim.id}`)
    const command = verifier.answer.commands.find((each) => each.claim.toLowerCase() === claim.id)?.command
    claims.push({...claim, ...(await reproduce(rig, command))})
  }
  const runs = claims.flatMap(({run}) => run ?? [])
  notes.push(...claims.map((claim) => `${describeClaim(claim)} [${describeStatus(claim)}]`))

  const adjudicator = await ask(request, {
    role: reader('adjudicator', rulingsSchema),
    template: adjudicatorBrief,
    values: {criteria, claims: quoted(claims.map(describeTested).join('\n\n'))},
    prose: ({rulings}) => rulings.map(({reason}) => reason),
    shares: 1,
  })
  if ('setback' in adjudicator) return {...setBack(statements, adjudicator.setback), runs, notes}
  const irrelevant = adjudicator.answer.irrelevant.map((id) => id.toLowerCase())
  const points = statements.map((claim, at) => {
    const own = claims.filter(({criterion}) => criterion === ids[at])
    return {claim, ...settle(own, rulingOn(ids[at], adjudicator.answer), irrelevant)}
  })
  return {...outcomeOf(points, runs), notes}
}

async function plead(
  {request, files}: Rig,
  side: Side,
  criteria: string,
  ids: readonly string[],
): Promise<Asked<Case>> {
  const asked = await ask(request, {
    role: reader(side, caseSchema),
    template: advocateBrief,
    values: {...SIDES[side], criteria},
    prose: ({claims, leak = ''}) => [...claims.map(({claim}) => claim), leak],
    shares: 3,
  })
  if ('setback' in asked) return asked

  const claims: Omit<Claim, 'status'>[] = []
  for (const each of asked.answer.claims) {
    const criterion = each.criterion.toLowerCase()
    const hasRoom = claims.filter((claim) => claim.criterion === criterion).length < MOST_CLAIMS_EACH
    const place = hasRoom && ids.includes(criterion) ? await locate(files, each) : undefined
    // An objection is tested even if it misquotes: dropping it would favour green.
    const shown = place ?? (side === 'challenger' && hasRoom && ids.includes(criterion) ? 'quote not found' : undefined)
    if (shown !== undefined)
      claims.push({id: `${side[0]}${claims.length + 1}`, side, criterion, text: remark(each.claim), place: shown})
  }
  const dropped = asked.answer.claims.length - claims.length
  const notes = [
    ...(dropped > 0
      ? [`Dropped ${count(dropped, 'claim')} of the ${side}: misquoted, surplus or about no criterion`]
      : []),
    ...(asked.answer.leak?.trim() ? [`The ${side} reports a leak: ${remark(asked.answer.leak)}`] : []),
  ]
  return {answer: {claims, notes}}
}

function reader<Answer>(name: string, answer: z.ZodType<Answer>): Role<Answer> {
  return {name, access: 'read', answer}
}

function rulingOn(id: string | undefined, {rulings}: z.infer<typeof rulingsSchema>): Ruling | undefined {
  const [first, ...others] = rulings.filter(({criterion}) => criterion.toLowerCase() === id)
  if (first === undefined || others.some(({result}) => result !== first.result)) return undefined
  return {result: first.result, reason: remark(first.reason)}
}

function describeClaim({id, side, criterion, text, place}: Omit<Claim, 'status'>): string {
  return `${id}, by the ${side} on ${criterion}: ${text} (${place})`
}

function describeStatus({status, why}: Reproduction): string {
  return why === undefined ? status : `${status}: ${why}`
}

function describeTested(claim: Claim & Reproduction): string {
  const ran = claim.run === undefined ? [] : [`$ ${claim.run.command}`, claim.run.output]
  return [describeClaim(claim), ...ran, `=> ${describeStatus(claim)}`].join('\n')
}
