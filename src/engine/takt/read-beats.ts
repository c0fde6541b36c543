import {isAbsolute, join} from 'node:path'
import {isWithin} from '../store/links.ts'
import {isObject, isRunId, isText} from '../values.ts'
import {type Beat, MARKER_FOLDER, MARKER_KINDS} from './beat.ts'
import {Fields, type Finding, shown} from './fields.ts'
import {readGates} from './read-gates.ts'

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
