import {existsSync} from 'node:fs'
import {basename, dirname, join, relative, resolve} from 'node:path'
import {findRepo, type Repo, werkDir} from '../git/repo.ts'
import {isFolder, mayExist} from '../store/links.ts'

/** A folder that can opt in to guards: a checkout, a package inside one, or a folder without git. */
export interface Project {
  /** Absolute and free of links. Globs and markers are relative to it. */
  readonly root: string
  /** `root`, and for a linked worktree the same folder in the main checkout, which has the untracked files. */
  readonly roots: readonly string[]
  /** Where werk keeps what it knows about the project. All worktrees share it. */
  readonly stateDir: string
}

/** `folder` and the folders above it in its checkout, nearest first. It is free of links, but need not exist. */
export function projectsAround(folder: string): Project[] {
  let root = folder
  while (!isFolder(root)) root = dirname(root)
  const repo = findRepo(root)
  const projects = [projectAt(root, repo)]
  while (root !== (repo?.root ?? '/')) {
    root = dirname(root)
    projects.push(projectAt(root, repo))
  }
  const isSubmodule = repo !== undefined && repo.gitDir === repo.commonDir && repo.gitDir.includes('/modules/')
  return isSubmodule && root !== '/' ? [...projects, ...projectsAround(dirname(root))] : projects
}

export function rootProject(repo: Repo): Project {
  return projectAt(repo.root, repo)
}

export function projectAt(root: string, repo: Repo | undefined): Project {
  if (repo === undefined) return {root, roots: [root], stateDir: join(root, '.claude/werk')}
  const twin = join(mainCheckout(repo), relative(repo.root, root))
  return {root, roots: twin === root ? [root] : [root, twin], stateDir: werkDir(repo)}
}

/** The checkout that a linked worktree was made from. A bare repository has none, so its worktrees stand alone. */
export function mainCheckout({root, gitDir, commonDir}: Repo): string {
  return gitDir !== commonDir && basename(commonDir) === '.git' ? dirname(commonDir) : root
}

export function mainRootOf({root, roots}: Project): string {
  return roots.at(-1) ?? root
}

/** Each place where the project may keep a file, its own first. */
export function placesOf(project: Project, file: string): string[] {
  return project.roots.map((root) => resolve(root, file))
}

export function findIn(project: Project, file: string): string | undefined {
  return placesOf(project, file).find(mayExist)
}

/** Whether the file system ignores letter case, told from a file on it that exists and has a lower-case name. */
export function foldsCase(file: string): boolean {
  return existsSync(join(dirname(file), basename(file).toUpperCase()))
}
