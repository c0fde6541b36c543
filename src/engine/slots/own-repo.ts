import {copyFileSync, existsSync, mkdirSync, writeFileSync} from 'node:fs'
import {dirname, join} from 'node:path'
import {git, splitNul} from '../git/git.ts'
import {alternateLine} from '../git/object-store.ts'
import type {Repo} from '../git/repo.ts'
import {copyIndex} from '../git/snapshot.ts'
import {remove} from '../store/files.ts'

/** What a slot's repository takes over from the user's, so that git behaves there as it does at home. */
export interface RepoTraits {
  readonly config: string
  /** Tags, which `git describe` and many build tools read a version from. */
  readonly packedRefs: string
  /** Whether the file system folds case. */
  readonly ignoreCase: boolean
}

const CARRIED_SETTING =
  /^(?:core\.(?:autocrlf|eol|excludesfile|attributesfile|ignorecase|precomposeunicode|symlinks|filemode)|extensions\.objectformat|filter\..+|user\.(?:name|email))$/
const CARRIED_FILES = ['shallow', 'info/exclude', 'info/attributes']

export async function traitsOf({root}: Repo): Promise<RepoTraits> {
  const [listing, tags] = await Promise.all([
    git(['config', '--local', '--includes', '--list', '-z'], {cwd: root}),
    git(['for-each-ref', '--format=%(objectname) %(refname)', 'refs/tags'], {cwd: root}),
  ])
  const settings = splitNul(listing)
    .map((entry) => entry.split(/\n(.*)/s))
    .filter(([key = '']) => CARRIED_SETTING.test(key))
  const lines = settings.map(([key = '', value = 'true']) => {
    const [, section, subsection, name] = /^([^.]+)(?:\.(.*))?\.([^.]+)$/.exec(key) ?? []
    return `[${section}${subsection ? ` ${JSON.stringify(subsection)}` : ''}]\n${name} = ${JSON.stringify(value)}\n`
  })
  const format = settings.some(([key]) => key?.startsWith('extensions.')) ? 1 : 0
  return {
    config: `[core]\nrepositoryformatversion = ${format}\nfsmonitor = false\n[gc]\nauto = 0\n${lines.join('')}`,
    packedRefs: tags === '' ? '' : `${tags}\n`,
    ignoreCase: settings.some(([key, value]) => key === 'core.ignorecase' && value === 'true'),
  }
}

export interface OwnRepo {
  readonly root: string
  readonly source: Repo
  readonly traits: RepoTraits
  /** The object folder to borrow from. */
  readonly objects: string
  readonly head: string
  /** An index that matches the working tree. */
  readonly index: string
}

/**
 * Gives a checkout a new repository of its own, laid out as in gitrepository-layout(5). It borrows objects and has no
 * remote, so a stash, a branch, a setting or a push made in it reaches nobody else, and is gone with the next use.
 */
export function writeOwnRepo({root, source, traits, objects, head, index}: OwnRepo): void {
  const gitDir = join(root, '.git')
  remove(gitDir)
  for (const folder of ['objects/info', 'refs/heads', 'info']) mkdirSync(join(gitDir, folder), {recursive: true})
  const files = {
    HEAD: `${head}\n`,
    config: traits.config,
    'packed-refs': traits.packedRefs,
    'objects/info/alternates': `${alternateLine(objects)}\n`,
  }
  for (const [path, content] of Object.entries(files)) writeFileSync(join(gitDir, path), content)
  for (const path of CARRIED_FILES.filter((each) => existsSync(join(source.commonDir, each)))) {
    mkdirSync(dirname(join(gitDir, path)), {recursive: true})
    copyFileSync(join(source.commonDir, path), join(gitDir, path))
  }
  copyIndex(index, join(gitDir, 'index'))
}
