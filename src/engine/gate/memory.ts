// Remembers each command that passed, under a key made of all that its result depends on.

import type {Job} from '../checks/stages.ts'
import {git} from '../git/git.ts'
import {sha256} from '../store/hash.ts'
import type {Toolchain} from '../toolchains/fingerprint.ts'
import type {Gate} from './gate.ts'
import {forgetOldRecords, passOf, revokePass, revokeReceipts, savePass} from './receipts.ts'
import {digestsOf, mentionsIn, type Reach, reachOf} from './scopes.ts'
import type {Mode, StageResult} from './verdict.ts'
import type {Scratch} from './working-tree.ts'

/** What a run depends on, beside its commands. */
export interface Conditions {
  readonly tree: string
  readonly toolchain: Toolchain
  /** Stands for the ignored source files within reach. Absent if there are none. */
  readonly strays?: string | undefined
}

export interface Memory {
  readonly keys: ReadonlyMap<Job, string>
  readonly reach: Reach
  /** How each job that has passed did so. */
  readonly passes: ReadonlyMap<Job, Mode>
}

/** The key of a whole run. It takes no look into the tree, so a remembered pass is found at once. */
export async function runKeyOf({repo}: Scratch, gate: Gate, conditions: Conditions): Promise<string> {
  const jobs = gate.stages.flatMap((stage) => stage.jobs)
  const history =
    jobs.some(({readsHistory}) => readsHistory) && (await git(['show-ref', '--head'], {cwd: repo.root, answers: [1]}))
  const stages = gate.stages.map(({name, isRequired, jobs}) => [
    name,
    isRequired,
    jobs.map((job) => keyOf(job, '', gate, conditions)),
  ])
  return sha256(JSON.stringify([conditions.tree, stages, history]))
}

export async function recall(scratch: Scratch, gate: Gate, conditions: Conditions): Promise<Memory> {
  const {tree} = conditions
  const {members} = gate.detection
  const reach = reachOf(members, await mentionsIn(scratch.store(), tree, members))
  const digests = [...(await digestsOf(scratch.store(), tree, gate.stages, reach))]
  const keys = new Map(
    digests.flatMap(([job, digest]) =>
      job.readsHistory ? [] : [[job, keyOf(job, digest, gate, conditions)] as const],
    ),
  )
  const passes = new Map<Job, Mode>()
  for (const [job, key] of keys) {
    const mode = passOf(scratch.repo, key)
    if (mode !== undefined) passes.set(job, mode)
  }
  return {keys, reach, passes}
}

export interface Outcome {
  readonly stages: readonly StageResult[]
  readonly mode: Mode
  /** False if the files were not the tree's throughout. */
  readonly isFaithful: boolean
}

/** Records what passed. A failure outweighs every earlier pass of the same thing. */
export function memorize({repo}: Scratch, gate: Gate, conditions: Conditions, memory: Memory, outcome: Outcome): void {
  forgetOldRecords(repo)
  for (const [at, {jobs}] of gate.stages.entries()) {
    for (const [index, job] of jobs.entries()) {
      const result = outcome.stages[at]?.commands[index]
      const key = memory.keys.get(job)
      if (result?.status === 'fail' && conditions.strays === undefined) revokeReceipts(repo, conditions.tree)
      if (key === undefined) continue
      if (result?.status === 'fail') revokePass(repo, key)
      if (result?.status === 'pass' && !result.cached && outcome.isFaithful) savePass(repo, key, outcome.mode)
    }
  }
}

function keyOf(
  {stage, folder, command}: Job,
  files: string,
  {settings}: Gate,
  {toolchain, strays}: Conditions,
): string {
  const {env, before, after, setup} = settings
  return sha256(
    JSON.stringify([
      stage,
      folder,
      command,
      files,
      env,
      before,
      after,
      setup,
      toolchain.chosen,
      toolchain.installed,
      strays,
    ]),
  )
}
