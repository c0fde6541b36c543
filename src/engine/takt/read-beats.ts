import {isAbsolute, join} from 'node:path'
import {globProblem, hasWildcard, normalizeGlob} from '../globs.ts'
import {isWithin} from '../project/links.ts'
import {isObject, isRunId, isText} from '../project/values.ts'
import {didYouMean} from '../suggest.ts'
import {
  type Beat,
  DISPATCH_TOOLS,
  EDIT_TOOLS,
  isOneOf,
  MARKER_FOLDER,
  MARKER_KINDS,
  TOOL_NAMES,
  TOOLS,
  type Tool,
} from './beat.ts'
import {Fields, type Finding, shown} from './fields.ts'

const MAX_BEATS = 2000
// "arbeitsplan" says which plan a declaration was generated from.
const TOP_KEYS = ['beats', 'runId', 'arbeitsplan', '$schema'] as const
const BEAT_KEYS = [
  'id',
  'tools',
  'paths',
  'skills',
  'commands',
  'require',
  'requireKind',
  'reason',
  'proof',
  'when',
] as const
// Nothing can be wrong with most globs, and telling so at once spares the hook all the patterns that say what is.
const PLAIN_GLOB = /^[\w*./:-]{1,200}$/
type BeatFields = Fields<(typeof BEAT_KEYS)[number]>

export interface BeatsRead {
  readonly runId?: string | undefined
  readonly beats: readonly Beat[]
  readonly findings: readonly Finding[]
}

/** Turns a declaration's JSON into beats. `roots` are the folders that an absolute glob may start with. */
export function readBeats(json: unknown, roots: readonly string[]): BeatsRead {
  const findings: Finding[] = []
  const top = new Fields(isObject(json) ? json : {}, TOP_KEYS, [], findings)
  const typedRunId = top.value('runId')
  const runId = isRunId(typedRunId) ? typedRunId : undefined
  if (runId !== typedRunId) {
    top.note('error', 'runId', `"runId" must be 1 to 64 of A-Z a-z 0-9 . _ - without "..", not ${shown(typedRunId)}`)
  }

  const list = top.value('beats')
  if (!Array.isArray(list) || list.length > MAX_BEATS) {
    top.note('error', 'beats', `the declaration must be {"beats": [...]}, a list of at most ${MAX_BEATS} beats`)
    return {beats: [], findings}
  }
  if (list.length === 0) top.note('warning', 'beats', '"beats" is empty, so nothing is gated')

  const ids = new Set<string>()
  const beats = list.flatMap((entry: unknown, index) => {
    const path = [...top.pathOf('beats'), index]
    if (!isObject(entry)) {
      findings.push({severity: 'error', path, message: `a beat must be an object, not ${shown(entry)}`})
      return []
    }
    const fields = new Fields(entry, BEAT_KEYS, path, findings)
    const beat = readBeat(fields, runId, roots)
    if (ids.has(beat.id)) fields.note('warning', 'id', `an earlier beat is also named '${beat.id}'`)
    ids.add(beat.id)
    return beat
  })
  return {runId, beats, findings}
}

function readBeat(fields: BeatFields, runId: string | undefined, roots: readonly string[]): Beat {
  for (const key of ['id', 'reason'] as const) {
    if (fields.value(key) === undefined) fields.note('warning', key, `the beat has no "${key}" to show in a denial`)
  }
  const id = fields.text('id', 'warning') ?? 'unnamed beat'
  return {
    id,
    ...readGates(fields, id, roots),
    ...readMarker(fields, id, runId),
    reason: fields.text('reason', 'warning') ?? 'The repository declares that this step comes first.',
    proof: fields.text('proof'),
    when: readWhen(fields),
  }
}

function readGates(
  fields: BeatFields,
  id: string,
  roots: readonly string[],
): Pick<Beat, 'tools' | 'paths' | 'skills' | 'commands'> {
  const tools = readTools(fields)
  const paths = readGlobs(fields, 'paths').flatMap((glob) => pathGlobs(glob, roots))
  const skills = readGlobs(fields, 'skills')
  const commands = readCommands(fields)

  const lists = [
    {key: 'paths', globs: paths, family: [...EDIT_TOOLS, 'Bash']},
    {key: 'skills', globs: skills, family: DISPATCH_TOOLS},
  ] as const
  const given = lists.filter(({globs}) => globs.length > 0)
  const unused = given.filter(({family}) => !tools.some((tool) => isOneOf(family, tool)))
  const severity = unused.length === given.length && commands.length === 0 ? 'error' : 'warning'
  for (const {key, family} of unused) {
    fields.note(severity, key, `"${key}" of beat '${id}' gates nothing: "tools" has none of ${family.join(', ')}`)
  }
  if (given.length === 0 && commands.length === 0) {
    fields.note('error', 'paths', `beat '${id}' gates nothing: give it "paths", "skills" or "commands"`)
  }
  return {tools, paths, skills, commands}
}

function readTools(fields: BeatFields): readonly Tool[] {
  const names = fields.texts('tools').flatMap((text) => text.split(/\s*[|,]\s*/))
  if (names.length === 0 || names.includes('*')) return TOOLS
  return names.flatMap((name) => {
    const tool =
      TOOL_NAMES.get(name) ?? TOOL_NAMES.entries().find(([each]) => each.toLowerCase() === name.toLowerCase())?.[1]
    if (tool !== undefined) return tool
    const guess = didYouMean(
      name,
      [...TOOL_NAMES.keys()].map((each) => each.toLowerCase()),
    )
    if (guess === undefined)
      fields.note('warning', 'tools', `${shown(name)} is ignored: beats gate ${TOOLS.join(', ')}`)
    else fields.note('error', 'tools', `${shown(name)} is not a tool; did you mean "${guess}"?`)
    return []
  })
}

function readGlobs(fields: BeatFields, key: 'paths' | 'skills'): string[] {
  const globs = fields.texts(key)
  for (const glob of globs.filter((each) => !PLAIN_GLOB.test(each))) {
    const problem = globProblem(glob, {mayLeaveRoot: true}) ?? typingProblem(glob)
    if (problem !== undefined) fields.note('error', key, `${shown(glob)} in "${key}" ${problem}`)
  }
  return globs
}

function readCommands(fields: BeatFields): string[] {
  return fields.texts('commands').map((typed) => {
    if (/&&|[|;\n]/.test(typed))
      fields.note('error', 'commands', `${shown(typed)} is not one command; list each by itself`)
    // People copy these from Claude Code's permission rules: `Bash(git push:*)`.
    return typed.replace(/^Bash\((.+?)(?::\*)?\)$|:\*$/, '$1')
  })
}

/** Slips that leave a valid glob, but one that matches nothing. */
function typingProblem(glob: string): string | undefined {
  if (/^\^|\.[*+]\\|\\\.\w+\$?$|\.\w+\$$/.test(glob)) return 'is a regular expression; write a glob, such as "src/*.ts"'
  if (/\\(?![[\](){}])|[\b\f\n\r\t]/.test(glob)) return 'has a backslash; separate folders with "/"'
  if (/,\s|[,;|\s]\*\./.test(glob.replace(/\{[^{}]*\}|\([^()]*\)/g, '')))
    return 'is several globs; give each a string of its own'
  return undefined
}

/** The glob relative to the project. A name without wildcards may be a folder, and then stands for all below it. */
function pathGlobs(typed: string, roots: readonly string[]): string[] {
  const root = roots.find((each) => isWithin(typed, each))
  const glob = normalizeGlob(typed.slice(root?.length ?? 0))
  return hasWildcard(glob) ? [glob] : [glob, `${glob}/**`]
}

function readMarker(
  fields: BeatFields,
  id: string,
  runId: string | undefined,
): Pick<Beat, 'require' | 'marker' | 'requireKind'> {
  const require = fields.text('require') ?? ''
  const standsAlone = runId === undefined || isAbsolute(require) || isWithin(require, MARKER_FOLDER)
  const marker = join(standsAlone ? '' : `${MARKER_FOLDER}/${runId}`, require, '.')
  if (fields.value('require') === undefined) {
    fields.note('error', 'require', `beat '${id}' has no "require": name its marker, such as ".takt/done"`)
  } else if (require !== '' && marker === '.') {
    fields.note('error', 'require', '"require" is the project itself, which always exists')
  } else if (isAbsolute(require)) {
    fields.note('warning', 'require', '"require" is an absolute path, which other machines may not have')
  } else if (!standsAlone && require.includes('/')) {
    fields.note('warning', 'require', `with a "runId", this marker is looked for at ${marker}`)
  }

  const typedKind = fields.text('requireKind')?.toLowerCase() ?? 'any'
  const requireKind = MARKER_KINDS.find((kind) => kind === typedKind)
  if (requireKind === undefined) {
    fields.note('error', 'requireKind', `"requireKind" must be "any", "file" or "dir", not ${shown(typedKind)}`)
  }
  return {require, marker, requireKind: requireKind ?? 'any'}
}

function readWhen(fields: BeatFields): Beat['when'] {
  const when = fields.value('when')
  if (when === undefined) return undefined
  const inner = new Fields(isObject(when) ? when : {}, ['path', 'equals'], fields.pathOf('when'), fields.findings)
  const [path, equals] = [inner.value('path'), inner.value('equals')]
  if (!isText(path) || !isObject(equals) || Object.keys(equals).length === 0) {
    fields.note(
      'error',
      'when',
      '"when" must be {"path": "state.json", "equals": {"key": "value"}}, with at least one key',
    )
  } else if (isAbsolute(path) || path.split('/').includes('..')) {
    inner.note('error', 'path', `"path" of "when" must be relative and without "..", not ${shown(path)}`)
  } else return {path: join(path), equals}
  return undefined
}
