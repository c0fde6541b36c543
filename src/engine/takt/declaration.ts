import {realpathSync} from 'node:fs'
import {WerkError} from '../errors.ts'
import {findIn, foldsCase, type Project, projectsAround} from '../project/project.ts'
import {type Mistake, placeIn, readTyped, refusal, refuseDamage, type TypedFile} from '../typed/file.ts'
import {parseTypedJson, type TypedJson} from '../typed/json.ts'
import type {Beat} from './beat.ts'
import {jsonStartIn} from './fence.ts'
import type {Finding} from './fields.ts'
import {type BeatsRead, readBeats} from './read-beats.ts'

export const DECLARATION = '.claude/takt.local.md'
const MOST_ERRORS_SHOWN = 5
const MOST_PROBLEMS_LISTED = 100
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
  readonly file: TypedFile
  readonly json: TypedJson
}

/** The projects around `folder` that declare beats, nearest first. */
export function declaringProjects(folder: string): Project[] {
  return projectsAround(realpathSync(folder)).filter((project) => findIn(project, DECLARATION) !== undefined)
}

/** Every declaration that applies in `folder`, nearest first. */
export function declarationsAround(folder: string): Declaration[] {
  return declaringProjects(folder).map(loadDeclaration)
}

export function noDeclaration(folder: string): WerkError {
  return new WerkError(`No beats are declared for ${folder}`, {
    code: 'no-declaration',
    hint: `Create ${DECLARATION} in the project's root. For an example, run: werk takt check --help`,
  })
}

/** Throws, with the line and the cause, unless every beat can be enforced. */
export function loadDeclaration(project: Project): Declaration {
  const {file, json, runId, beats, findings} = parseDeclaration(project)
  const errors = findings.filter(isError)
  if (errors.length === 0) return {project, file: file.name, runId, beats, ignoreCase: foldsCase(file.name)}
  throw refusal(file, json.locate(errors, MOST_ERRORS_SHOWN).toSorted(byOffset))
}

/** Lists the problems of the declarations that apply in `folder`. Throws only if there is no JSON to look at. */
export function validateDeclarations(folder: string): Validation {
  const all = declaringProjects(folder).map(parseDeclaration)
  if (all.length === 0) throw noDeclaration(folder)
  const problems = all.flatMap(problemsOf)
  const beats = all.flatMap((each) => each.beats).length
  return {valid: !problems.some(isError), files: all.map(({file}) => file.name), beats, problems}
}

/** The JSON of a declaration, whatever it says. */
export function readDeclared(path: string): {file: TypedFile; json: TypedJson} {
  const file = {name: path, text: readTyped(path) ?? '', code: 'invalid-declaration', hint: REPAIR}
  const start = jsonStartIn(file.text)
  if (start !== undefined) return {file, json: parseTypedJson(file, {start})}
  refuseDamage(file)
  throw refusal(file, [{offset: 0, message: 'there is no ```json fence with the beats in it'}])
}

function parseDeclaration(project: Project): Parsed {
  const path = findIn(project, DECLARATION)
  if (path === undefined) throw noDeclaration(project.root)
  const {file, json} = readDeclared(path)
  return {file, json, ...readBeats(json.value, project.roots)}
}

function problemsOf({file, json, findings}: Parsed): Problem[] {
  const fitsAll = findings.length <= MOST_PROBLEMS_LISTED
  const listed = fitsAll || !findings.some(isError) ? findings : findings.filter(isError)
  const located = json.locate(listed, MOST_PROBLEMS_LISTED).toSorted(byOffset)
  const later = file.text.indexOf('"beats"', json.end)
  const message = 'these beats are ignored: only the first JSON block counts'
  if (later !== -1) located.push({severity: 'warning', path: [], offset: later, message})
  return located.map(({severity, message, offset}) => ({severity, message, where: placeIn(file, offset)}))
}

function isError({severity}: Pick<Finding, 'severity'>): boolean {
  return severity === 'error'
}

function byOffset(a: Mistake, b: Mistake): number {
  return a.offset - b.offset
}
