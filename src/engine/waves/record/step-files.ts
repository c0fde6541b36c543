// Where authored steps are kept, and whether one is still the file that was verified.
import {basename, dirname, join} from 'node:path'
import {readText} from '../../store/files.ts'
import {sha256} from '../../store/hash.ts'
import type {Node} from '../design/design.ts'
import {digestOf} from '../design/digest.ts'
import {LANGUAGES, type Language, stepPath} from '../design/languages.ts'
import {type DesignRun, fileOf} from './runs.ts'
import {entryOf} from './state.ts'

// The plugin marks a file that is yet to be written with this.
const STUB = 'ARBEITSPLAN-STUB'

export interface StepFile {
  readonly language: Language
  readonly name: string
  /** In the run's folder. */
  readonly file: string
  /** In a slot, where the node's command finds it. */
  readonly path: string
  /** A digest of all that the step has to do. */
  readonly contract: string
}

export function stepFileOf({dir, design}: DesignRun, {id, script, output_schema}: Node): StepFile | undefined {
  const language = script?.author ? LANGUAGES.get(script.runtime) : undefined
  if (script === undefined || language === undefined) return undefined
  const {author, command, expectExit, parse, runtime} = script
  const name = `${id}.${language.extension}`
  const contract = digestOf({author, command, expectExit, output_schema, parse, runtime})
  return {language, name, file: join(dir, 'steps', name), path: stepPath(design.name, id, language), contract}
}

/** Where a text is kept once another has taken its place. */
export function earlierCopy(file: string, text: string): string {
  return join(dirname(file), 'earlier', `${sha256(text).slice(0, 8)}.${basename(file)}`)
}

/** The step that the project has already: saved beside the design, or left by the plugin. */
export function projectsOwn(run: DesignRun, {name, path}: StepFile): string | undefined {
  const places = [join(dirname(fileOf(run)), `${run.design.name}.steps`, name), join(run.repo.root, path)]
  return places.map((place) => readText(place)).find((text) => text !== undefined && !text.includes(STUB))
}

/** A step's text, if that very text has been verified against the contract as it is now. */
export function pinnedText(run: DesignRun, node: Node): string | undefined {
  const step = stepFileOf(run, node)
  const record = entryOf(run.state.steps, node.id)
  const text = step && readText(step.file)
  if (text === undefined || record === undefined || record.problem !== undefined) return undefined
  return record.contract === step?.contract && record.sha256 === sha256(text) ? text : undefined
}

export function verifiedSteps(run: DesignRun): (StepFile & {readonly text: string})[] {
  return run.design.nodes.flatMap((node) => {
    const [step, text] = [stepFileOf(run, node), pinnedText(run, node)]
    return step === undefined || text === undefined ? [] : {...step, text}
  })
}
