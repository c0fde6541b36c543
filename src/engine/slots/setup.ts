import {join} from 'node:path'
import type {Settings} from '../config/settings.ts'
import {splitNul} from '../git/git.ts'
import {recallGit} from '../git/recall.ts'
import type {Repo} from '../git/repo.ts'
import {globMatcher} from '../globs.ts'
import type {ProcessResult} from '../process/run-process.ts'
import {sha256} from '../store/hash.ts'
import {
  copiesLocalPackages,
  describeInstall,
  detectInstalls,
  INSTALL_INPUTS,
  type Install,
  type Project,
} from '../toolchains/installs.ts'
import {copyVenv, packagesIn} from '../toolchains/python.ts'
import type {Checkout} from './checkout.ts'
import type {Slot} from './pool.ts'
import {runInSlot, type ShellRequest} from './shell.ts'

const SETUP_TIMEOUT_MS = 30 * 60_000
// A `setup` that is nothing but one of these reads only the manifests and lockfiles.
const PLAIN_INSTALL =
  /^(?:npm (?:ci|install|i)|(?:pnpm|yarn|bun) (?:install|i)|uv sync|poetry install)(?: --[\w=.-]+)*$/

export interface SetupPlan {
  readonly installs: readonly Install[]
  /** The same key means the same dependencies. */
  readonly key: string
  /** False if werk cannot know what the setup reads, and so has to run it for every tree. */
  readonly isPlain: boolean
}

export interface SetupFailure extends ProcessResult {
  readonly command: string
  readonly log: string
}

/** How a project's dependencies get into a slot: as `setup` says, or else as its lockfiles do. */
function installsFor({setup}: Settings, project: Project): Install[] {
  if (setup === undefined) return detectInstalls(project)
  return setup === false ? [] : [{kind: 'command', folder: '.', command: setup}]
}

/** In words, what a slot would install for the user's checkout, which holds `files`. */
export function installsOfCheckout({root}: Repo, settings: Settings, files: readonly string[]): string[] {
  const inputs = files.filter(globMatcher(INSTALL_INPUTS))
  return installsFor(settings, {root, checkout: root, inputs}).map(describeInstall)
}

export async function planSetup(
  {store, workTree, index}: Checkout,
  settings: Settings,
  tree: string,
): Promise<SetupPlan> {
  const listing = await recallGit(store, [tree], ['ls-files', '--stage', '-z', '--', ...INSTALL_INPUTS], {
    workTree,
    index,
  })
  const inputs = splitNul(listing).map((entry) => entry.slice(entry.indexOf('\t') + 1))
  const project = {root: workTree, checkout: store.repo.root, inputs}
  const installs = installsFor(settings, project)
  const venvs = installs.flatMap((install) =>
    install.kind === 'copy-venv' ? [join(project.checkout, install.folder, install.venv)] : [],
  )
  const decidedBy = [installs, listing, venvs, venvs.map(packagesIn), copiesLocalPackages(project) && tree]
  return {
    installs,
    key: sha256(JSON.stringify(decidedBy)),
    isPlain: isPlainSetup(settings),
  }
}

export function isPlainSetup({setup}: Settings): boolean {
  return !setup || PLAIN_INSTALL.test(setup)
}

export async function runSetup(
  slot: Slot,
  installs: readonly Install[],
  request: Pick<ShellRequest, 'log' | 'signal' | 'isTrusted'>,
): Promise<SetupFailure | undefined> {
  for (const install of installs) {
    if (install.kind === 'copy-venv') {
      await copyVenv(join(install.folder, install.venv), slot.pool.store.repo.root, slot.root)
      continue
    }
    const {command, folder} = install
    const result = await runInSlot(slot, {...request, command, folder, timeoutMs: SETUP_TIMEOUT_MS})
    request.signal?.throwIfAborted()
    if (result.exit !== 0) return {...result, command, log: request.log}
  }
  return undefined
}
