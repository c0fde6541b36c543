// When each candidate was built, measured and refereed, and what that cost.

import type {Step} from '../../engine/contest/records.ts'
import {STAGE_WORDS} from '../../engine/contest/records.ts'
import type {RunReport} from '../../engine/plan/view/report.ts'
import {duration} from '../../engine/words.ts'
import {costOf} from '../plan/marks.ts'
import {type Content, html, idOf} from './kit/html.ts'
import {link, remark, scroller, share} from './kit/parts.ts'

const TICKS = [0, 0.25, 0.5, 0.75, 1]

export function timelineOf({candidates, earlier, spent}: RunReport): Content {
  const lanes = [...earlier, ...candidates].filter(({steps}) => steps.length > 0)
  if (lanes.length === 0) return undefined
  const {starts, total} = withoutPauses(lanes.flatMap(({steps}) => steps))
  const bar = (step: Step): Content => {
    const {stage, ms, usd, isFair} = step
    const words = [STAGE_WORDS[stage], duration(ms), usd && costOf({usd}, spent), !isFair && '(no fair try)']
      .filter(Boolean)
      .join(' ')
    const place = `left:${share((starts.get(step) ?? 0) / total)};width:${share(ms / total)}`
    return html`<span class="bar ${isFair ? stage : 'unfair'}" style="${place}" title="${words}">${words}</span>`
  }
  const rows = lanes.map(
    (each) => html`<tr><th scope="row">${link(idOf('candidate', each.id), each.id)}</th>
      <td class="lane"><div>${each.steps.map(bar)}</div></td><td>${duration(each.ms)}</td><td>${costOf(each, spent)}</td></tr>`,
  )
  const rest = spent.usd - lanes.reduce((sum, {usd = 0}) => sum + usd, 0)
  const axis = html`<div class="axis">${TICKS.map((tick) => html`<span>${duration(total * tick)}</span> `)}</div>`
  const key = Object.entries({...STAGE_WORDS, unfair: 'no fair try'}).map(
    ([kind, word]) => html`<span class="bar ${kind}">${word}</span> `,
  )
  return [
    scroller(
      'Timeline',
      html`<table class="timeline"><thead><tr><td></td><th scope="col">${axis}</th><th scope="col">Time</th><th scope="col">Cost</th></tr></thead><tbody>${rows}</tbody></table>`,
    ),
    remark([
      html`<span class="key">${key}</span>`,
      'Time in which no candidate was worked on is left out.',
      rest >= 0.005 && ` Another ${costOf({usd: rest}, spent)} went to work that belongs to no candidate.`,
    ]),
  ]
}

/** A run may be resumed days later. Its steps are placed as if it had not stopped. */
function withoutPauses(steps: readonly Step[]): {readonly starts: Map<Step, number>; readonly total: number} {
  const starts = new Map<Step, number>()
  let [skipped, end] = [0, 0]
  for (const step of steps.toSorted((a, b) => a.at - b.at)) {
    skipped += Math.max(0, step.at - end)
    end = Math.max(end, step.at + step.ms)
    starts.set(step, step.at - skipped)
  }
  return {starts, total: Math.max(1, end - skipped)}
}
