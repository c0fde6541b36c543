// The modernization brief of the befund plugin. A model writes it, so only its outline can be relied on.
import {join, posix} from 'node:path'
import {WerkError} from '../../errors.ts'
import type {LedgerPlace} from '../../ledger/place.ts'
import {ANDON_SETTINGS} from '../../ledger/settings.ts'
import type {StagePaths} from '../../ledger/stream.ts'
import type {GapKind} from '../../ledger/terms.ts'
import {readText} from '../../store/files.ts'
import {isObject, isText, listOf, tryJson} from '../../values.ts'
import {clip} from '../../words.ts'
import type {NewGap} from '../record/schemas.ts'
import {stageName} from './units.ts'

const BRIEF = 'MODERNIZATION_BRIEF.md'
const SUMMARY = 'transform_brief_summary.json'
const FILE_INDEX = 'file_stage_index.json'
const LONGEST_TITLE = 160

export interface Brief {
  readonly stages: readonly StagePaths[]
  readonly gaps: readonly NewGap[]
}

interface Phase {
  readonly stages: readonly string[]
  readonly items: readonly string[]
  /** Merge, Split and the like, by stage. */
  readonly decisions: readonly (readonly [stage: string, decision: string])[]
}

export function readBrief({root, settings}: LedgerPlace): Brief {
  const read = (name: string): string | undefined => readText(join(root, settings.briefDir, name))
  const [markdown, summary] = [read(BRIEF), read(SUMMARY)]
  const hint = `Have befund write the brief, or set "gap_source: self-scan" in ${ANDON_SETTINGS}.`
  if (markdown === undefined || summary === undefined) {
    const missing = join(settings.briefDir, markdown === undefined ? BRIEF : SUMMARY)
    throw new WerkError(`gap_source is befund-brief, but there is no ${missing}`, {code: 'no-brief', hint})
  }
  const json = tryJson(summary)
  if (!isObject(json))
    throw new WerkError(`${join(settings.briefDir, SUMMARY)} is not a JSON object`, {code: 'invalid-brief', hint})
  const brief = parseBrief(markdown, listOf(json.phases), tryJson(read(FILE_INDEX) ?? '{}'))
  if (brief.stages.length > 0) return brief
  const reason = 'werk looks for headings such as "### Phase 1: ingest, normalize".'
  throw new WerkError(`${join(settings.briefDir, BRIEF)} has no phases`, {code: 'invalid-brief', reason, hint})
}

/** Newer summaries list the phases. Older ones only count them, and then the Markdown has to do. */
export function parseBrief(markdown: string, listed: readonly unknown[], fileIndex: unknown): Brief {
  const written = phasesIn(markdown.replace(/\r\n?/g, '\n'))
  const phases = listed.length === 0 ? written : listed.map((each, at) => listedPhase(each, written[at]))
  const owners = new Map(
    Object.entries(isObject(fileIndex) ? fileIndex : {}).map(([file, stage]) => [file, stageName(String(stage))]),
  )
  const titles = [...new Set(phases.flatMap(({stages}) => stages))]
  const foldersOf = (title: string): string[] => {
    const files = [...owners].flatMap(([file, owner]) => (owner === title ? file : []))
    const places = [...new Set(files.map((file) => (file.includes('/') ? `${posix.dirname(file)}/` : file)))]
    return places.filter(
      (place) => !places.some((other) => other !== place && other.endsWith('/') && place.startsWith(other)),
    )
  }

  const gaps = phases.flatMap(({stages, items, decisions}) => [
    ...decisions.map(([stage, decision]) => gapOf(stage, 'wire', `${decision}: ${stage}`)),
    ...items.map((item) => {
      const file = /[\w./-]+\.\w+(?=:\d)/.exec(item)?.[0] ?? ''
      const stage = owners.get(file) ?? stages.find((each) => file.split('/').includes(each))
      return gapOf(stage !== undefined && titles.includes(stage) ? stage : (stages[0] ?? ''), kindOf(item), item)
    }),
  ])
  return {stages: titles.map((title) => ({title, paths: foldersOf(title)})), gaps}
}

function phasesIn(markdown: string): Phase[] {
  const decided = [...markdown.matchAll(/^\|[ `*]*([^|`*]+?)[ `*]*\|[ *]*(Merge|Split|Layering-fix)\b/gim)]
  const sections = markdown.matchAll(/^(#+) +\**Phase +(\d+)\b(.*)\n?((?:(?!(?!\1#)#+ ).*\n?)*)/gim)
  return [...sections].map(([, , number, heading = '', body = '']) => {
    const names = /^[-* ]*Stages?\b[^:\n]*:(.+)/im.exec(body)?.[1] ?? heading
    const named = (names.match(/(?<=`)[^`\s,]+(?=`)/g) ?? names.replace(/(?<=\w) +\(.*/, '').split(/,| and | \+ /))
      .filter((name) => /[\p{L}\p{N}]/u.test(name))
      .map(stageName)
    const stages = named.length > 0 ? named : [`phase-${number}`]
    const decisions = decided.flatMap(([, stage = '', decision = '']) =>
      stages.includes(stageName(stage)) ? [[stageName(stage), decision] as const] : [],
    )
    return {stages, items: workItemsIn(body), decisions}
  })
}

/** The list under "Work items". Advisory notes and the behaviour contract are no gaps. */
function workItemsIn(phase: string): string[] {
  const label = /^[-*# ]*(Work items|Advisor|Behaviou?r contract|Open questions|E(?:ntry|xit) criteria).*$/gim
  const parts = phase.split(label)
  const lists = parts.filter((_, at) => at % 2 === 0 && /^work/i.test(parts[at - 1] ?? ''))
  const items = lists.flatMap((list) => list.match(/(?<=^\s*(?:[-*]|\d+\.) +)\S.*/gm) ?? [])
  return items.map((item) => item.replace(/\*\*|`/g, '')).filter((item) => !/^no(?:ne\b| file)|:$/i.test(item))
}

function listedPhase(listed: unknown, written: Phase | undefined): Phase {
  const phase = isObject(listed) ? listed : {}
  const named = [phase.stages, phase.stage].flat().filter(isText).map(stageName)
  const stages = named.length > 0 ? named : (written?.stages ?? [`phase-${phase.phase_number}`])
  const items = listOf(phase.work_items).flatMap((item) => {
    if (!isObject(item)) return isText(item) ? item : []
    return item.fixability === 'advisory' ? [] : Object.values(item).filter(isText).join(' · ')
  })
  const {decision} = phase
  return {stages, items, decisions: isText(decision) && !/^keep/i.test(decision) ? [[stages[0] ?? '', decision]] : []}
}

function kindOf(item: string): GapKind {
  if (/\barch(?:itecture)?[-_ ]health\b|\blayering\b/i.test(item)) return 'wire'
  return /missing[-_ ](?:behaviou?r|feature)|\b(?:un|not )implemented\b|· feature ·/i.test(item) ? 'feature' : 'bug'
}

function gapOf(stage: string, kind: GapKind, item: string): NewGap {
  return {stage, kind, title: clip(item, LONGEST_TITLE), body: `From ${BRIEF}:\n\n> ${item}`}
}
