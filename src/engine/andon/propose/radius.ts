// How far a change reaches. A model's rating can be raised here, and never lowered.
import type {ObjectStore} from '../../git/object-store.ts'
import {type Change, readBlob, SUBMODULE_MODE} from '../../git/trees.ts'
import {type StagePaths, stageMatcher} from '../../ledger/stream.ts'
import {isWider, type Radius} from '../../ledger/terms.ts'
import {isTestFile} from '../../toolchains/test-files.ts'
import {clip} from '../../words.ts'

export interface Reach {
  readonly radius: Radius
  readonly why: string | undefined
}

const LOCAL: Reach = {radius: 'local+reversible', why: undefined}
const PROSE = /\.(?:md|rst|txt|adoc)$/i
const SHARED_STATE =
  /(?:^|\/)(?:migrations?|migrate|alembic|\.github\/workflows|terraform|helm|k8s)\/|\.(?:sql|proto|avsc|prisma|graphql|tf|sqlite3?|db|parquet)$|(?:^|[/.])(?:openapi|swagger|schema)\.(?:json|ya?ml|rb)$/i
const PARAMETERS = String.raw`(?:<[^>(]*>)?\([^)]{0,2000}\)`
const PUBLIC_SIGNATURE = new RegExp(
  [
    String.raw`^export (?:default )?(?:async )?function\*? ?\w*${PARAMETERS}`,
    String.raw`^export (?:const|class|interface|type|enum) \w+(?: = (?:async )?${PARAMETERS}(?= =>|:))?`,
    String.raw`^(?:async )?def [A-Za-z]\w*${PARAMETERS}|^class [A-Za-z]\w*`,
    String.raw`^func (?:\([^)]*\) )?[A-Z]\w*${PARAMETERS}`,
    String.raw`^[ \t]*pub (?:async )?fn \w+${PARAMETERS}`,
    String.raw`^[ \t]*public [\w<>[\], ]{1,200}${PARAMETERS}`,
  ].join('|'),
  'gm',
)

export function widest(...reaches: readonly (Reach | undefined)[]): Reach {
  return reaches.reduce<Reach>((most, each) => (each && isWider(each.radius, most.radius) ? each : most), LOCAL)
}

/** By the files alone. Tests and prose reach nowhere. */
export function reachOfPaths(paths: readonly string[], stages: readonly StagePaths[]): Reach {
  const code = paths.filter(isProduct)
  const shared = code.find((path) => SHARED_STATE.test(path))
  if (shared !== undefined)
    return {radius: 'shared-state-visible', why: `${shared} shapes stored data or what is published`}
  const touched = stages.filter((stage) => code.some(stageMatcher(stage))).map(({title}) => title)
  if (touched.length > 1) return {radius: 'hard-to-reverse', why: `it crosses stages: ${touched.join(', ')}`}
  const isInAStage = stageMatcher(...stages)
  const outside = code.find((path) => !isInAStage(path))
  return outside === undefined ? LOCAL : {radius: 'hard-to-reverse', why: `${outside} is outside every stage`}
}

export async function reachOfDiff(
  store: ObjectStore,
  changes: readonly Change[],
  stages: readonly StagePaths[],
): Promise<Reach> {
  const byPaths = reachOfPaths(
    changes.map(({path}) => path),
    stages,
  )
  if (byPaths !== LOCAL) return byPaths
  for (const {path, before, after} of changes) {
    if (before === undefined || !isProduct(path) || [before.mode, after?.mode].includes(SUBMODULE_MODE)) continue
    const lost = lostSignature(await readBlob(store, before.id), after ? await readBlob(store, after.id) : '')
    if (lost !== undefined) return {radius: 'hard-to-reverse', why: `it alters "${clip(lost, 80)}" in ${path}`}
  }
  return LOCAL
}

/** A public signature that one text has and the other has not, layout aside. */
export function lostSignature(before: string, after: string): string | undefined {
  const bare = (signature: string): string => signature.replace(/\s+|,(?=\s*\))/g, '')
  const kept = new Set(after.match(PUBLIC_SIGNATURE)?.map(bare))
  return before
    .match(PUBLIC_SIGNATURE)
    ?.find((signature) => !kept.has(bare(signature)))
    ?.replace(/\s+/g, ' ')
    .trim()
}

export function isProduct(path: string): boolean {
  return !isTestFile(path) && !PROSE.test(path)
}
