import {WerkError} from '../../errors.ts'
import type {Repo} from '../../git/repo.ts'
import {findIn, rootProject} from '../../project/project.ts'
import {DECLARATION, readDeclared} from '../../takt/declaration.ts'

export interface Declared {
  /** In a linked worktree it may be the main checkout's. */
  readonly file: string
  /** Undefined if the file holds none that can be read. */
  readonly json: unknown
}

/** The declaration that applies at the root of a checkout, if there is one. */
export function declaredAt(repo: Repo): Declared | undefined {
  const file = findIn(rootProject(repo), DECLARATION)
  return file === undefined ? undefined : {file, json: jsonIn(file)}
}

function jsonIn(file: string): unknown {
  try {
    return readDeclared(file).json.value
  } catch (error) {
    if (error instanceof WerkError) return undefined
    throw error
  }
}
