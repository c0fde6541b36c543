import {dirname, join, resolve} from 'node:path'
import * as z from 'zod/mini'
import {WerkError} from '../../engine/errors.ts'
import {isWithin, resolveLinks} from '../../engine/store/links.ts'
import {readStored} from '../../engine/store/stored.ts'
import {isRunId} from '../../engine/values.ts'

const HINT = 'Repair that file, or delete it if no run is open.'
const name = z.nullish(z.string())

const LockFile = z.object({
  runId: z.string().check(z.refine(isRunId)),
  phase: z.string().check(z.minLength(1)),
  kind: name,
  sharedTreeWritable: z.nullish(z.boolean()),
  writeScope: z.nullish(z.array(z.string())),
  candidates: z.nullish(z.array(z.object({id: name, worktree: name}))),
  // A bad budget stops dispatches only.
  budget: z.catch(z.optional(z.object({totalDispatches: z.int().check(z.positive())})), undefined),
  plugin: name,
  delegationSource: name,
  delegationParent: name,
})

/** The phase that arbeitsplan has opened, as its run_scope.json describes it. */
export interface RunLock extends z.infer<typeof LockFile> {
  /** The shared tree. */
  readonly root: string
  /** The run's record. */
  readonly folder: string
  /** Each candidate's worktree, free of links. */
  readonly worktrees: readonly string[]
}

export function readRunLock(file: string): RunLock {
  const lock = readStored(file, LockFile, HINT)
  if (lock === undefined)
    throw new WerkError(`${file} has just been closed`, {code: 'lock-closed', hint: 'Make the call again.'})
  const root = resolve(file, '../../..')
  const worktrees = (lock.candidates ?? []).flatMap(({worktree}) =>
    worktree ? resolveLinks(resolve(root, worktree)).path : [],
  )
  return {...lock, root, folder: join(dirname(file), lock.runId), worktrees}
}

export function worktreeOf({worktrees}: RunLock, path: string): string | undefined {
  return worktrees.find((worktree) => isWithin(path, worktree))
}

/** Whether a folder belongs to the run. Another worktree of the same repository is somebody else's work. */
export function isPartOfRun(lock: RunLock, folder: string, projects: readonly {readonly root: string}[]): boolean {
  return projects.some(({root}) => root === lock.root) || worktreeOf(lock, folder) !== undefined
}

/** The files that the referee owns. Only the phase that writes them may touch them. */
export function protectedIn({kind, folder}: RunLock): string[] {
  if (kind === 'referee-fixture') return []
  const plan = readStored(join(folder, 'workflow.json'), z.object({refereeOwned: z.nullish(z.array(z.string()))}), HINT)
  const pinned = readStored(
    join(folder, 'referee_owned.json'),
    z.object({paths: z.record(z.string(), z.unknown())}),
    HINT,
  )
  return [...(plan?.refereeOwned ?? []), ...Object.keys(pinned?.paths ?? {})]
}
