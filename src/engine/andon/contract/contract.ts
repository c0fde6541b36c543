import * as z from 'zod'
import {typedAs} from '../../config/json-schema.ts'
import {command, listOf, name} from '../../config/values.ts'
import {WerkError} from '../../errors.ts'
import {normalizeWire} from '../../ledger/terms.ts'
import {foldKey, typedObject} from '../../typed/keys.ts'
import {parseTypedYaml} from '../../typed/yaml.ts'
import {fingerprintOf} from '../record/content.ts'
import {edgeClaimSchema} from './edge-claim.ts'
import {RUNGS, rungOf} from './ladder.ts'
import {personaIn} from './persona.ts'

const TECHNIQUES = [
  'manufactured-solutions',
  'synthetic-recovery',
  'metamorphic-relations',
  'cross-implementation',
] as const

const MOST_CLAIMS = 200

const prose = name.superRefine((text, context) => {
  const appeal = personaIn(text)
  const message = `"${appeal}" leans on a person. State the principle, or put a name that is data in backticks`
  if (appeal !== undefined) context.addIssue({code: 'custom', message})
})

/** One of `words`, in any letter case, with spaces for hyphens, singular or plural. */
const oneOf = <const T extends string>(words: readonly [T, ...T[]]): z.ZodType<T, unknown> => {
  const fold = (word: unknown): unknown => (typeof word === 'string' ? foldKey(word).replace(/s$/, '') : word)
  return z.preprocess((typed) => words.find((word) => fold(word) === fold(typed)) ?? typed, z.enum(words))
}

const amount = z.preprocess(
  (typed) => (typeof typed === 'string' && /^[\d.e+-]+$/i.test(typed) ? Number(typed) : typed),
  z.number({error: 'expected a number such as 0.001 or 1e-9'}).nonnegative(),
)

const several = <T>(item: z.ZodType<T>): z.ZodType<T[], unknown> =>
  listOf(item).refine((list) => list.length <= MOST_CLAIMS, `has more than ${MOST_CLAIMS} entries`)

const files = several(name).refine((list) => list.length > 0, 'names no file')

/** An object that may be typed as the value of its main key alone. */
const shortFor = <T>(key: string, schema: z.ZodType<T, unknown>): z.ZodType<T, unknown> =>
  typedAs(
    z.preprocess((typed) => (typeof typed === 'object' ? typed : {[key]: typed}), schema),
    () => z.union([name, schema]),
  )

const criterion = shortFor(
  'criterion',
  typedObject({criterion: prose, check: command.optional(), rung: oneOf(RUNGS).optional()}),
)
const check = shortFor('run', typedObject({run: command, rung: oneOf(RUNGS).optional()}))

const numeric = typedObject({
  quantity: prose,
  technique: oneOf(TECHNIQUES),
  run: command,
  tolerance: amount.optional(),
  digits: z.int().min(1).max(17).optional(),
  /** The order of convergence that the error has to show. */
  order: amount.optional(),
}).refine(({tolerance, digits}) => (tolerance === undefined) !== (digits === undefined), {
  message: 'needs either a "tolerance" or "digits"',
})

export const contractSchema = typedObject({
  version: z.literal(1, {error: 'this werk reads version 1'}).optional(),
  wire: name.transform(normalizeWire).optional(),
  /** What is handed over. It informs, and is not judged. */
  description: prose.optional(),
  criteria: several(criterion).default([]),
  checks: several(check).default([]),
  edges: several(edgeClaimSchema).default([]),
  /** A command that writes index.scip, or the path of an index. False keeps to syntax trees. */
  index: z.union([z.literal(false), name], {error: 'expected a command, a .scip file or false'}).optional(),
  numeric: numeric.optional(),
  property: typedObject({statement: prose, run: command, files}).optional(),
  mutation: typedObject({files, run: command}).optional(),
  autonomy: typedObject({role: prose, files}).optional(),
  claim: shortFor('statement', typedObject({statement: prose, files: several(name).default([])})).optional(),
})
  .transform(({version: _, criteria, checks, ...rest}) => ({
    ...rest,
    /** The criteria that a command settles. */
    checks: [
      ...criteria.flatMap(({criterion, check, rung}) => (check === undefined ? [] : {criterion, run: check, rung})),
      ...checks.map((each) => ({...each, criterion: each.run})),
    ].map((each) => ({...each, rung: each.rung ?? rungOf(each.run)})),
    /** The criteria that only a tribunal can. */
    criteria: criteria.flatMap(({criterion, check}) => (check === undefined ? criterion : [])),
  }))
  .refine(
    ({criteria, checks, edges, numeric, property, mutation, autonomy, claim}) =>
      criteria.length + checks.length + edges.length > 0 || (numeric ?? property ?? mutation ?? autonomy ?? claim),
    'the contract states nothing to prove. Give it "criteria", "checks" or "edges"',
  )

/** What has to hold at a handoff. Everything in it is proven. */
export type Contract = z.output<typeof contractSchema>

export function parseContract(text: string, file: string): Contract {
  const hint = `Correct ${file}. Every key is described in docs/andon-verify.md.`
  const contract = parseTypedYaml({name: file, text, code: 'invalid-config', hint}, contractSchema)
  // YAML would drop the name without a word, and leave a weaker claim than was meant.
  for (const [at, line] of text.split(/\r\n?|\n/).entries()) {
    const name = contract.edges.length > 0 ? /^[^#]*\b(?:call|use)s? \S+ (#\S+)\s*$/i.exec(line)?.[1] : undefined
    if (name === undefined) continue
    const message = `${file}:${at + 1}: "${name}" after a space is a comment. Remove the space before it, or add one after the #`
    throw new WerkError(message, {code: 'invalid-config', hint})
  }
  return contract
}

/** Changes with what is claimed, and not with the file's layout. Another index is no new claim, and lifts no hold. */
export function claimHash({description: _, wire: __, index: ___, edges, ...claimed}: Contract): string {
  return fingerprintOf(JSON.stringify([claimed, edges.map(({text}) => text).sort()]))
}
