// What a fresh checkout needs installed, as the rows of the table of stacks say.
import {existsSync} from 'node:fs'
import {join, posix} from 'node:path'
import {Folder} from './folder.ts'
import {STACKS} from './stacks.ts'

/** One step that puts a project's dependencies into a fresh checkout. `folder` is relative to its root. */
export type Install =
  | {readonly kind: 'command'; readonly folder: string; readonly command: string}
  | {readonly kind: 'copy-venv'; readonly folder: string; readonly venv: string}

const DEPENDENCIES = STACKS.flatMap(({dependencies}) => dependencies ?? [])

/** Git pathspecs for the files that decide what gets installed, at any depth. */
export const INSTALL_INPUTS = DEPENDENCIES.flatMap(({inputs}) => inputs).map((name) => `*${name}`)

/** What an install writes that depends on those files alone, and so can stay from one tree to the next. */
export const DEPENDENCY_PATH = new RegExp(`(?:^|/)(?:${DEPENDENCIES.map(({written}) => written.source).join('|')})/?$`)

export interface Project {
  /** The tree to install for. */
  readonly root: string
  /** The user's checkout, which shows what they have installed. */
  readonly checkout: string
  /** The paths in the tree that match `INSTALL_INPUTS`. */
  readonly inputs: readonly string[]
}

/** The installs for the root, and for each folder below it in which the user has installed something. */
export function detectInstalls({root, checkout, inputs}: Project): Install[] {
  const top = Folder.rootOf({root, files: inputs})
  return [...new Set(['.', ...inputs.map((path) => posix.dirname(path))])].flatMap((path) => {
    const usersOwn = join(checkout, path)
    return DEPENDENCIES.filter(({folders}) => path === '.' || folders.some((name) => existsSync(join(usersOwn, name))))
      .flatMap(({install}) => install(top.at(path), usersOwn))
      .filter((step) => step !== undefined)
      .map(
        (step): Install => ({
          folder: path,
          ...(typeof step === 'string' ? {kind: 'command', command: step} : {kind: 'copy-venv', ...step}),
        }),
      )
  })
}

export function describeInstall(install: Install): string {
  if (install.kind === 'copy-venv') return `a copy of your ${join(install.folder, install.venv)}`
  return install.folder === '.' ? install.command : `in ${install.folder}: ${install.command}`
}

/** Whether an installer copies local packages, so that what it installs depends on their source. */
export function copiesLocalPackages({root, inputs}: Project): boolean {
  return DEPENDENCIES.some((each) => each.copiesLocalPackages?.(Folder.rootOf({root, files: inputs})))
}
