import {realpathSync} from 'node:fs'
import {WerkError} from '../errors.ts'
import {findIn, foldsCase, type Project, projectsAround} from '../project/project.ts'
import {readText} from '../store/files.ts'
import {tryJson} from '../values.ts'
import type {Beat} from './beat.ts'
import {findJsonBlock, type JsonBlock, MAX_NESTING} from './fence.ts'
import {type Finding, shown} from './fields.ts'
import {type BeatsRead, readBeats} from './read-beats.ts'

export const DECLARATION = '.claude/takt.local.md'
const MAX_MEGABYTES = 1
const MOST_ERRORS_SHOWN = 5
const REPAIR = `Correct ${DECLARATION}, or delete it. To check it, run: werk takt check`

/** The beats of one project, all of which can be enforced. */
export interface Declaration {
  readonly project: Project
  readonly file: string
  readonly runId: string | undefined
  readonly beats: readonly Beat[]
  readonly ignoreCase: boolean
}

interface Problem {
  readonly severity: Finding['severity']
  /** `file:line` */
  readonly where: string
  readonly message: string
}

export interface Validation {
  readonly valid: boolean
  readonly files: readonly string[]
  readonly beats: number
  readonly problems: readonly Problem[]
}

interface Parsed extends BeatsRead {
  readonly file: string
  readonly text: string
  readonly block: JsonBlock
}

// Only a declaration with something to repair or report needs this parser, so the hook seldom pays for it.
const loadJsonc = (): Promise<typeof import('../project/jsonc.ts')> => import('../project/jsonc.ts')

/** The projects around `folder` that declare beats, nearest first. */
export function declaringProjects(folder: string): Project[] {
  return projectsAround(realpathSync(folder)).filter((project) => findIn(project, DECLARATION) !== undefined)
}

/** Every declaration that applies in `folder`, nearest first. */
export function declarationsAround(folder: string): Promise<Declaration[]> {
  return Promise.all(declaringProjects(folder).map(loadDeclaration))
}

export function noDeclaration(folder: string): WerkError {
  return new WerkError(`No beats are declared for ${folder}`, {
    code: 'no-declaration',
    hint: `Create ${DECLARATION} in the project's root. For an example, run: werk takt check --help`,
  })
}

/** Throws, with the line and the cause, unless every beat can be enforced. */
export async function loadDeclaration(project: Project): Promise<Declaration> {
  const parsed = await parseDeclaration(project)
  const {file, runId, beats, findings} = parsed
  const errors = findings.filter(({severity}) => severity === 'error').slice(0, MOST_ERRORS_SHOWN)
  if (errors.length === 0) return {project, file, runId, beats, ignoreCase: foldsCase(file)}
  const [first = '', ...rest] = (await locate(parsed, errors)).map(({where, message}) => `${where}: ${message}`)
  throw new WerkError(first, {code: 'invalid-declaration', reason: rest.join('\n') || undefined, hint: REPAIR})
}

/** Lists every problem of the declarations that apply in `folder`. Throws only if there is no JSON to look at. */
export async function validateDeclarations(folder: string): Promise<Validation> {
  const all = await Promise.all(declaringProjects(folder).map(parseDeclaration))
  if (all.length === 0) throw noDeclaration(folder)
  const problems = (await Promise.all(all.map(problemsOf))).flat()
  const valid = problems.every(({severity}) => severity !== 'error')
  return {valid, files: all.map(({file}) => file), beats: all.flatMap(({beats}) => beats).length, problems}
}

/** The findings, and what the JSON parser drops before anything reads it. */
async function problemsOf(parsed: Parsed): Promise<Problem[]> {
  const {file, text, block, findings} = parsed
  const {lineAt, repeatedKeys} = await loadJsonc()
  const warning = (offset: number, message: string): Problem => ({
    severity: 'warning',
    where: `${file}:${lineAt(text, offset)}`,
    message,
  })
  const later = text.indexOf('"beats"', block.end)
  return [
    ...(await locate(parsed, findings)),
    ...repeatedKeys(text.slice(block.start, block.end)).map(({key, offset}) =>
      warning(block.start + offset, `${shown(key)} is given twice, and the earlier one is ignored`),
    ),
    ...(later === -1 ? [] : [warning(later, 'these beats are ignored: only the first JSON block counts')]),
  ]
}

async function parseDeclaration(project: Project): Promise<Parsed> {
  const file = findIn(project, DECLARATION)
  if (file === undefined) throw noDeclaration(project.root)
  const text = readText(file, {maxMegabytes: MAX_MEGABYTES}) ?? ''
  const unreadable = async (offset: number, message: string): Promise<WerkError> =>
    new WerkError(`${file}:${(await loadJsonc()).lineAt(text, offset)}: ${message}`, {
      code: 'invalid-declaration',
      hint: REPAIR,
    })

  const block = findJsonBlock(text)
  if (block === undefined) throw await unreadable(0, 'there is no ```json fence with the beats in it')
  if (block.isTooDeep) throw await unreadable(block.end, `the JSON nests deeper than ${MAX_NESTING}`)

  const json = text.slice(block.start, block.end)
  const strict = tryJson(json)
  const result = strict === undefined ? (await loadJsonc()).parseJsonc(json) : {value: strict}
  if ('error' in result) throw await unreadable(block.start + result.offset, `the JSON is broken: ${result.error}`)
  return {file, text, block, ...readBeats(result.value, project.roots)}
}

async function locate({file, text, block}: Parsed, findings: readonly Finding[]): Promise<Problem[]> {
  const {jsoncLocator, lineAt} = await loadJsonc()
  const offsetOf = jsoncLocator(text.slice(block.start, block.end))
  return findings
    .map(({severity, path, message}) => ({severity, message, offset: block.start + offsetOf(path)}))
    .toSorted((a, b) => a.offset - b.offset)
    .map(({offset, ...problem}) => ({...problem, where: `${file}:${lineAt(text, offset)}`}))
}
