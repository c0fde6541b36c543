import {answer, decide} from '../../engine/andon/decide/decisions.ts'
import type {Andon} from '../../engine/andon/record/open.ts'
import type {Ask} from '../../engine/andon/record/proposal.ts'
import {prompt} from '../../ui/prompt.ts'
import {plain, wrapToTerminal} from '../../ui/text.ts'

/** Puts one question to the person at the terminal, and records the answer. Says whether work can go on. */
export async function askPerson(andon: Andon, ask: Ask): Promise<boolean> {
  const text = `\n${wrapToTerminal(plain(ask.text))}\n`
  if (ask.kind === 'arm') return /^y/i.test((await prompt(`${text}Start? [y/N] `)) ?? '')
  if (ask.kind === 'question') {
    const given = await prompt(`${text}Recommended: ${plain(ask.recommended)}\nYour answer, or Enter for that: `)
    if (given !== undefined) await answer(andon, ask.gap, given)
    return given !== undefined
  }
  const choice = (await prompt(`${text}Go ahead, defer the gap, or stop here? [y/d/N] `)) ?? ''
  if (!/^[yd]/i.test(choice)) return false
  const reason = (await prompt('Why, for the record: '))?.trim()
  if (reason) await decide(andon, {kind: /^y/i.test(choice) ? 'override' : 'defer', target: `gaps/${ask.gap}`, reason})
  return Boolean(reason)
}
