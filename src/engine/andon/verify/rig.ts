import {readFileSync} from 'node:fs'
import {stripVTControlCharacters} from 'node:util'
import {type CheckRun, unpreparedRun} from '../../checks/check-run.ts'
import {describeReading, type Finding} from '../../checks/finding.ts'
import {runCheck} from '../../checks/run-check.ts'
import {inTurn} from '../../checks/turns.ts'
import {freshLog} from '../../contest/site.ts'
import type {Revision} from '../../git/trees.ts'
import type {Env} from '../../process/environment.ts'
import {maskSecrets} from '../../secrets.ts'
import {leaseSlot, type Slot} from '../../slots/pool.ts'
import {captureSlot, prepareSlot} from '../../slots/prepare.ts'
import type {Start} from '../../slots/start.ts'
import type {ProofRequest, Run} from './proof.ts'
import type {TreeFiles} from './tree-files.ts'

export interface RunOptions {
  /** In place of the revision that is being proven. */
  readonly revision?: Revision
  /** Clears away even the ignored files that an earlier command left. */
  readonly afresh?: boolean
  /** Called once the slot is ready, just before the command starts. */
  readonly prepare?: () => void
  readonly env?: Env
  readonly timeoutMs?: number
}

export interface Ran {
  readonly run: Run
  readonly finding: Finding
  /** Such as "exit 1" or "pytest was not found". */
  readonly ending: string
  readonly ms: number
}

/** What a strategy works with: the request, the tree's files, and a measuring slot that is filled on first use. */
export class Rig implements Disposable {
  #slot: Slot | undefined
  #start: Start | undefined

  constructor(
    readonly request: ProofRequest,
    readonly files: TreeFiles,
  ) {}

  get slot(): Slot {
    this.#slot ??= leaseSlot(this.request.pool, 'measure')
    return this.#slot
  }

  /** Runs a command as a check. Whatever ran before, the slot holds the tree that the result names. */
  async run(command: string, options: RunOptions = {}): Promise<Ran> {
    const {pool, signal} = this.request
    const {revision = this.request.revision, afresh = false, env, timeoutMs} = options
    const {tree} = revision
    const isReady = !afresh && this.#start?.tree === tree && (await this.treeNow()) === tree
    const checked =
      (isReady ? undefined : await this.#fill(revision, command)) ??
      (await inTurn(pool, {tree, commands: [command], expectedMs: undefined}, signal, () => {
        options.prepare?.()
        return runCheck(this.slot, {command, env, timeoutMs, signal, log: freshLog(this.request, 'command')})
      }))
    const {finding, exit, tail, log, ms} = checked
    const run = {command: maskSecrets(command), tree, exit, output: tail, log}
    return {run, finding, ending: describeReading(checked, exit), ms}
  }

  /** The tree that the last command left. */
  async treeNow(): Promise<string | undefined> {
    return this.#start && (await captureSlot(this.slot, this.#start))
  }

  [Symbol.dispose](): void {
    this.#slot?.[Symbol.dispose]()
  }

  /** Returns what went wrong, if the setup fails. */
  async #fill(revision: Revision, command: string): Promise<CheckRun | undefined> {
    const {usersOwn, signal} = this.request
    const prepared = await prepareSlot(this.slot, {
      revision,
      usersOwn,
      signal,
      setupLog: freshLog(this.request, 'setup'),
    })
    this.#start = 'start' in prepared ? prepared.start : undefined
    return 'start' in prepared ? undefined : unpreparedRun(command, prepared.failure)
  }
}

/** All that a command printed, as far as its log kept it. */
export function wholeOutput({log}: Run): string {
  return stripVTControlCharacters(readFileSync(log, 'utf8'))
}
