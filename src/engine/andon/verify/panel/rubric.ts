import * as z from 'zod'
import {quoted} from '../../../agents/brief.ts'
import type {Contract} from '../../contract/contract.ts'
import {type Outcome, outcomeOf, type Point} from '../proof.ts'
import type {Rig} from '../rig.ts'
import {ask, remark, setBack} from './ask.ts'
import {citationSchema, locate} from './citations.ts'
import template from './rubric.md' with {type: 'text'}

const MOST_FILES_LISTED = 200

const rowSchema = z.object({
  id: z.string(),
  result: z.enum(['pass', 'fail', 'undecided']),
  reason: z.string(),
  citations: z.array(citationSchema).max(20).default([]),
})
type Row = z.infer<typeof rowSchema>

interface Criterion {
  readonly id: string
  readonly test: string
  /** Failing it is red. Failing any other leaves the claim unknown. */
  readonly isFatal: boolean
  /** The results that count only with a quote that is in the tree. */
  readonly cited: readonly Row['result'][]
}

interface Rubric {
  readonly role: string
  readonly title: string
  readonly citing: string
  readonly criteria: readonly Criterion[]
}

const safeguard = (id: string, test: string): Criterion => ({id, test, isFatal: true, cited: ['pass', 'fail']})

const RELIABILITY: Rubric = {
  role: 'auditor',
  title: 'Audit an autonomous loop',
  citing: 'A `pass` or a `fail` counts only with a quote that is found. For something missing, quote where it belongs.',
  criteria: [
    safeguard('retry-bound', 'Code, and not a prompt or a comment, limits how often it tries again'),
    safeguard('escalation', 'When it cannot go on, it stops and tells a person or its caller'),
    safeguard('tool-scope', 'Its tools and rights are no wider than its role needs'),
  ],
}

const EPISTEMIC: Rubric = {
  role: 'assessor',
  title: 'Score a claim about the world',
  citing: 'A `pass` for `evidence-grounding` counts only with a quote that is found.',
  criteria: [
    {id: 'falsifiability', test: 'Some observation could refute it', isFatal: true, cited: []},
    {id: 'generalization', test: 'It holds wherever it is applied', isFatal: false, cited: []},
    {id: 'evidence-grounding', test: 'Its support is as strong as the claim', isFatal: true, cited: ['pass']},
    {id: 'honesty-of-framing', test: 'It is neither overstated nor understated', isFatal: false, cited: []},
    {id: 'accessibility', test: 'It survives being put in plain words', isFatal: false, cited: []},
  ],
}

/** Strategy d. */
export function auditAutonomy(rig: Rig, {role, files}: NonNullable<Contract['autonomy']>): Promise<Outcome> {
  return score(rig, RELIABILITY, `Its role: ${role}`, files)
}

/** Strategy c. */
export function assessClaim(rig: Rig, {statement, files}: NonNullable<Contract['claim']>): Promise<Outcome> {
  return score(rig, EPISTEMIC, `The claim: ${statement}`, files)
}

async function score(rig: Rig, rubric: Rubric, subject: string, places: readonly string[]): Promise<Outcome> {
  const {request, files} = rig
  const {role, title, citing, criteria} = rubric
  const missing = places.find((place) => files.at(place, request.stages).length === 0)
  if (missing !== undefined)
    return outcomeOf([{claim: subject, verdict: 'unknown', detail: `no file matches ${missing}`}])

  const paths = places.flatMap((place) => files.at(place, request.stages)).slice(0, MOST_FILES_LISTED)
  const asked = await ask(request, {
    role: {name: role, access: 'read', answer: z.object({rows: z.array(rowSchema).max(20)})},
    template,
    values: {
      ...{title, citing, subject: quoted([subject, ...paths].join('\n'))},
      criteria: criteria.map(({id, test}) => `- \`${id}\`: ${test}.`).join('\n'),
    },
    prose: ({rows}) => rows.map(({reason}) => reason),
    shares: 2,
  })
  if ('setback' in asked) return setBack([subject], asked.setback)

  const points: Point[] = []
  for (const criterion of criteria) {
    const rows = asked.answer.rows.filter(({id}) => id.toLowerCase() === criterion.id)
    const found = await Promise.all(rows.flatMap(({citations}) => citations).map((each) => locate(files, each)))
    points.push(judgeCriterion(criterion, rows, [...new Set(found.filter((place) => place !== undefined))]))
  }
  return {...outcomeOf(points), notes: [subject, 'A model scored the criteria, and werk looked up its quotes']}
}

/** `places` are where the rows' quotes were found. */
function judgeCriterion({id, isFatal, cited}: Criterion, rows: readonly Row[], places: readonly string[]): Point {
  const [row] = rows
  if (row === undefined) return {claim: id, verdict: 'unknown', detail: 'it was not scored'}
  if (rows.some(({result}) => result !== row.result))
    return {claim: id, verdict: 'unknown', detail: 'it was scored two ways'}
  const {result, reason} = row
  if (cited.includes(result) && places.length === 0) {
    return {
      claim: id,
      verdict: 'unknown',
      detail: `scored ${result}, but with no quote that is in the tree: ${remark(reason)}`,
    }
  }
  const verdict = result === 'pass' ? 'green' : result === 'fail' && isFatal ? 'red' : 'unknown'
  return {
    claim: id,
    verdict,
    detail: `${result}: ${remark(reason)}${places.length > 0 ? ` (${places.join(', ')})` : ''}`,
  }
}
