import {lstatSync, readlinkSync, type Stats, statSync} from 'node:fs'
import {dirname, isAbsolute, join} from 'node:path'
import {hasCode, WerkError} from '../errors.ts'

// The kernel's own limits.
const MAX_LINKS = 40
const MAX_PATH_LENGTH = 4096

export interface ResolvedPath {
  /** Absolute and free of links. */
  readonly path: string
  /** The same file as it is spelled before each link on the way is followed. */
  readonly aliases: readonly string[]
}

/**
 * Follows the links in an absolute path one at a time, as the kernel does. Unlike `realpath`, it works for a file
 * that has yet to be created, also through a dangling link.
 */
export function resolveLinks(absolute: string, {followLast = true} = {}): ResolvedPath {
  if (absolute.length > MAX_PATH_LENGTH) {
    throw new WerkError(`A path is longer than ${MAX_PATH_LENGTH} characters`, {
      code: 'too-large',
      hint: 'Use a shorter one.',
    })
  }
  const aliases: string[] = []
  const rest = absolute.split('/')
  let path = '/'
  for (let name = rest.shift(); name !== undefined; name = rest.shift()) {
    if (name === '' || name === '.') continue
    path = name === '..' ? dirname(path) : `${path === '/' ? '' : path}/${name}`
    if ((rest.length === 0 && !followLast) || !statOf(path, lstatSync)?.isSymbolicLink()) continue
    if (aliases.push(join(path, ...rest)) > MAX_LINKS) {
      throw new WerkError(`${absolute} is a loop of links`, {code: 'link-loop', hint: 'Remove one of the links.'})
    }
    const target = readlinkSync(path)
    rest.unshift(...target.split('/'))
    path = isAbsolute(target) ? '/' : dirname(path)
  }
  return {path, aliases}
}

/** What is at `path`, if anything that this user can reach. */
export function statOf(path: string, stat: typeof statSync = statSync): Stats | undefined {
  try {
    return stat(path, {throwIfNoEntry: false})
  } catch (error) {
    if (hasCode(error, 'ENOTDIR', 'ENAMETOOLONG', 'EACCES', 'ELOOP', 'ERR_INVALID_ARG_VALUE')) return undefined
    throw error
  }
}

/**
 * Also true of a broken link, and if the user has locked a folder of their own above it. What a guard cannot see must
 * not count as absent.
 */
export function mayExist(path: string): boolean {
  try {
    return lstatSync(path, {throwIfNoEntry: false}) !== undefined
  } catch (error) {
    if (!hasCode(error, 'EACCES')) return false
    let folder = dirname(path)
    while (statOf(folder) === undefined) folder = dirname(folder)
    return statOf(folder)?.uid === process.getuid?.()
  }
}

export function isFolder(path: string): boolean {
  return statOf(path)?.isDirectory() === true
}

/** Whether `path` is `folder` or lies below it. Both are normalized. */
export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder === '/' ? folder : `${folder}/`)
}
