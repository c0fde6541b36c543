import {mkdirSync, utimesSync} from 'node:fs'
import {availableParallelism} from 'node:os'
import {basename, join} from 'node:path'
import pLimit, {type LimitFunction} from 'p-limit'
import type {Settings} from '../config/settings.ts'
import type {ObjectStore} from '../git/object-store.ts'
import {findSandbox, type Sandbox} from '../process/confine.ts'
import {killStraysIn} from '../process/strays.ts'
import {learnSecretsIn} from '../secrets.ts'
import {namesIn, readText, remove, writeAtomically} from '../store/files.ts'
import {tryLock, waitForLock} from '../store/lock.ts'
import {makePoolDir, projectName} from './cache.ts'
import {holderOf} from './holds.ts'
import {includedFiles} from './included-files.ts'
import {type RepoTraits, traitsOf} from './own-repo.ts'
import sitecustomize from './sitecustomize.py' with {type: 'text'}

/** Builders' slots and measuring slots never mix, so no check runs where an agent has had a shell. */
export type SlotKind = 'build' | 'measure'

/** A repository's slots, and what is the same for all of them during one command. */
export interface Pool {
  readonly dir: string
  readonly store: ObjectStore
  readonly settings: Settings
  /** The sandbox of this machine, whether or not the settings let checks use it. */
  readonly sandbox: Sandbox | undefined
  /** The setup is not the user's own, so it is confined on their tree too. */
  readonly hasForeignSetup?: boolean
  readonly traits: RepoTraits
  /** Ignored files that .worktreeinclude asks for. */
  readonly included: readonly string[]
  /** The folder that makes any Python import from its slot, where it would from the user's checkout. */
  readonly pythonHook: string
  /** Keeps work that needs a core to the number of cores. */
  readonly onACore: LimitFunction
}

/** A checkout that this process has to itself until it is disposed of. */
export interface Slot extends Disposable {
  readonly pool: Pool
  /** Unique on this machine, and fit to be part of a database's name. */
  readonly id: string
  /** Its name in the pool. */
  readonly name: string
  /** The working tree. */
  readonly root: string
  /** werk's own files about the slot, outside its working tree. */
  readonly control: string
}

export async function openPool(store: ObjectStore, settings: Settings): Promise<Pool> {
  const {repo} = store
  const dir = makePoolDir(repo)
  const pythonHook = join(dir, '.python')
  const hookFile = join(pythonHook, 'sitecustomize.py')
  if (readText(hookFile) !== sitecustomize) writeAtomically(hookFile, sitecustomize)
  const [sandbox, traits, included] = await Promise.all([findSandbox(), traitsOf(repo), includedFiles(repo)])
  learnSecretsIn(included.map((path) => join(repo.root, path)))
  return {dir, store, settings, sandbox, traits, included, pythonHook, onACore: pLimit(availableParallelism())}
}

/** Takes the first free slot of a kind. The lowest numbers are the warmest. */
export function leaseSlot(pool: Pool, kind: SlotKind): Slot {
  for (let number = 1; ; number++) {
    const lock = tryLock(slotLock(pool.dir, `${kind}-${number}`))
    if (lock === undefined) continue
    if (holderOf(join(pool.dir, `${kind}-${number}`)) === undefined) return occupy(pool, `${kind}-${number}`, lock)
    lock[Symbol.dispose]()
  }
}

/** Takes one particular slot, held or not. */
export async function leaseNamedSlot(pool: Pool, name: string): Promise<Slot> {
  return occupy(pool, name, await waitForLock(slotLock(pool.dir, name)))
}

export function slotLock(poolDir: string, name: string): string {
  return join(poolDir, 'locks', name)
}

function occupy(pool: Pool, name: string, lock: Disposable): Slot {
  const dir = join(pool.dir, name)
  const root = join(dir, projectName(pool.store.repo))
  const control = join(dir, '.control')
  mkdirSync(control, {recursive: true})
  utimesSync(control, new Date(), new Date()) // Idle slots expire by this time.
  // What a crash may have left.
  killStraysIn(root)
  for (const stale of namesIn(control).filter((file) => /\.lock$|^agent-/.test(file))) remove(join(control, stale))
  const id = `${name}_${basename(pool.dir).slice(-8)}`.replace(/\W/g, '_').toLowerCase()
  const release = (): void => {
    killStraysIn(root)
    lock[Symbol.dispose]()
  }
  return {pool, id, name, root, control, [Symbol.dispose]: release}
}
