// The order that plugins declare among themselves, each in its .claude-plugin/beats.json.
import {existsSync} from 'node:fs'
import {basename, dirname, join, resolve} from 'node:path'
import * as z from 'zod'
import {WerkError} from '../../errors.ts'
import {type Problem, shapeIssues} from '../../problems.ts'
import {namesIn, readText} from '../../store/files.ts'
import {statOf} from '../../store/links.ts'
import {MARKER_FOLDER} from '../../takt/beat.ts'
import {readTyped} from '../../typed/file.ts'
import {parseTypedJson} from '../../typed/json.ts'
import {respelled} from '../../typed/keys.ts'
import {dispatchesOf, type Fate} from './draft.ts'

const BEATS_FILE = '.claude-plugin/beats.json'

const text = z.string().trim().min(1)
const optionalText = z.string().trim().nullish()

const productSchema = z.object({
  marker: text,
  evidence: z.discriminatedUnion('kind', [
    z.object({kind: z.literal('artifact'), path: text, relativeTo: z.literal('output_dir').nullish()}),
    z.object({kind: z.literal('receipt'), writtenBy: text}),
    z.object({kind: z.literal('none'), why: text}),
  ]),
})
const requirementSchema = z.object({
  marker: optionalText,
  from: optionalText,
  before: optionalText,
  optional: z.boolean().nullish(),
  reason: optionalText,
  alreadyEnforcedBy: optionalText,
})
const fileSchema = z.object({
  $schema: z.literal('arbeitsplan/beats/2').optional(),
  plugin: text.optional(),
  produces: z.array(productSchema).nullish(),
  requires: z.array(requirementSchema).nullish(),
})

interface Plugin {
  readonly name: string
  readonly dir: string
  readonly file: string
  readonly produces: readonly z.infer<typeof productSchema>[]
  readonly requires: readonly z.infer<typeof requirementSchema>[]
}

/** Each of `folders` is a plugin or holds plugins. */
export function beatsOfPlugins(folders: readonly string[]): Fate[] {
  const read = readPlugins(folders)
  const unreadable = read.flatMap((each) => ('problems' in each ? each.problems : []))
  if (unreadable.length > 0) return unreadable.map((problem) => ({problem}))
  const plugins = read.filter((each) => 'name' in each)
  return plugins.flatMap((plugin) => [
    ...receiptProblems(plugin),
    ...plugin.requires.map((requirement, at) => fateOf(requirement, `${plugin.file}: requires[${at}]`, plugins)),
  ])
}

/** By marker, the plugin that leaves it. */
export function markersOfPlugins(folders: readonly string[]): Map<string, string> {
  const plugins = readPlugins(folders).filter((each) => 'name' in each)
  return new Map(plugins.flatMap(({name, produces}) => produces.map((product) => [placeOf(product, name), name])))
}

function readPlugins(folders: readonly string[]): ReturnType<typeof readPlugin>[] {
  const dirs = folders.flatMap((folder) => [
    folder,
    ...namesIn(folder)
      .sort()
      .map((name) => join(folder, name)),
  ])
  return [...new Set(dirs)].filter((dir) => existsSync(join(dir, BEATS_FILE))).map(readPlugin)
}

function readPlugin(dir: string): Plugin | {readonly problems: Problem[]} {
  const file = join(dir, BEATS_FILE)
  let typed: unknown
  try {
    const text = readTyped(file) ?? ''
    typed = respelled(parseTypedJson({name: file, text, code: 'invalid-config', hint: ''}).value, fileSchema)
  } catch (error) {
    if (!(error instanceof WerkError)) throw error
    const [, where = file, message = error.message] = /^(.+?:\d+): (.*)/s.exec(error.message) ?? []
    return {problems: [{where, message}]}
  }
  const declared = fileSchema.safeParse(typed).data
  if (declared !== undefined) {
    const {plugin: name = basename(dir), produces, requires} = declared
    return {name, dir, file, produces: produces ?? [], requires: requires ?? []}
  }
  const problems = shapeIssues(fileSchema, typed).map(({path, message}) => ({
    where: [file, z.core.toDotPath(path)].filter(Boolean).join(': '),
    message,
  }))
  return {problems}
}

/** A receipt that nothing writes would hold its beat shut for ever. */
function* receiptProblems({dir, file, produces}: Plugin): Generator<Fate> {
  for (const [at, {marker, evidence}] of produces.entries()) {
    if (evidence.kind !== 'receipt') continue
    const {writtenBy} = evidence
    const writer = [dirname(dirname(dir)), dir]
      .map((base) => resolve(base, writtenBy))
      .find((path) => statOf(path)?.isFile())
    if (writer !== undefined && readText(writer)?.includes(marker)) continue
    const message = `${writtenBy} is said to write "${marker}", but ${writer ? 'never mentions it' : 'does not exist'}`
    yield {problem: {where: `${file}: produces[${at}]`, message}}
  }
}

function fateOf(requirement: Plugin['requires'][number], where: string, plugins: readonly Plugin[]): Fate {
  const {marker, from, before, optional, reason, alreadyEnforcedBy} = requirement
  if (!marker || !before) return {omitted: {id: where, why: 'it names no "marker" or no "before"'}}
  const id = `${before}-after-${marker}`
  if (alreadyEnforcedBy) return {omitted: {id, why: `${alreadyEnforcedBy} enforces it already`}}

  const sources = plugins.filter(({name}) => !from || name === from)
  if (sources.length === 0) {
    const message = `"${marker}" comes from ${from}, which is not among the plugins`
    return optional ? {omitted: {id, why: message}} : {problem: {where, message}}
  }
  const [product] = [...sources, ...plugins].flatMap(({name, produces}) =>
    produces.filter((each) => each.marker === marker).map(({evidence}) => ({name, evidence})),
  )
  if (product === undefined) return {problem: {where, message: `no plugin produces "${marker}"`}}
  const {name, evidence} = product
  if (evidence.kind === 'none') return {omitted: {id, why: `${name} leaves nothing that shows it: ${evidence.why}`}}

  const require = placeOf({marker, evidence}, name)
  const why = reason || `${before} needs "${marker}", which ${name} produces.`
  return {beat: {id, ...dispatchesOf(before), require, requireKind: 'file', reason: why}}
}

function placeOf({marker, evidence}: Plugin['produces'][number], plugin: string): string {
  if (evidence.kind !== 'artifact') return `${MARKER_FOLDER}/${marker}`
  return join(evidence.relativeTo ? `analysis/${plugin}` : '', evidence.path)
}
