import {languageOfFile} from '../../../mutation/languages.ts'
import {OTHER_CODE} from '../../../mutation/survey.ts'
import {didYouMean} from '../../../suggest.ts'
import {count, someOf} from '../../../words.ts'
import type {EdgeClaim} from '../../contract/edge-claim.ts'
import {type Outcome, outcomeOf, type Point} from '../proof.ts'
import type {Rig} from '../rig.ts'
import {findInIndex, resolves} from './index-graph.ts'
import {indexOf} from './index-source.ts'
import {nameOfSymbol, type ScipIndex} from './scip.ts'
import {describeSighting, type Search, type Sighting, unparsed} from './sighting.ts'
import {SyntaxGraph} from './syntax-graph.ts'

const MOST_FILES = 20_000
const NOT_PROGRAMS = /\.(?:html|s?css|less|sql|tf)$/i

type Answer = Point & {readonly tier: 1 | 2}

/** Strategy e: each claimed edge, at the best tier that can answer for it. */
export async function proveEdges(rig: Rig): Promise<Outcome> {
  const {index, note, run} = await indexOf(rig)
  const graph = await SyntaxGraph.of(rig.files)
  const answers: Answer[] = []
  for (const claim of rig.request.contract.edges) answers.push(await answer(rig, graph, index, claim))

  const points = answers
    .toSorted((a, b) => a.tier - b.tier)
    .map(({claim, verdict, detail, tier}) => ({
      claim,
      verdict,
      detail: verdict === 'unknown' ? detail : `${detail} (Tier ${tier})`,
    }))
  const outcome = outcomeOf(points, run ? [run] : [])
  // One contradiction by the index is enough for a red, while a green is as weak as its weakest edge.
  const tiers = answers.filter(({verdict}) => verdict === outcome.verdict).map(({tier}) => tier)
  const tier = (outcome.verdict === 'red' ? tiers.includes(1) : !tiers.includes(2)) ? 1 : 2
  const isWeaker = tier === 2 && outcome.verdict === 'green'
  const notes = [
    note,
    ...(isWeaker ? ['This green is the weaker kind: syntax trees match names, and know no types'] : []),
  ]
  return {...outcome, tier, tierCeiling: index === undefined ? 2 : 1, notes}
}

async function answer(
  {request, files}: Rig,
  graph: SyntaxGraph,
  index: ScipIndex | undefined,
  claim: EdgeClaim,
): Promise<Answer> {
  const {text, from, to, exists} = claim
  const unknown = (detail: string): Answer => ({claim: text, verdict: 'unknown', detail, tier: 2})
  const isCode = (file: string): boolean =>
    languageOfFile(file) !== undefined ||
    (OTHER_CODE.test(file) && !NOT_PROGRAMS.test(file)) ||
    (index?.documents.has(file) ?? false)

  const targets = new Set(files.at(to.place, request.stages))
  const all = files.at(from.place, request.stages)
  // A folder may hold the other end, whose own insides are no edge.
  const sources = all.filter((file) => isCode(file) && ((from.symbol ?? to.symbol) !== undefined || !targets.has(file)))
  const empty = all.length === 0 ? from : targets.size === 0 ? to : undefined
  if (empty !== undefined) {
    const guess = didYouMean(empty.place, [...Object.keys(request.stages), ...files.paths])
    return unknown(`no stage or file matches ${empty.place}${guess ? `; did you mean ${guess}?` : ''}`)
  }
  if (sources.length === 0) return unknown(`${from.place} has no code outside ${to.place}`)
  if (sources.length + targets.size > MOST_FILES) return unknown(`its two ends have more than ${MOST_FILES} files`)

  const targetCode = [...targets].filter(isCode)
  await graph.load([...sources, ...targetCode])
  const defines = (paths: readonly string[], name: string): boolean =>
    graph.namesDefinedIn(paths).has(name) ||
    paths.some((path) =>
      index?.documents.get(path)?.occurrences.some((each) => each.isDefinition && nameOfSymbol(each.symbol) === name),
    )
  if (from.symbol !== undefined && !graph.namesDefinedIn(sources).has(from.symbol))
    return unknown(`${from.place} defines no ${from.symbol}`)
  // That nothing calls a misspelt name would be true, and show nothing.
  if (to.symbol !== undefined && !defines(targetCode, to.symbol)) return unknown(`${to.place} defines no ${to.symbol}`)
  if (claim.verb !== 'import' && targetCode.length === 0) return unknown(`${to.place} has no code`)

  const search: Search = {...claim, sources, targets}
  const {sightings, tier} = bestSightings(search, targetCode, graph, await graph.find(search), index)
  const sure = sightings.filter(({isSure}) => isSure)
  if (sure.length === 0 && sightings.length > 0) return {...unknown(someOf(sightings.map(describeSighting), 3)), tier}
  const absent = `no such ${claim.verb} in ${count(sources.length, 'file')}`
  const detail = sure.length > 0 ? someOf([...new Set(sure.map(describeSighting))], 3) : absent
  return {claim: text, verdict: sure.length > 0 === exists ? 'green' : 'red', detail, tier}
}

/** The index answers "no" only if it covers both ends, and has resolved every name that the syntax trees suspect. */
function bestSightings(
  search: Search,
  targetCode: readonly string[],
  graph: SyntaxGraph,
  bySyntax: readonly Sighting[],
  index: ScipIndex | undefined,
): {sightings: readonly Sighting[]; tier: 1 | 2} {
  if (index !== undefined) {
    const byIndex = findInIndex(index, search, (file) => graph.outline(file))
    const isCovered =
      targetCode.length > 0 && [...search.sources, ...targetCode].every((file) => index.documents.has(file))
    const isExplained = ({file, at}: Sighting): boolean =>
      at === undefined ? graph.outline(file) === undefined : search.verb !== 'import' && resolves(index, file, at)
    if (byIndex.some(({isSure}) => isSure) || (isCovered && bySyntax.every(isExplained)))
      return {sightings: byIndex, tier: 1}
    return {sightings: [...bySyntax, ...byIndex], tier: 2}
  }
  const unread = search.verb === 'import' ? [] : targetCode.filter((file) => graph.outline(file) === undefined)
  return {
    sightings: [...bySyntax, ...unread.map(unparsed)],
    tier: 2,
  }
}
