import {join} from 'node:path'
import type {Agent} from '../agents/agent.ts'
import type {Site} from '../contest/site.ts'
import type {Task} from '../contest/task.ts'
import type {Listener} from '../gate/verdict.ts'
import type {MutationRequest} from '../mutation/mutate.ts'
import type {TestCommand} from '../mutation/trials/trial.ts'
import {inFolder} from '../words.ts'
import type {State} from './state.ts'

export interface Watcher extends Pick<MutationRequest, 'onTried'> {
  readonly signal: AbortSignal
  readonly listener: Listener
  readonly onProgress: (note: string) => void
}

/** One process's work on a change. */
export interface Session extends Site, Watcher {
  readonly agent: Agent
  /** Holds its state, patches and logs. */
  readonly dir: string
  readonly tests: readonly TestCommand[]
  /** Files that the user named as the ones that the tests are to cover. */
  readonly sources: readonly string[]
  readonly state: State
  /** Stores a change to the state, along with what has been spent. */
  save(change: Partial<State>): void
}

export function stateFile(dir: string): string {
  return join(dir, 'state.json')
}

export function taskOf(statement: string, tests: readonly TestCommand[]): Task {
  const checks = tests.map(({folder, command}) => inFolder(folder, command))
  return {
    statement,
    criteria: [{id: 'tests', criterion: 'The tests pass', checks}],
    scope: ['**'],
    protect: [],
    changesTests: [],
  }
}
