// A copy of an example in a repository of its own, and werk typed into it as a person would.
import {cpSync, mkdtempSync} from 'node:fs'
import {tmpdir} from 'node:os'
import {join, resolve} from 'node:path'
import {execa} from 'execa'
import {createRepo} from '../src/engine/git/create-repo.ts'
import {shellQuote} from '../src/engine/words.ts'
import {paint} from '../src/ui/text.ts'

export const WERK = resolve('dist/werk')

export interface ExampleCopy {
  readonly project: string
  /** Ends the script unless werk exits as expected. */
  type(args: readonly string[], expectedExit?: number): Promise<void>
}

export async function copyExample(source: string, name: string, firstCommit: string): Promise<ExampleCopy> {
  const folder = mkdtempSync(join(tmpdir(), 'werk-example-'))
  const project = join(folder, name)
  cpSync(source, project, {recursive: true})
  await createRepo(project, firstCommit)
  // Its slots go beside the copy, so that removing one folder removes it all.
  const env = {WERK_CACHE_DIR: join(folder, 'cache')}
  return {
    project,
    async type(args, expectedExit = 0): Promise<void> {
      console.log(`\n${paint('cyan', `$ werk ${args.map(shellQuote).join(' ')}`)}`)
      const stdio = ['ignore', 'inherit', 'inherit'] as const
      const {exitCode = 1} = await execa(WERK, args, {cwd: project, env, stdio, reject: false})
      if (exitCode !== expectedExit) process.exit(exitCode || 1)
    },
  }
}
