import {posix} from 'node:path'
import {Folder, type Listing} from './folder.ts'
import {isOwnCode, isSideProject} from './layout.ts'
import type {Member, Proposal, Stack} from './stack.ts'
import {STACKS} from './stacks.ts'

interface Detected extends Proposal {
  readonly stack: Stack
  readonly folder: string
}

interface Project {
  readonly stack: Stack
  readonly folder: Folder
}

export interface Detection {
  readonly root: Folder
  readonly projects: readonly Project[]
  readonly commands: readonly Detected[]
  readonly members: readonly Member[]
}

/** Finds the projects in a tree and the commands that check them. It reads files and runs nothing. */
export function detect(listing: Listing): Detection {
  const root = Folder.rootOf(listing)
  const folders = root.folders.filter(({path}) => !isSideProject(path)).sort((a, b) => (a.path < b.path ? -1 : 1))
  const projects = STACKS.flatMap((stack) => projectsOf(stack, root, folders))
  const commands = projects.flatMap(({stack, folder}) => {
    const nested = projects.flatMap((other) =>
      other.stack === stack && isBelow(other.folder, folder) ? other.folder : [],
    )
    return stack
      .detect(folder, nested)
      .flatMap((proposal) => (proposal ? {folder: folder.path, ...proposal, stack} : []))
  })
  return {
    root,
    projects: projects.filter(
      ({stack, folder}) => isMarked(stack, folder) || commands.some((each) => each.stack === stack),
    ),
    commands: withoutRepeats(commands),
    members: projects.flatMap(({stack, folder}) => stack.members?.(folder) ?? []),
  }
}

/** The folders that have a manifest, but that are not gated because of where they lie. */
export function passedOver({root, members}: Detection): string[] {
  return root.folders
    .filter((folder) => isSideProject(folder.path) && isOwnCode(`${folder.path}/`))
    .filter((folder) => STACKS.some((stack) => isMarked(stack, folder)))
    .map(({path}) => path)
    .filter((path) => !members.some(({folder}) => folder === path))
}

function projectsOf(stack: Stack, root: Folder, folders: readonly Folder[]): Project[] {
  const found = stack.isLoose || isMarked(stack, root) ? [root] : []
  for (const folder of folders.filter((each) => each.path !== '.' && isMarked(stack, each))) {
    if (!found.some((parent) => isBelow(folder, parent) && stack.covers?.(parent, folder))) found.push(folder)
  }
  return found.map((folder) => ({stack, folder}))
}

/** Drops what a Makefile or a justfile runs anyway: the project's own recipe knows the flags it needs. */
function withoutRepeats(commands: readonly Detected[]): Detected[] {
  const kept = new Set(commands)
  for (const runner of commands.filter(({recipe}) => recipe !== undefined)) {
    if (!kept.has(runner)) continue
    for (const other of commands) if (other !== runner && isRunBy(other, runner)) kept.delete(other)
  }
  return [...kept]
}

function isRunBy({stage, folder, stack}: Detected, runner: Detected): boolean {
  const words = new Set(
    runner.recipe
      ?.toLowerCase()
      .split(/[^\w./-]+/)
      .map((word) => posix.normalize(`${word}/`)),
  )
  const names = (word: string): boolean => words.has(`${word.toLowerCase()}/`)
  // `make check` may start Python only to lint.
  if (stage === 'unit' && !/test|spec|\b[tn]ox\b|bats/i.test(runner.recipe ?? '')) return false
  if (stage !== runner.stage || stack === runner.stack || !stack.programs.some(names)) return false
  return folder === runner.folder || names(posix.relative(`/${runner.folder}`, `/${folder}`))
}

function isMarked({markers}: Stack, folder: Folder): boolean {
  return markers !== undefined && folder.find(markers) !== undefined
}

function isBelow(child: Folder, parent: Folder): boolean {
  return child.path !== parent.path && (parent.path === '.' || child.path.startsWith(`${parent.path}/`))
}
