import {readdirSync} from 'node:fs'
import {basename, join, relative, resolve} from 'node:path'
import {badUsage} from '../../errors.ts'
import {git, splitNul} from '../../git/git.ts'
import {openRepo} from '../../git/repo.ts'
import {mergeBase} from '../../mutation/targets.ts'
import {isFolder} from '../../store/links.ts'
import {MOST_NESTING, readNamed, refusal, TOO_DEEP} from '../../typed/file.ts'
import {type FormFinding, findingsIn} from './form.ts'

const PLANS_FOLDER = 'docs/plans'
const MARKDOWN = /\.(?:md|markdown)$/i
const NO_PLAN = /^(?:readme|index|_?template)\./i
// The parser reads what is nested once more for each level.
const MARKER = String.raw`(?:>|[-*+][ \t]|\d{1,9}[.)][ \t])`
const NESTED_TOO_DEEPLY = new RegExp(
  `^(?:(?:[ \\t]*${MARKER}){${MOST_NESTING + 1}}|[ \\t]{${4 * MOST_NESTING},}${MARKER})`,
  'm',
)

export interface LintRequest {
  /** Files and folders. Without any, the plans in docs/plans. */
  readonly paths: readonly string[]
  readonly changed?: boolean | undefined
  readonly base?: string | undefined
}

export interface Linted {
  readonly files: readonly string[]
  readonly findings: readonly (FormFinding & {readonly file: string})[]
  readonly major: number
  readonly minor: number
}

export async function lintPlans(cwd: string, {paths, changed, base}: LintRequest): Promise<Linted> {
  if (paths.includes('')) throw badUsage('A path is empty', `Name a file or a folder, or none for ${PLANS_FOLDER}.`)
  const named = paths.map((path) => resolve(cwd, path))
  let chosen =
    named.length > 0
      ? named.flatMap((path) => (isFolder(path) ? plansIn(path) : path))
      : plansIn(join(openRepo(cwd).root, PLANS_FOLDER))
  if (changed || base !== undefined) chosen = await changedAmong(cwd, chosen, base)
  const files = chosen.map((file) => relative(cwd, file))
  const findings = files.flatMap((file) => findingsOf(cwd, file).map((finding) => ({file, ...finding})))
  const major = findings.filter(({grade}) => grade === 'major').length
  return {files, findings, major, minor: findings.length - major}
}

function findingsOf(cwd: string, file: string): FormFinding[] {
  const hint = 'Correct the file. Its form is described in docs/roadmap.md.'
  const typed = {name: file, text: readNamed(resolve(cwd, file), 1), code: 'unreadable', hint}
  const deepest = typed.text.search(NESTED_TOO_DEEPLY)
  if (deepest >= 0) throw refusal(typed, [{offset: deepest, message: TOO_DEEP}])
  try {
    return findingsIn(typed.text)
  } catch (error) {
    throw error instanceof RangeError ? refusal(typed, [{offset: 0, message: error.message}]) : error
  }
}

function plansIn(folder: string): string[] {
  const names = isFolder(folder) ? readdirSync(folder, {recursive: true, encoding: 'utf8'}) : []
  return names
    .filter((name) => MARKDOWN.test(name) && !NO_PLAN.test(basename(name)))
    .sort()
    .map((name) => join(folder, name))
}

/** With no main branch to compare with, as in a slot, nothing is known to be unchanged. */
async function changedAmong(cwd: string, files: readonly string[], typed: string | undefined): Promise<string[]> {
  const repo = openRepo(cwd)
  const {ref, commit} = await mergeBase(repo, typed)
  if (ref === 'HEAD' && typed === undefined) return [...files]
  const list = async (...args: string[]): Promise<string[]> => splitNul(await git(args, {cwd: repo.root}))
  const lists = await Promise.all([
    list('diff', '-z', '--name-only', '--no-renames', commit, '--'),
    list('ls-files', '-z', '--others', '--exclude-standard'),
  ])
  const changed = new Set(lists.flat().map((path) => join(repo.root, path)))
  return files.filter((file) => changed.has(file))
}
