import {readdirSync} from 'node:fs'
import {basename, join, relative, resolve} from 'node:path'
import {WerkError} from '../../errors.ts'
import {git, splitNul} from '../../git/git.ts'
import {openRepo} from '../../git/repo.ts'
import {mergeBase} from '../../mutation/targets.ts'
import {readText} from '../../store/files.ts'
import {isFolder} from '../../store/links.ts'
import {type FormFinding, findingsIn} from './form.ts'

const PLANS_FOLDER = 'docs/plans'
const MARKDOWN = /\.(?:md|markdown)$/i
const NO_PLAN = /^(?:readme|index|_?template)\./i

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
  const text = readText(resolve(cwd, file), {maxMegabytes: 1})
  if (text === undefined) throw new WerkError(`There is no file ${file}`, {code: 'no-file', hint: 'Check the path.'})
  try {
    return findingsIn(text)
  } catch (cause) {
    if (!(cause instanceof RangeError)) throw cause
    throw new WerkError(`${file} nests too deeply`, {code: 'unreadable', hint: 'Flatten its lists and quotes.', cause})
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
