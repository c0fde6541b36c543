// A fix as a gap stores it. The keys are the plugin's, and werk adds `checks`, `questions` and `version`.
import type {Gap} from '../ledger/docs.ts'
import {isObject, isText, listOf} from '../project/values.ts'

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
