import {capture} from '../process/capture.ts'
import type {Sandbox} from '../process/confine.ts'
import {type Env, withoutModelCredentials} from '../process/environment.ts'
import {hookQuote} from '../words.ts'
import {type Assignment, jsonSchemaOf, type Role, type Tuning} from './role.ts'
import type {Transcript} from './transcript.ts'

export const CLI_NAMES = ['claude', 'codex', 'gemini'] as const
/** Also the name of the program. */
export type CliName = (typeof CLI_NAMES)[number]

/** What a builder's shell may do. */
export type Shell = 'sandboxed' | 'checks-only' | 'unconfined'

export const MOST_TURNS = {write: 100, read: 40}
export const GUARD_ARGUMENTS = ['hook', 'pretooluse']
const QUESTION_TIMEOUT_MS = 15_000

/** All that differs between the agent CLIs that werk drives. */
export interface AgentCli {
  readonly title: string
  readonly npmPackage: string
  readonly loginHint: string
  /** Whether it says what a dispatch cost, and stops at a dollar limit. */
  readonly countsDollars: boolean
  /** The kind of login, found without calling a model. Undefined only if there is clearly none. */
  login(program: string): Promise<string | undefined>
  /** What is left of a shell that has to be confined. */
  confinedShell(sandbox: Sandbox | undefined): Shell
  /** Throws if it can do no confined work on this machine. */
  checkSandbox?(program: string): Promise<void>
  launch(job: Job): Launch
}

export interface Job extends Assignment, Tuning {
  readonly program: string
  readonly role: Role<unknown>
  readonly model: string | undefined
  readonly shell: Shell
  /** A private folder outside the slot, which goes when the dispatch ends. */
  readonly scratch: string
}

export interface Launch {
  readonly args: readonly string[]
  readonly env: Env
  readonly input: string
  readonly transcript: Transcript
  /** Takes out of the slot what the CLI itself has left there. */
  readonly tidy?: () => void
}

/** The run guard, for a CLI that starts its hooks through a shell. */
export function guardCommand(): string {
  return [process.execPath, ...GUARD_ARGUMENTS].map(hookQuote).join(' ')
}

/** The names of the variables that the CLI may need and its shell must not have. */
export function credentialsIn({env, slot}: Pick<Job, 'env' | 'slot'>): string[] {
  const harmless = withoutModelCredentials(env, slot.pool.settings.checks.passEnv)
  return Object.keys(env).filter((name) => !(name in harmless))
}

/** The brief for a CLI that cannot be held to a schema. */
export function briefWithSchema({brief, role}: Job): string {
  if (role.access === 'write') return brief
  const demand = 'End your last message with one JSON object that starts on a line of its own and fits this schema:'
  return `${brief}\n\n${demand}\n\n${jsonSchemaOf(role)}\n`
}

/** Runs a subcommand that calls no model. */
export async function ask(
  program: string,
  args: readonly string[],
): Promise<{readonly exit: number | undefined; readonly stdout: string; readonly stderr: string}> {
  const {exit, stdout, stderr} = await capture(program, args, {timeoutMs: QUESTION_TIMEOUT_MS})
  return {exit, stdout: stdout.toString().trimEnd(), stderr: stderr.toString().trimEnd()}
}
