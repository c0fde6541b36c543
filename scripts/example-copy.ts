import {cpSync, mkdtempSync} from 'node:fs'
import {tmpdir} from 'node:os'
import {join, resolve} from 'node:path'
import {type ExecaMethod, execa} from 'execa'
import {createRepo} from '../src/engine/git/create-repo.ts'

export const WERK = resolve('dist/werk')
export const CHANGE = 'add a per-key rate limit to the search endpoint, covered by test/ratelimit.test.js'
export const COMPILE = [
  ...['plan', 'compile', CHANGE],
  ...['ratelimit', 'search'].flatMap((name) => ['--check', `node --test test/${name}.test.js`]),
  ...['--scope', 'src/**'],
  ...['right', 'subtly-wrong', 'cannot-run'].flatMap((name) => ['--agent', name]),
  ...['--referee', 'none'],
]

export interface ExampleCopy {
  /** Holds the project and its slots, so that removing one folder removes it all. */
  readonly folder: string
  readonly project: string
  /** Runs a program in the project. */
  readonly run: ExecaMethod
}

/** A copy of example/, as a repository of its own. */
export async function copyExample(): Promise<ExampleCopy> {
  const folder = mkdtempSync(join(tmpdir(), 'werk-example-'))
  const project = join(folder, 'search-api')
  cpSync('example', project, {recursive: true})
  await createRepo(project, 'A search endpoint, and a failing test for its rate limit')
  return {folder, project, run: execa({cwd: project, env: {WERK_CACHE_DIR: join(folder, 'cache')}})}
}
