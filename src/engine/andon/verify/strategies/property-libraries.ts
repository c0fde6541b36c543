import {lstatSync} from 'node:fs'
import {join} from 'node:path'
import {pathToFileURL} from 'node:url'
import {runGit} from '../../../git/git.ts'
import {type ObjectStore, runStoreGit} from '../../../git/object-store.ts'
import type {Repo} from '../../../git/repo.ts'
import type {Env} from '../../../process/environment.ts'
import {writeAtomically} from '../../../store/files.ts'
import countCases from './count-cases.mjs' with {type: 'text'}

/** A library that generates cases and shrinks them. A loop over random numbers is not one. */
export interface PropertyLibrary {
  readonly name: string
  /** An extended regular expression for a line that declares or imports it, and the files that may have one. */
  readonly mention: string
  readonly mentionedIn: readonly string[]
  /** The variables under which it tells how many cases passed. The command may write to `folder`. */
  readonly listen: (folder: string) => Env
  readonly cases: (output: string, folder: string) => number
  /** The shrunk counterexample, in the library's own words. */
  readonly counterexample: (output: string) => string | undefined
}

const extended = (name: string, more: string): Env => ({[name]: `${process.env[name] ?? ''} ${more}`.trim()})

const fastCheck: PropertyLibrary = {
  name: 'fast-check',
  mention: `["']@?fast-check["'/]`,
  mentionedIn: ['*package.json', '*.js', '*.[cm]js', '*.ts', '*.[cm]ts', '*.[jt]sx'],
  listen(folder): Env {
    const script = join(folder, 'count-cases.mjs')
    writeAtomically(script, countCases)
    return {WERK_CASES: folder, ...extended('NODE_OPTIONS', `--import=${pathToFileURL(script)}`)}
  },
  // Jest and Bun load a copy that werk cannot count in. There the test prints the count that fc.check returns.
  cases: (output, folder) =>
    lstatSync(join(folder, 'fast-check'), {throwIfNoEntry: false})?.size ?? sumOf(output, /\bnumRuns"?: ?(\d+)/g),
  counterexample(output): string | undefined {
    const [, seed, example] =
      /Property failed after \d+ tests[\s#]+(\{ seed: .*\})[\s#]+Counterexample: (.*)/.exec(output) ?? []
    return example && `${example} ${seed}`
  },
}

const hypothesis: PropertyLibrary = {
  name: 'Hypothesis',
  mention: `(^|from |import |["'])hypothesis($|[][ .=<>~!"',])`,
  mentionedIn: ['*.py', '*pyproject.toml', '*requirements*.txt', '*Pipfile', '*setup.cfg'],
  listen: () => extended('PYTEST_ADDOPTS', '--hypothesis-show-statistics'),
  cases: (output) => sumOf(output, /^\s*- (\d+) passing\b/gm),
  counterexample(output): string | undefined {
    // A case that was merely slow on a busy machine says nothing about the code.
    if (/hypothesis\.errors\.(?:DeadlineExceeded|Flaky)/.test(output)) return undefined
    const call =
      /(?:Falsifying (?:explicit )?example|Failing (?:test case|explicit example)): (\w+\([\s\S]{0,4000}?\n[E |]*\)$)/m.exec(
        output,
      )?.[1]
    return call
      ?.replace(/ +# .*/g, '')
      .replace(/\n(?:E\b)?[ |]*/g, ' ')
      .replace('( ', '(')
      .replace(/,? \)$/, ')')
  },
}

export const PROPERTY_LIBRARIES: readonly PropertyLibrary[] = [fastCheck, hypothesis]

/** The libraries that a checkout, or a tree in a store, declares or imports. */
export async function propertyLibrariesIn(
  where: Repo | {readonly store: ObjectStore; readonly tree: string},
): Promise<PropertyLibrary[]> {
  const isMentioned = async ({mention, mentionedIn}: PropertyLibrary): Promise<boolean> => {
    const grep = (place: string): string[] => ['grep', '-qIE', '-e', mention, place, '--', ...mentionedIn]
    const {exit} = await ('tree' in where
      ? runStoreGit(where.store, grep(where.tree), {answers: [1]})
      : runGit(grep('--untracked'), {cwd: where.root, answers: [1]}))
    return exit === 0
  }
  const found = await Promise.all(PROPERTY_LIBRARIES.map(isMentioned))
  return PROPERTY_LIBRARIES.filter((_, at) => found[at])
}

function sumOf(output: string, counts: RegExp): number {
  return output.matchAll(counts).reduce((sum, [, amount]) => sum + Number(amount), 0)
}
