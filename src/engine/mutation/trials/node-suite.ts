import {posix} from 'node:path'
import type {Settings} from '../../config/settings.ts'
import type {Folder} from '../../toolchains/folder.ts'
import {scriptFor} from '../../toolchains/stacks/node-scripts.ts'
import {fansOut, packagesOf} from '../../toolchains/stacks/node-workspace.ts'
import {isRunnerConfig, isTestFile} from '../../toolchains/test-files.ts'
import {shellQuote} from '../../words.ts'
import {type Tests, withoutLinters} from './linters.ts'
import type {Suite, Trial} from './trial.ts'

const RUNNER = /^((?:\w+=[\w./:=-]+ |cross-env |bun --bun )*)(vitest|jest)( run)?((?: [\w.=/:@-]+)*)$/
const IDLE_FLAGS = / --(?:run|ci|coverage|typecheck|silent|passWithNoTests|reporter=\S+)(?= |$)/g
// Ways to reach code without a plain import, which a runner's "related" does not follow.
const INDIRECT =
  /child_process|\bexeca\b|tinyexec|cross-spawn|worker_threads|\bWorker\(|createRequire|globalSetup|\b(?:import|require)\((?!\s*['"])/

/** The suite of a command that is nothing but vitest or jest. A script that does more is left as it is. */
export function nodeSuite(
  folder: Folder,
  {line, command}: Tests,
  file: string,
  {before, after}: Settings,
): Suite | undefined {
  const [, prefix = '', runner, run, typedArgs] = RUNNER.exec(line) ?? []
  if (typedArgs === undefined) return undefined
  const args = typedArgs.replace(IDLE_FLAGS, '')
  // A word that is no flag may choose test files, which "related" would take for sources. Or it is another command.
  const hasWords = / (?!--)/.test(args)
  if (hasWords && run === undefined) return undefined

  const start = `PATH="$PWD/node_modules/.bin:$PATH" ${prefix}`
  const path = shellQuote(`./${file}`)
  const briefly = `${/ --bail\b/.test(args) ? '' : ' --bail=1'} --coverage.enabled=false`
  const vitest = hasWords ? `vitest run${args}${briefly}` : `vitest related --run${args}${briefly} ${path}`
  const jest = `jest${args} --ci --bail --coverage=false --findRelatedTests ${path}`
  const afresh: Trial = {folder: folder.path, command: start + (runner === 'vitest' ? vitest : jest)}
  const isRelatedEnough = !reachesIndirectly(folder, runner === 'vitest')
  // `before` and `after` go round each run of the tests, and one process that stays up would get them only once.
  const staysUp = runner === 'vitest' && (before ?? after) === undefined
  const runtime = prefix.endsWith('bun --bun ') ? start.trimEnd() : `${start}node`
  return {
    whole: {folder: folder.path, command},
    related: staysUp ? [{...afresh, inVitest: {file, runtime, args}}, afresh] : [afresh],
    isRelatedEnough,
  }
}

/** Where a workspace's script builds and tests every package, the tests of a file's own package can go first. */
export function workspaceSuite(
  root: Folder,
  {line, command}: Tests,
  file: string,
  settings: Settings,
): Suite | undefined {
  const path = posix.join(root.path, file)
  const home = fansOut(line) ? packagesOf(root).findLast((each) => path.startsWith(`${each.path}/`)) : undefined
  const script = home && scriptFor('unit', home)
  if (home === undefined || script === undefined) return undefined
  const own = nodeSuite(
    home,
    withoutLinters(home, `npm run ${script.name}`),
    posix.relative(`/${home.path}`, `/${path}`),
    settings,
  )
  return own && {whole: {folder: root.path, command}, related: own.related, isRelatedEnough: false}
}

function reachesIndirectly(folder: Folder, missesRequire: boolean): boolean {
  const code = folder.files.filter((each) => /\.[cm]?[jt]sx?$/.test(each))
  const judges = code.filter((each) => isTestFile(each) || isRunnerConfig(each))
  if (folder.mentions(INDIRECT, ...judges) !== undefined) return true
  // The product, too, may load its own files in these ways. Vite does not see through `require`.
  const loadsOwn = /\bWorker\(|\bfork\(|\b(?:import|require)\((?!\s*['"])/
  const pattern = missesRequire ? new RegExp(`${loadsOwn.source}|\\brequire\\(\\s*['"]\\.`) : loadsOwn
  return folder.mentions(pattern, ...code) !== undefined
}
