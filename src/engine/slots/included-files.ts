import {constants, cpSync, existsSync, mkdirSync, realpathSync} from 'node:fs'
import {dirname, join} from 'node:path'
import {git, joinNul, splitNul} from '../git/git.ts'
import type {Repo} from '../git/repo.ts'
import {remove} from '../store/files.ts'
import {readTyped, refusal, refuseDamage} from '../typed/file.ts'

const INCLUDE_FILE = '.worktreeinclude'

/** The ignored files that .worktreeinclude names, in gitignore syntax. */
export async function includedFiles({root}: Repo): Promise<string[]> {
  const text = readTyped(join(root, INCLUDE_FILE))
  if (text === undefined) return []
  // git would read either as patterns that match nothing.
  const file = {name: INCLUDE_FILE, text, code: 'invalid-config', hint: `Correct ${INCLUDE_FILE}.`}
  refuseDamage(file)
  if (text.trim().includes('\r') && !text.includes('\n'))
    throw refusal(file, [{offset: 0, message: 'its lines end in CR alone: save it with LF or CRLF'}])
  const named = await git(['ls-files', '-z', '--others', '--ignored', `--exclude-from=${INCLUDE_FILE}`], {cwd: root})
  // A pattern such as `.env` also finds files of that name inside installed packages.
  const files = splitNul(named).filter((path) => !/\/$|(?:^|\/)(?:node_modules|site-packages)\//.test(path))
  // This command has no literal pathspecs, and would take a leading colon for magic.
  const input = joinNul(files.map((path) => `./${path}`))
  const ignored = await git(['check-ignore', '-z', '--stdin'], {cwd: root, input, answers: [1]})
  return splitNul(ignored).map((path) => path.slice('./'.length))
}

export function copyIncludedFiles(files: readonly string[], from: string, to: string): void {
  for (const path of files) {
    const target = join(to, path)
    // The tree may hold a link where the checkout has a folder, and nothing is written through one.
    if (!existsSync(join(from, path)) || !staysInside(dirname(target))) continue
    mkdirSync(dirname(target), {recursive: true})
    remove(target)
    cpSync(join(from, path), target, {
      dereference: true,
      recursive: true,
      preserveTimestamps: true,
      mode: constants.COPYFILE_FICLONE,
    })
  }
}

/** The ignored files and folders of the checkout that some failing output mentions: a slot does not have them. */
export async function ignoredFilesNamedIn({root}: Repo, slotRoot: string, output: string): Promise<string[]> {
  const args = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory', '--no-empty-directory']
  const complaints = output
    .split('\n')
    .filter((line) => /ENOENT|no such|not found|cannot (?:find|open)|no module/i.test(line))
  if (complaints.length === 0) return []
  const words = new Set(complaints.flatMap((line) => [...line.split(/[^\w.-]+/), ...line.split(/\W+/)]))
  return splitNul(await git(args, {cwd: root})).filter((path) => {
    const name = path.split('/').findLast((part) => part !== '') ?? ''
    const isNamed = words.has(name) || words.has(name.replace(/(?<=.)\.(?:py|[cm]?[jt]s)$/, ''))
    return isNamed && !existsSync(join(slotRoot, path)) && !/^(?:node_modules|__pycache__|\.?venv)$/.test(name)
  })
}

/** Whether no link leads to a folder, or to where it would be made. */
export function staysInside(folder: string): boolean {
  return existsSync(folder) ? realpathSync(folder) === folder : staysInside(dirname(folder))
}
