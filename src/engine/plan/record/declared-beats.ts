import {lstatSync} from 'node:fs'
import {WerkError} from '../../errors.ts'
import type {Repo} from '../../git/repo.ts'
import {parseJsonc} from '../../project/jsonc.ts'
import {placesOf, rootProject} from '../../project/project.ts'
import {readText} from '../../store/files.ts'
import {statOf} from '../../store/links.ts'
import {DECLARATION} from '../../takt/declaration.ts'
import {findJsonBlock} from '../../takt/fence.ts'

export interface Declared {
  /** In a linked worktree it may be the main checkout's. */
  readonly file: string
  /** Undefined if the file holds none that can be read. */
  readonly json: unknown
}

/** The declaration that applies at the root of a checkout, if there is one. */
export function declaredAt(repo: Repo): Declared | undefined {
  const file = placesOf(rootProject(repo), DECLARATION).find((path) => statOf(path, lstatSync) !== undefined)
  return file === undefined ? undefined : {file, json: jsonIn(file)}
}

function jsonIn(file: string): unknown {
  try {
    const text = readText(file, {maxMegabytes: 1}) ?? ''
    const block = findJsonBlock(text)
    const parsed = block && parseJsonc(text.slice(block.start, block.end))
    return parsed && 'value' in parsed ? parsed.value : undefined
  } catch (error) {
    if (error instanceof WerkError) return undefined
    throw error
  }
}
