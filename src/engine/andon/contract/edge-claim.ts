import * as z from 'zod'
import {globProblem} from '../../globs.ts'

/** A stage's name, a file, a folder or a glob, and perhaps one function in it. */
export interface Endpoint {
  readonly place: string
  readonly symbol?: string | undefined
}

export interface EdgeClaim {
  /** As it is shown. */
  readonly text: string
  readonly from: Endpoint
  readonly verb: 'import' | 'call' | 'use'
  readonly to: Endpoint
  /** False if the claim is that there is no such edge. */
  readonly exists: boolean
}

const SENTENCE = /^(.+?) (?:(never|(?:does|do|must|may) not|doesn['’]t|don['’]t) |must )?(import|call|use)s? (.+?)\.?$/i
// Or "a should not call b" would claim that a place named "a should not" does call b.
const STRAY_WORD =
  / (?:not|no|never|cannot|\w+n['’]t|should|shall|may|can|only|also|always)$|^(?:no|not|nothing|only)\b /i

/** Reads a claim such as `src/enrich calls src/score/intake.ts#accept`. */
export const edgeClaimSchema = z
  .string({error: 'expected a sentence such as "src/a.ts imports src/b.ts"'})
  .transform((typed, context): EdgeClaim => {
    const refuse = (why: string): never => {
      context.addIssue({code: 'custom', message: `"${typed}" ${why}`})
      return z.NEVER
    }
    const [, left, negation, typedVerb, right] = SENTENCE.exec(typed.trim().replace(/\s+/g, ' ')) ?? []
    if (!left || !typedVerb || !right || STRAY_WORD.test(left) || STRAY_WORD.test(right)) {
      return refuse('is not "A imports B", "A calls B" or "A uses B", or one of these with "does not"')
    }
    const verb = typedVerb.toLowerCase() as EdgeClaim['verb']
    const [from, to] = [endpointOf(left), endpointOf(right)]
    const problem = globProblem(from.place) ?? globProblem(to.place)
    if (problem !== undefined) return refuse(`has a path that ${problem}`)
    if (verb === 'import' && (from.symbol ?? to.symbol) !== undefined) {
      return refuse('names a function, but an import is between files. Write "calls" or "uses"')
    }
    const text = `${shown(from)} ${negation ? `does not ${verb}` : `${verb}s`} ${shown(to)}`
    return {text, from, verb, to, exists: negation === undefined}
  })

function endpointOf(typed: string): Endpoint {
  const [, place = '', symbol] = /^(.*?)(?:#([\p{L}\d_$]+)(?:\(\))?)?$/u.exec(typed.replace(/^[`"']|[`"']$/g, '')) ?? []
  return {place: place.replaceAll('\\', '/').replace(/^\.\/|\/$/g, ''), symbol}
}

function shown({place, symbol}: Endpoint): string {
  return symbol === undefined ? place : `${place}#${symbol}`
}
