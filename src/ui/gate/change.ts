import {describeInspection, type Inspection} from '../../engine/browser/inspection.ts'
import type {GaveUp, Landed} from '../../engine/change/change.ts'
import type {Proof} from '../../engine/evidence/proof.ts'
import {count, hintQuote, someOf} from '../../engine/words.ts'
import {bad, good, show, unsure} from '../marks.ts'
import {costOf} from '../plan/marks.ts'
import {oneLine, plain, shortPath} from '../text.ts'
import {renderMutation} from './mutation.ts'

export function renderChange(change: GaveUp | (Landed & {readonly browser?: Inspection | undefined})): string {
  return (change.outcome === 'landed' ? landed(change) : gaveUp(change)).filter(Boolean).join('\n\n')
}

export function renderInspection(inspection: Inspection): string {
  const {verdict, page, reason = ''} = inspection
  if (verdict === 'unmeasured') return `${show(unsure('Page unmeasured'))}: ${oneLine(reason)}`
  const mark = verdict === 'pass' ? good('Page passed') : bad('Page failed')
  return `${plain(describeInspection(inspection).join('\n')).replaceAll(`${process.cwd()}/`, '')}\n${show(mark)}: ${oneLine(page)}`
}

function landed({
  proof,
  mutation,
  browser,
  attempts,
  paths,
  patch,
  spent,
}: Landed & {readonly browser?: Inspection | undefined}): string[] {
  const cost = spent.usd > 0 ? `, ${costOf(spent, spent)}` : ''
  return [
    `${show(good('Test first'))}: ${oneLine(describeProof(proof))}\n${show(good('Gate passed'))} at attempt ${attempts}`,
    renderMutation(mutation),
    browser ? renderInspection(browser) : '',
    [
      `Landed, uncommitted: ${oneLine(someOf(paths))} (${count(spent.dispatches, 'dispatch')}${cost})`,
      `To take it back, run at the root: git apply -R ${hintQuote(patch)}`,
      'For the pull request, run: werk gate report',
    ].join('\n'),
  ]
}

function gaveUp({proof, failure, diff, ruledOut, attempts, patch}: GaveUp): string[] {
  const block = (title: string, text: string): string =>
    text === '' ? '' : `${title}\n${plain(text).replace(/^(?=.)/gm, '  ')}`
  const when =
    proof === undefined ? 'before the change, for want of a test that can fail' : `after ${count(attempts, 'attempt')}`
  return [
    block('Ruled out:', ruledOut.join('\n')),
    block('The last diff:', diff),
    block('The last failure:', failure.output),
    [
      `${show(bad('Gave up'))} ${when}: ${oneLine(failure.summary)}. Your checkout is unchanged.`,
      ...(diff === '' ? [] : [`The last diff is in ${shortPath(patch)}`]),
      'To try again, describe the change another way or add --restart.',
    ].join('\n'),
  ]
}

function describeProof(proof: Proof): string {
  if (proof.how === 'red') return `${someOf(proof.tests)} failed before the change`
  if (proof.how === 'mutant')
    return `${someOf(proof.tests)} failed on a mutant of ${proof.mutant.file}:${proof.mutant.line}`
  return `the earlier tests caught all ${count(proof.caught, 'mutant')} of ${someOf(proof.sources)}`
}
