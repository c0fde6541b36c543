import {resolve} from 'node:path'
import type {Cost, Ending, Role, SetbackKind} from './role.ts'

// How the run guard's refusals read in each CLI. They are the builder's doing, not the CLI's.
const BY_A_HOOK = /\bhook\b|\bwerk\b/i

export interface Exit {
  /** By the user, the clock or a won race. */
  readonly stopped: boolean
  readonly exit: number
  readonly lastWords: string
}

/** Follows the event stream of one headless run. A subclass reads one CLI's events and reports them here. */
export abstract class Transcript {
  readonly #root: string
  readonly #writes: boolean
  /** The tool calls under way, each with the file that it edits, if it does. */
  readonly #calls = new Map<string, string | undefined>()
  #signsOfLife = 0
  #retries = 0
  #rejections = 0
  #hasEdited = false
  #refusal: string | undefined

  protected abstract readonly title: string
  abstract get hasResult(): boolean
  /** Takes in one line, and says what the agent is doing if the line shows that. */
  abstract read(line: string, stream?: 'stdout' | 'stderr'): string | undefined
  /** What its last event or its exit code says, if they say anything. */
  protected abstract conclusion(exit: number): Ending | undefined

  constructor(root: string, access: Role<unknown>['access']) {
    this.#writes = access === 'write'
    this.#root = root
  }

  /** Grows with each reply of the model and each result of a tool. */
  get signsOfLife(): number {
    return this.#signsOfLife
  }

  get isInTool(): boolean {
    return this.#calls.size > 0
  }

  get isRetrying(): boolean {
    return this.#retries > 0
  }

  /** The first rejection may be an expired token that gets refreshed. After that, retrying for minutes is futile. */
  get loginIsRejected(): boolean {
    return this.#rejections >= 2
  }

  /** A model that has replied has cost something, even if nobody says how much. */
  get cost(): Cost {
    return {uncounted: this.#signsOfLife > 0}
  }

  ending({stopped, exit, lastWords}: Exit): Ending {
    const concluded = this.conclusion(exit)
    if (concluded !== undefined && !('setback' in concluded)) {
      if (!this.#writes || this.#refusal === undefined || this.#hasEdited) return {...this.cost, ...concluded}
      return this.setback('environment', `${this.title} refused its builder's edits: ${this.#refusal}`)
    }
    if (this.loginIsRejected) return this.setback('login', `the API rejected the login of ${this.title} (HTTP 401)`)
    if (stopped) return this.setback('stopped', `${this.title} was stopped`)
    return concluded ?? this.setback('crash', `${this.title} exited with ${exit}: ${lastWords}`)
  }

  setback(kind: SetbackKind, reason: string): Ending {
    return {...this.cost, setback: {kind, reason}}
  }

  protected replied(): void {
    this.#signsOfLife++
    this.#retries = 0
    this.#rejections = 0
  }

  protected retried(status: number | undefined): string {
    if (status === 401) this.#rejections++
    return `retrying after ${status ? `HTTP ${status}` : 'no reply'} (${++this.#retries})`
  }

  /** `file` is for a tool that edits. */
  protected called(id: string, file?: string): void {
    this.replied()
    this.#calls.set(id, file)
  }

  protected returned(id: string, outcome: 'edited' | 'ran' | 'other' | {readonly refusal: string}): void {
    const file = this.#calls.get(id)
    this.#calls.delete(id)
    this.replied()
    if (outcome === 'edited') this.#hasEdited = true
    // The shell may have written what the editor could not.
    else if (outcome === 'ran') this.#refusal = undefined
    else if (outcome !== 'other' && file !== undefined) this.refused(file, outcome.refusal)
  }

  /** The CLI would not make an edit. Only within the slot is that no fault of the builder's. */
  protected refused(file: string, why: string): void {
    if (`${resolve(this.#root, file)}/`.startsWith(`${this.#root}/`) && !BY_A_HOOK.test(why.replaceAll(this.#root, '')))
      this.#refusal = why
  }
}

/** What a request that failed for good means. */
export function setbackOfStatus(status: number | undefined): SetbackKind {
  if (status === 401 || status === 403) return 'login'
  return status === 402 || status === 429 ? 'usage-limit' : 'outage'
}
