// The leader's diff beside one rival's, file by file.
import {isDeepStrictEqual} from 'node:util'
import type {FileDiff} from '../../engine/git/file-diffs.ts'
import type {CandidateReport, RunReport} from '../../engine/plan/view/report.ts'
import {count} from '../../engine/words.ts'
import {candidateMark} from '../plan/marks.ts'
import {type Content, html} from './kit/html.ts'
import {code, command, remark, state, switcher, view} from './kit/parts.ts'
import {sizeOf} from './run-panels.ts'

const MOST_FILES = 60
const LINE_KINDS: Readonly<Record<string, string>> = {'+': 'added', '-': 'removed', '@': 'hunk'}

export function diffsOf(run: RunReport, leader: CandidateReport | undefined): Content {
  if (leader === undefined || leader.files.length === 0) return undefined
  const rivals = run.candidates.filter((each) => each !== leader && each.files.length > 0)
  const paths = [...new Set([leader, ...rivals].flatMap(({files}) => files.map(({path}) => path)))]
  const nameOf = (candidate: CandidateReport): Content =>
    html`<b>${candidate.id}</b> ${state(candidateMark(candidate, run))}`
  const fileOf = ({files}: CandidateReport, path: string): FileDiff | undefined =>
    files.find((file) => file.path === path)
  const isAgreed = (path: string): boolean => rivals.every((rival) => isSame(fileOf(rival, path), fileOf(leader, path)))
  const [agreed, disputed] = [paths.filter(isAgreed), paths.filter((path) => !isAgreed(path))]

  const files = [...disputed, ...agreed].slice(0, MOST_FILES).map((path) => {
    const lead = fileOf(leader, path)
    const side = (candidate: CandidateReport): Content => {
      const file = fileOf(candidate, path)
      const other = candidate === leader ? undefined : lead
      return html`<div class="side"><p>${nameOf(candidate)} ${sizeOf({diff: file})}</p>${changesOf(file, other, leader.id)}</div>`
    }
    const body = html`<div class="file"><h3>${code(path)}</h3>${side(leader)}${rivals.map((rival) => view([rival.id], side(rival)))}</div>`
    const shownFor = rivals.filter((rival) => fileOf(rival, path)).map(({id}) => id)
    return lead === undefined ? view(shownFor, body) : body
  })
  const isCut = paths.length > MOST_FILES || run.candidates.some((each) => each.files.some(({omitted}) => omitted > 0))
  return [
    switcher(
      `Beside ${leader.id}`,
      rivals.map((rival) => [rival.id, nameOf(rival)]),
      files,
    ),
    rivals.length > 0 && remark(`≠ marks a changed line that ${leader.id} does not have.`),
    isCut &&
      remark([
        'Not all of it fits here. For a whole diff: ',
        command(`werk plan diff ${run.runId} --candidate ${leader.id}`),
      ]),
  ]
}

function changesOf(file: FileDiff | undefined, other: FileDiff | undefined, otherId: string): Content {
  if (file === undefined) return remark('Not changed.')
  const {lines, omitted, notes} = file
  if (isSame(file, other)) return remark(`The same change as ${otherId}.`)
  const shared = other?.omitted === 0 ? new Set(other.lines) : undefined
  const rows = lines.map((line) => {
    const differs = shared !== undefined && /^[+-]/.test(line) && !shared.has(line)
    return html`<span class="${LINE_KINDS[line[0] ?? '']}${differs && ' differs'}">${line}</span>`
  })
  return [
    notes.map(remark),
    lines.length > 0 && html`<pre class="diff">${rows}</pre>`,
    omitted > 0 && remark(`${count(omitted, 'more line')} not shown.`),
  ]
}

/** What is cut, binary or withheld may differ unseen. */
function isSame(one: FileDiff | undefined, other: FileDiff | undefined): boolean {
  return one !== undefined && one.lines.length > 0 && one.omitted === 0 && isDeepStrictEqual(one, other)
}
