import {
  chmodSync,
  linkSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import {dirname, join} from 'node:path'
import {hasCode, WerkError} from '../errors.ts'

const MEGABYTE = 1024 * 1024
const OWNERS_RIGHTS = 0o700

/** Reads a UTF-8 text file, without its byte order mark. Undefined if there is no such file. */
export function readText(path: string, {maxMegabytes = 16, decode = strictUtf8} = {}): string | undefined {
  try {
    if (statSync(path).size > maxMegabytes * MEGABYTE) {
      const hint = 'Check that this is the file you meant.'
      throw new WerkError(`${path} is larger than ${maxMegabytes} MB`, {code: 'too-large', hint})
    }
    return decode(readFileSync(path))
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return undefined
    const details = {code: 'unreadable', cause: error}
    if (error instanceof TypeError)
      throw new WerkError(`${path} is not UTF-8 text`, {...details, hint: 'Save it as UTF-8.'})
    if (hasCode(error, 'EISDIR')) throw new WerkError(`${path} is a folder`, {...details, hint: 'Name a file.'})
    throw error
  }
}

function strictUtf8(bytes: Buffer): string {
  return new TextDecoder('utf-8', {fatal: true}).decode(bytes)
}

/** The names in a folder; none if there is no such folder. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder)
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return []
    throw error
  }
}

/** Replaces a file in one step: a reader, or a crash, sees the old content or the new. */
export function writeAtomically(path: string, content: string | Uint8Array): void {
  withDraft(path, content, undefined, (draft) => renameSync(draft, path))
}

/** Creates a file, whole, unless it exists. Says whether it did. */
export function writeOnce(path: string, content: string | Uint8Array, {mode}: {readonly mode?: number} = {}): boolean {
  try {
    withDraft(path, content, mode, (draft) => linkSync(draft, path))
    return true
  } catch (error) {
    if (hasCode(error, 'EEXIST')) return false
    throw error
  }
}

/** Makes a folder that git does not see, whatever the repository ignores. */
export function ignoreFolder(folder: string): void {
  writeOnce(join(folder, '.gitignore'), '*\n')
}

/** Undefined if there is no such file. */
export function daysUnchanged(path: string): number | undefined {
  const stats = statSync(path, {throwIfNoEntry: false})
  return stats && (Date.now() - stats.mtimeMs) / (24 * 60 * 60_000)
}

/** Removes a file or a folder, if it is there, even one as read-only as Go's modules. Links are never followed. */
export function remove(path: string): void {
  try {
    rmSync(path, {recursive: true, force: true})
  } catch {
    openFolders(path)
    rmSync(path, {recursive: true, force: true})
  }
}

/** Only a folder's mode stands in the way of removing what it holds. A file's may be shared with a hard link. */
function openFolders(path: string): void {
  const stats = lstatSync(path, {throwIfNoEntry: false})
  if (!stats?.isDirectory()) return
  if ((stats.mode & OWNERS_RIGHTS) !== OWNERS_RIGHTS) chmodSync(path, stats.mode | OWNERS_RIGHTS)
  for (const name of namesIn(path)) openFolders(join(path, name))
}

function withDraft(
  path: string,
  content: string | Uint8Array,
  mode: number | undefined,
  publish: (draft: string) => void,
): void {
  const draft = `${path}.${process.pid}.tmp`
  mkdirSync(dirname(path), {recursive: true})
  try {
    writeFileSync(draft, content, {mode})
    publish(draft)
  } finally {
    rmSync(draft, {force: true})
  }
}
