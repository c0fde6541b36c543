// The Claude Code process of a cell, and that of the probe.
import {CLIS, programOf} from '../agents/built-in.ts'
import {headless} from '../agents/claude/cli.ts'
import {shellSettings} from '../agents/claude/settings.ts'
import type {Ending} from '../agents/role.ts'
import {type Supervised, supervise} from '../agents/run-cli.ts'
import type {Sandbox} from '../process/confine.ts'
import {childEnv} from '../process/environment.ts'
import {markFor} from '../process/strays.ts'
import type {Cell, Conditions, Matrix} from './matrix.ts'
import {CellTranscript, type Observed} from './transcript.ts'
import {openWorkspace, type Workspace} from './workspace.ts'

const PROBE = {model: 'haiku', prompt: 'Reply with the word OK.', timeoutMs: 120_000}
const MODES_THAT_EDIT: readonly Conditions['permission_mode'][] = ['acceptEdits', 'auto', 'bypassPermissions']

export interface Launching {
  readonly maxUsd: number
  readonly log: string
  readonly signal: AbortSignal
}

interface Call extends Launching {
  readonly model: string
  readonly prompt: string
  readonly args: readonly string[]
  readonly settings: object
  readonly timeoutMs: number
}

export type Launched = Supervised & {readonly argv: string[]; readonly observed: Observed}

/** The arguments that make a cell what it is. Its prompt goes on stdin. */
export function argumentsOf(conditions: Conditions, {state}: Cell): string[] {
  const {ablation, permission_mode, strict_mcp_config, disallowed_tools} = conditions
  const isolation = ['--setting-sources', 'project', ...(strict_mcp_config ? ['--strict-mcp-config'] : [])]
  return [
    ...['--permission-mode', permission_mode, `--disallowedTools=${disallowed_tools.join(',')}`],
    ...(ablation === 'isolated' ? isolation : []),
    ...state.plugins.flatMap(({dir}) => ['--plugin-dir', dir]),
  ]
}

export function launchCell(
  {conditions, timeoutSeconds}: Matrix,
  cell: Cell,
  workspace: Workspace,
  {sandbox, ...launching}: Launching & {readonly sandbox: Sandbox | undefined},
): Promise<Launched> {
  // A cell that may edit and has a shell gets a builder's: sandboxed, or else good for its checks only.
  const hasShell = MODES_THAT_EDIT.includes(conditions.permission_mode) && !conditions.disallowed_tools.includes('Bash')
  const settings = hasShell ? shellSettings(CLIS.claude.confinedShell(sandbox), cell.case.checks) : {}
  const {
    model,
    case: {prompt},
  } = cell
  return call(workspace, {
    ...launching,
    model,
    prompt,
    args: argumentsOf(conditions, cell),
    settings,
    timeoutMs: timeoutSeconds * 1000,
  })
}

/** One call of the cheapest model, with no tools and next to no prompt. */
export async function launchProbe(launching: Launching): Promise<Ending> {
  await using workspace = openWorkspace()
  const args = [
    '--tools',
    '',
    '--system-prompt',
    'Be brief.',
    '--setting-sources',
    '',
    '--strict-mcp-config',
    '--max-turns',
    '1',
  ]
  return (await call(workspace, {...launching, ...PROBE, args, settings: {}})).ending
}

async function call({root, scratch}: Workspace, request: Call): Promise<Launched> {
  const {model, prompt, maxUsd, settings, log, signal, timeoutMs} = request
  const common = headless({model, maxUsd, scratch, env: {...childEnv(), ...markFor(root), PWD: root}}, settings)
  const args = [...common.args, ...request.args]
  // A refused edit is part of what a matrix measures, and no fault of the environment.
  const transcript = new CellTranscript(root, 'read')
  const supervised = await supervise(
    {
      cli: CLIS.claude,
      program: programOf('claude'),
      cwd: root,
      log,
      signal,
      timeoutMs,
      silenceSeconds: Number.POSITIVE_INFINITY,
    },
    {args, env: common.env, input: prompt, transcript},
  )
  return {...supervised, argv: ['claude', ...args], observed: transcript.observed(prompt)}
}
