import {posix} from 'node:path'
import {git, splitNul} from './git.ts'
import type {Repo} from './repo.ts'

/** The tracked and untracked files of a checkout. */
export async function filesIn({root}: Repo): Promise<string[]> {
  const list = async (...flags: string[]): Promise<string[]> =>
    splitNul(await git(['ls-files', '-z', ...flags], {cwd: root}))
  const [known, deleted] = await Promise.all([list('--cached', '--others', '--exclude-standard'), list('--deleted')])
  return [...new Set(known).difference(new Set(deleted))]
}

/** The folders that hold these files, at any depth, and the root as `.` */
export function foldersOf(files: Iterable<string>): Set<string> {
  const folders = new Set(['.'])
  for (const file of files) for (let up = posix.dirname(file); !folders.has(up); up = posix.dirname(up)) folders.add(up)
  return folders
}
