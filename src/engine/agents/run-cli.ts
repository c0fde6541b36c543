import {mkdtempSync} from 'node:fs'
import {join} from 'node:path'
import {stripVTControlCharacters} from 'node:util'
import {AwakeClock} from '../process/awake-clock.ts'
import type {Env} from '../process/environment.ts'
import {eachLine} from '../process/lines.ts'
import {type ProcessResult, runProcess} from '../process/run-process.ts'
import {slotEnv} from '../slots/shell.ts'
import {remove} from '../store/files.ts'
import {count, lastLines} from '../words.ts'
import {type BuiltInAgent, CLIS, programOf, shellOf} from './built-in.ts'
import type {AgentCli, Launch} from './cli.ts'
import type {Assignment, Ending, Role} from './role.ts'
import type {Transcript} from './transcript.ts'

const EXIT_AFTER_RESULT_MS = 5000

export interface Supervision extends Pick<Assignment, 'log' | 'signal'>, Pick<BuiltInAgent, 'silenceSeconds'> {
  readonly cli: AgentCli
  readonly program: string
  readonly cwd: string
  readonly timeoutMs?: number
  readonly onAction?: Assignment['onAction']
}

export interface Supervised {
  readonly ending: Ending
  readonly result: ProcessResult
}

/** Runs a built-in agent's CLI headless in its slot. */
export async function runCli(agent: BuiltInAgent, role: Role<unknown>, assignment: Assignment): Promise<Ending> {
  const {slot, log, signal, onAction} = assignment
  const cli = CLIS[agent.kind]
  const program = programOf(agent.kind)
  using cleanup = new DisposableStack()
  const scratch = cleanup.adopt(mkdtempSync(join(slot.control, 'agent-')), remove)
  const launch = cli.launch({
    ...assignment,
    ...{program, role, scratch, model: agent.model, shell: shellOf(agent, slot.pool.sandbox)},
    ...{effort: agent.effort, tools: agent.tools},
    env: slotEnv(slot, assignment.env),
  })
  if (launch.tidy !== undefined) cleanup.defer(launch.tidy)
  const {silenceSeconds} = agent
  return (await supervise({cli, program, cwd: slot.root, log, signal, silenceSeconds, onAction}, launch)).ending
}

/** Runs an agent CLI while it reads its events, and ends it once waiting longer is of no use. */
export async function supervise(supervision: Supervision, {args, env, input, transcript}: Launch): Promise<Supervised> {
  const {program, cwd, log, signal, timeoutMs, onAction} = supervision
  const giveUp = new AbortController()
  let silentSeconds: number | undefined
  using _watch = watchQuiet(transcript, (ms) => {
    if (giveUp.signal.aborted || ms < patienceMs(supervision, transcript)) return
    if (!transcript.hasResult) silentSeconds = Math.round(ms / 1000)
    giveUp.abort()
  })
  const readerOf = (stream: 'stdout' | 'stderr'): ((chunk: Buffer) => void) =>
    eachLine((line) => {
      const action = transcript.read(line, stream)
      if (action !== undefined) onAction?.(action.replaceAll(`${cwd}/`, ''))
      if (transcript.loginIsRejected) giveUp.abort()
    })
  const readers = {stdout: readerOf('stdout'), stderr: readerOf('stderr')}

  const result = await runProcess({
    ...{argv: [program, ...args], cwd, env: withPlainTempDir(env), input, log, timeoutMs},
    signal: AbortSignal.any([signal, giveUp.signal]),
    stopWith: 'SIGINT', // On this one Claude Code still reports what it has spent.
    onOutput: (chunk, stream) => readers[stream](chunk),
  })
  return {result, ending: endingOf(supervision, transcript, result, silentSeconds)}
}

function endingOf(
  {cli, signal}: Supervision,
  transcript: Transcript,
  {exit, output}: ProcessResult,
  silentSeconds: number | undefined,
): Ending {
  if (silentSeconds !== undefined)
    return transcript.setback(
      'outage',
      `${cli.title} had no reply from its model for ${count(silentSeconds, 'second')}`,
    )
  const lastWords = lastLines(stripVTControlCharacters(output.slice(-2000)), 1)
  const ending = transcript.ending({stopped: signal.aborted, exit, lastWords})
  if (!('setback' in ending) || ending.setback.kind !== 'login') return ending
  return transcript.setback('login', `${ending.setback.reason.replace(/\.$/, '')}. ${cli.loginHint}`)
}

/** A model may think for a long time and a tool may run for longer. A CLI that is retrying has ruled out both. */
function patienceMs({silenceSeconds}: Supervision, transcript: Transcript): number {
  if (transcript.hasResult) return EXIT_AFTER_RESULT_MS
  if (transcript.isInTool) return Number.POSITIVE_INFINITY
  return silenceSeconds * (transcript.isRetrying ? 500 : 1000)
}

/** Keeps telling how long ago the last sign of life was. */
function watchQuiet(transcript: Transcript, onQuiet: (ms: number) => void): Disposable {
  let last = {signs: 0, hasResult: false, ms: 0}
  return new AwakeClock((ms) => {
    const {signsOfLife: signs, hasResult} = transcript
    if (signs !== last.signs || hasResult !== last.hasResult) last = {signs, hasResult, ms}
    onQuiet(ms - last.ms)
  })
}

/** Claude Code's sandbox keeps sockets there. It does not start if their paths are long, or mean something to socat. */
function withPlainTempDir(env: Env): Env {
  return /^\/[\w./-]{0,64}$/.test(env.TMPDIR ?? '/tmp') ? env : {...env, TMPDIR: '/tmp'}
}
