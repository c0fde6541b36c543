import {EXIT, hasCode, WerkError} from '../errors.ts'
import {capture} from '../process/capture.ts'
import {childEnv, type Env} from '../process/environment.ts'
import {hintQuote, lastLines} from '../words.ts'

/** The oldest git that has `merge-tree --write-tree`. */
export const OLDEST_GIT = '2.38'

export interface GitOptions {
  readonly cwd: string
  readonly env?: Env
  readonly input?: string | Uint8Array
  /** Exit codes that are an answer rather than a failure, beside 0. */
  readonly answers?: readonly number[]
  /** Keeps the terminal, for a command that may ask for a passphrase. */
  readonly interactive?: boolean
}

export interface GitResult {
  readonly exit: number
  readonly stdout: Buffer
}

/** Runs git and returns its output as text, less the final newline. */
export async function git(args: readonly string[], options: GitOptions): Promise<string> {
  return (await runGit(args, options)).stdout.toString().replace(/\n$/, '')
}

/** The one place where werk starts git. */
export async function runGit(args: readonly string[], options: GitOptions): Promise<GitResult> {
  const {cwd, env, input, answers = [], interactive = false} = options
  const {
    exit = -1,
    stdout,
    stderr,
    error,
  } = await capture('git', args, {
    cwd,
    env: {...childEnv(), GIT_OPTIONAL_LOCKS: '0', GIT_TERMINAL_PROMPT: '0', LANGUAGE: 'en', ...env},
    input,
    // So that werk can finish saving what it has.
    detached: !interactive,
  })
  if (hasCode(error, 'ENOENT')) {
    const hint = `Install git ${OLDEST_GIT} or newer, and put it on PATH.`
    throw new WerkError(`Cannot start git in ${cwd}`, {code: 'no-git', hint, exit: EXIT.unmeasured})
  }
  if (exit === 0 || answers.includes(exit)) return {exit, stdout}
  if (stderr.includes('detected dubious ownership')) throw foreignRepository(cwd)
  const verb = args.find((arg, index) => !arg.startsWith('-') && args[index - 1] !== '-c')
  throw new WerkError(`git ${verb} failed in ${cwd}`, {
    code: 'git-failed',
    reason: lastLines(stderr.toString(), 6) || String(error ?? (exit < 0 ? 'It was killed' : `It exited with ${exit}`)),
    hint: 'Put right what git complains of, then run the same command again. To check the set-up, run: werk doctor',
    exit: EXIT.unmeasured,
  })
}

function foreignRepository(root: string): WerkError {
  return new WerkError(`${root} belongs to another user`, {
    code: 'foreign-repository',
    reason: 'Git refuses such a repository, since its settings can run programs.',
    hint: `Work in a clone of your own. Or, if you trust its owner, run: git config --global --add safe.directory ${hintQuote(root)}`,
    exit: EXIT.unmeasured,
  })
}

/** Splits the output of a command run with `-z`. */
export function splitNul(output: string): string[] {
  return output.split('\0').filter((field) => field !== '')
}

export function joinNul(fields: readonly string[]): string {
  return fields.map((field) => `${field}\0`).join('')
}
