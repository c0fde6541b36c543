import {randomUUID} from 'node:crypto'
import {join} from 'node:path'
import {eachLine} from '../../process/lines.ts'
import {runProcess} from '../../process/run-process.ts'
import {slotEnv} from '../../slots/shell.ts'
import {remove, writeOnce} from '../../store/files.ts'
import {lastLines} from '../../words.ts'
import type {ClaudeAgent} from '../agent.ts'
import {type Assignment, type Ending, jsonSchemaOf, type Role} from '../role.ts'
import {claudeProgram} from './login.ts'
import {guardSettings, shellOf, shellSettings, userLoginSettings} from './settings.ts'
import {Transcript} from './transcript.ts'

const MOST_TURNS = {write: 100, read: 40}
// About 16 seconds of backing off. Its own default is three minutes.
const MOST_RETRIES = '5'
const EXIT_AFTER_RESULT_MS = 5000
const READER_PROMPT = 'You read a repository and answer with structured output. You change nothing.'

/** Runs the Claude Code CLI headless. Never with --bare, which cannot use a subscription login. */
export async function runClaude(agent: ClaudeAgent, role: Role<unknown>, assignment: Assignment): Promise<Ending> {
  const {slot, brief, log, commands = [], onAction} = assignment
  const rights = role.access === 'write' && {
    ...shellSettings(shellOf(agent, slot.pool.confiner), commands),
    ...guardSettings(),
  }
  // In a file, since the user's part may hold a key and arguments are public.
  const settingsFile = join(slot.control, `claude-${randomUUID()}.json`)
  writeOnce(settingsFile, JSON.stringify({...userLoginSettings(), ...rights}), {mode: 0o600})

  const transcript = new Transcript()
  const giveUp = new AbortController()
  let lingering: NodeJS.Timeout | undefined
  const readLines = eachLine((line) => {
    const action = transcript.read(line)
    if (action !== undefined) onAction?.(action.replaceAll(`${slot.root}/`, ''))
    if (transcript.loginIsRejected) giveUp.abort()
    clearTimeout(lingering)
    if (transcript.hasResult) lingering = setTimeout(() => giveUp.abort(), EXIT_AFTER_RESULT_MS)
  })

  try {
    const {exit, ending, output} = await runProcess({
      argv: [claudeProgram(), ...argumentsFor(agent, role, assignment), '--settings', settingsFile],
      cwd: slot.root,
      env: {
        CLAUDE_CODE_MAX_RETRIES: MOST_RETRIES,
        ...slotEnv(slot, assignment.env),
        // Or an "@path" in a diff or a statement would have that file pasted into the prompt.
        CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
        // Memory is kept by folder, and the next agent in this slot must start with none of it.
        CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
      },
      input: brief,
      log,
      signal: AbortSignal.any([assignment.signal, giveUp.signal]),
      stopWith: 'SIGINT', // On this one it still reports what it has spent.
      onOutput: (chunk, stream) => stream === 'stdout' && readLines(chunk),
    })
    return transcript.ending({stopped: ending === 'aborted', exit, lastWords: lastLines(output, 1)})
  } finally {
    clearTimeout(lingering)
    remove(settingsFile)
  }
}

function argumentsFor({model}: ClaudeAgent, role: Role<unknown>, {maxUsd}: Assignment): string[] {
  const rights =
    role.access === 'write'
      ? [
          '--permission-mode',
          'acceptEdits',
          '--tools',
          'Bash,Edit,Write,Read,Glob,Grep',
          '--setting-sources',
          'project',
        ]
      : [
          '--restricted',
          '--tools',
          'Read,Glob,Grep',
          '--system-prompt',
          READER_PROMPT,
          '--json-schema',
          jsonSchemaOf(role),
        ]
  return [
    ...['--print', '--output-format', 'stream-json', '--verbose', '--no-session-persistence', '--strict-mcp-config'],
    ...[`--model=${model}`, '--permission-prompts', 'none', ...rights],
    ...['--max-turns', String(MOST_TURNS[role.access]), '--max-budget-usd', Math.max(maxUsd, 0.0001).toFixed(4)],
  ]
}
