import {join} from 'node:path'
import * as z from 'zod'
import {findProgram} from '../../process/environment.ts'
import {writeOnce} from '../../store/files.ts'
import {tryJson} from '../../values.ts'
import {type AgentCli, ask, type Job, type Launch, MOST_TURNS} from '../cli.ts'
import {jsonSchemaOf} from '../role.ts'
import {guardSettings, shellSettings, userLoginSettings} from './settings.ts'
import {ClaudeTranscript} from './transcript.ts'

// About 16 seconds of backing off. Its own default is three minutes.
const MOST_RETRIES = '5'
const READERS_TOOLS = ['Read', 'Glob', 'Grep']
const WRITERS_TOOLS = ['Bash', 'Edit', 'Write', ...READERS_TOOLS]
// These would ask for leave, and nobody is there. To name one among a node's tools is to give it.
const WEB_TOOLS = ['WebFetch', 'WebSearch']
const READER_PROMPT = 'You read a repository and answer with structured output. You change nothing.'

const statusSchema = z.object({loggedIn: z.boolean(), authMethod: z.string().default('unknown')})

export const claude: AgentCli = {
  title: 'Claude Code',
  npmPackage: '@anthropic-ai/claude-code',
  loginHint: 'To log in, run: claude auth login (or set ANTHROPIC_API_KEY)',
  countsDollars: true,
  login,
  confinedShell: (sandbox) =>
    sandbox?.name === 'Seatbelt' || (sandbox && findProgram('socat')) ? 'sandboxed' : 'checks-only',
  launch,
}

async function login(program: string): Promise<string | undefined> {
  const status = statusSchema.safeParse(tryJson((await ask(program, ['auth', 'status'])).stdout)).data
  if (status === undefined) return 'unknown'
  return status.loggedIn ? status.authMethod : undefined
}

/** What every headless run starts from. Never --bare, which cannot use a subscription login. */
export function headless(
  {model, maxUsd, scratch, env}: Pick<Job, 'model' | 'maxUsd' | 'scratch' | 'env'>,
  settings: object,
): Pick<Launch, 'args' | 'env'> {
  // In a file, since the user's part may hold a key and arguments are public.
  const settingsFile = join(scratch, 'settings.json')
  writeOnce(settingsFile, JSON.stringify({...userLoginSettings(), ...settings}), {mode: 0o600})
  return {
    args: [
      ...['--print', '--output-format', 'stream-json', '--verbose', '--no-session-persistence', `--model=${model}`],
      ...['--permission-prompts', 'none', '--max-budget-usd', Math.max(maxUsd, 0.0001).toFixed(4)],
      ...['--settings', settingsFile],
    ],
    // Memory is kept by folder, and the next agent in this one must start with none of it.
    env: {CLAUDE_CODE_MAX_RETRIES: MOST_RETRIES, ...env, CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1'},
  }
}

function launch(job: Job): Launch {
  const {role, shell, commands = [], slot} = job
  const {args, env} = headless(
    job,
    role.access === 'write' ? {...shellSettings(shell, commands), ...guardSettings()} : {},
  )
  return {
    args: [...args, ...argumentsFor(job)],
    // Or an "@path" in a diff or a statement would have that file pasted into the prompt.
    env: {...env, CLAUDE_CODE_DISABLE_ATTACHMENTS: '1'},
    input: job.brief,
    transcript: new ClaudeTranscript(slot.root, role.access),
  }
}

function argumentsFor({effort, tools, role}: Job): string[] {
  const web = WEB_TOOLS.filter((tool) => tools?.includes(tool))
  const rights =
    role.access === 'write'
      ? [
          '--permission-mode',
          'acceptEdits',
          '--tools',
          (tools ?? WRITERS_TOOLS).join(','),
          ...(web.length > 0 ? ['--allowedTools', web.join(',')] : []),
          '--setting-sources',
          'project',
        ]
      : [
          '--restricted',
          '--tools',
          READERS_TOOLS.filter((tool) => tools?.includes(tool) ?? true).join(','),
          '--system-prompt',
          READER_PROMPT,
          '--json-schema',
          jsonSchemaOf(role),
        ]
  const effortFlags = effort === undefined ? [] : ['--effort', effort]
  return ['--strict-mcp-config', ...rights, ...effortFlags, '--max-turns', String(MOST_TURNS[role.access])]
}
