import {mkdtempSync} from 'node:fs'
import {join} from 'node:path'
import {stripVTControlCharacters} from 'node:util'
import {AwakeClock} from '../process/awake-clock.ts'
import {eachLine} from '../process/lines.ts'
import {runProcess} from '../process/run-process.ts'
import {slotEnv} from '../slots/shell.ts'
import {remove} from '../store/files.ts'
import {count, lastLines} from '../words.ts'
import {type BuiltInAgent, CLIS, programOf, shellOf} from './built-in.ts'
import type {Assignment, Ending, Role} from './role.ts'
import type {Transcript} from './transcript.ts'

const EXIT_AFTER_RESULT_MS = 5000

/** Runs a built-in agent's CLI headless in its slot, and ends it once waiting longer is of no use. */
export async function runCli(agent: BuiltInAgent, role: Role<unknown>, assignment: Assignment): Promise<Ending> {
  const {slot, log, signal, onAction} = assignment
  const cli = CLIS[agent.kind]
  const program = programOf(agent.kind)
  using cleanup = new DisposableStack()
  const scratch = cleanup.adopt(mkdtempSync(join(slot.control, 'agent-')), remove)
  const {args, env, input, transcript, tidy} = cli.launch({
    ...assignment,
    ...{program, role, scratch, model: agent.model, shell: shellOf(agent, slot.pool.confiner)},
    ...{effort: agent.effort, tools: agent.tools},
    env: slotEnv(slot, assignment.env),
  })
  if (tidy !== undefined) cleanup.defer(tidy)

  const giveUp = new AbortController()
  let silentSeconds: number | undefined
  cleanup.use(
    watchQuiet(transcript, (ms) => {
      if (giveUp.signal.aborted || ms < patienceMs(agent, transcript)) return
      if (!transcript.hasResult) silentSeconds = Math.round(ms / 1000)
      giveUp.abort()
    }),
  )
  const readerOf = (stream: 'stdout' | 'stderr'): ((chunk: Buffer) => void) =>
    eachLine((line) => {
      const action = transcript.read(line, stream)
      if (action !== undefined) onAction?.(action.replaceAll(`${slot.root}/`, ''))
      if (transcript.loginIsRejected) giveUp.abort()
    })
  const readers = {stdout: readerOf('stdout'), stderr: readerOf('stderr')}

  const {exit, output} = await runProcess({
    ...{argv: [program, ...args], cwd: slot.root, env, input, log},
    signal: AbortSignal.any([signal, giveUp.signal]),
    stopWith: 'SIGINT', // On this one Claude Code still reports what it has spent.
    onOutput: (chunk, stream) => readers[stream](chunk),
  })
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
function patienceMs({silenceSeconds}: BuiltInAgent, transcript: Transcript): number {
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
