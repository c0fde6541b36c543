// A fix as a gap stores it. The plugin checks nothing in it, so each key is read with care.
import type {Gap} from '../../ledger/docs.ts'
import {andonCommand, decisionCommand, gapTarget, type Ruling} from '../../ledger/line.ts'
import {isObject, isText, listOf} from '../../values.ts'
import {someOf} from '../../words.ts'

export interface Question {
  readonly question: string
  readonly recommended: string
  readonly answer?: string | undefined
}

export function questionsOf({proposal}: Gap): Question[] {
  return listOf(proposal?.questions).flatMap((each) => {
    if (!isObject(each) || !isText(each.question)) return []
    const {question, recommended, answer} = each
    return {question, recommended: String(recommended ?? ''), answer: isText(answer) ? answer : undefined}
  })
}

/** Questions are put one at a time. */
export function openQuestion(gap: Gap): Question | undefined {
  return questionsOf(gap).find(({answer}) => answer === undefined)
}

export function fixOf({proposal}: Gap): string | undefined {
  return [proposal?.fix_description, proposal?.summary].find(isText)
}

export function checksOf({proposal}: Gap): string[] {
  return listOf(proposal?.checks).filter(isText)
}

/** Why each earlier fix did not land. */
export function failuresOf({proposal}: Gap): string[] {
  return listOf(proposal?.failures).filter(isText)
}

/** A fix that was measured and failed is never built again. */
export function needsProposal(gap: Gap): boolean {
  return fixOf(gap) === undefined || gap.radius === undefined || gap.proposal?.failed === true
}

/** Something that only a person can say, and the command that says it. */
export type Ask = {readonly text: string; readonly command: string} & (
  | {readonly kind: 'arm'}
  | {readonly kind: 'question'; readonly gap: string; readonly recommended: string}
  | {readonly kind: 'confirm'; readonly gap: string}
)

/** The questions come first, since their answers are part of what is confirmed. */
export function pendingAsk({stops}: Ruling, gap: Gap): Ask | undefined {
  const {slug, proposal, radius} = gap
  const asked = openQuestion(gap)
  if (asked !== undefined) {
    const {question: text, recommended} = asked
    return {kind: 'question', gap: slug, text, recommended, command: andonCommand('answer', slug, '--recommended')}
  }
  const stop = stops.find(({kind, target}) => kind === 'radius' && target === gapTarget(gap))
  if (stop === undefined || radius === undefined) return undefined
  const raised = isText(proposal?.raised_because) ? `, because ${proposal.raised_because}` : ''
  const fix = [fixOf(gap), gap.files.length > 0 && `It touches ${someOf(gap.files, 10)}.`].filter(Boolean)
  const checks = checksOf(gap).map((check) => `It is checked with: ${check}`)
  const text = [`A fix for "${gap.title}" needs confirming: ${stop.why}${raised}.`, ...fix, ...checks].join('\n')
  return {kind: 'confirm', gap: slug, text, command: decisionCommand('override', slug)}
}
