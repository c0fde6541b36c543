import {EXIT, WerkError} from '../errors.ts'
import type {Sandbox} from '../process/confine.ts'
import {findProgram} from '../process/environment.ts'
import {claude} from './claude/cli.ts'
import {type AgentCli, CLI_NAMES, type CliName, type Shell} from './cli.ts'
import {codex} from './codex/cli.ts'
import {gemini} from './gemini/cli.ts'
import type {Tuning} from './role.ts'

export const CLIS: Readonly<Record<CliName, AgentCli>> = {claude, codex, gemini}

export interface BuiltInAgent extends Tuning {
  readonly kind: CliName
  readonly name: string
  /** Undefined leaves the choice to the CLI. */
  readonly model: string | undefined
  readonly shell: 'confined' | 'unconfined'
  /** How long its model may say nothing. */
  readonly silenceSeconds: number
}

export function installedClis(): CliName[] {
  return CLI_NAMES.filter((name) => findProgram(name) !== undefined)
}

export function shellOf(agent: BuiltInAgent, sandbox: Sandbox | undefined): Shell {
  return agent.shell === 'unconfined' ? 'unconfined' : CLIS[agent.kind].confinedShell(sandbox)
}

export function installHint(name: CliName): string {
  return `To install it, run: npm install -g ${CLIS[name].npmPackage}`
}

export function programOf(name: CliName): string {
  const program = findProgram(name)
  if (program !== undefined) return program
  const others = CLI_NAMES.filter((other) => other !== name).join(', ')
  throw new WerkError(`${CLIS[name].title} is not installed: there is no "${name}" on PATH`, {
    code: 'agent-missing',
    hint: `${installHint(name)}\nOr choose ${others} or an agent from werk.yaml with --agent and --referee (which may be "none").`,
    exit: EXIT.unmeasured,
  })
}

/** Makes sure that an agent is there and can work, without calling a model. Returns the kind of login. */
export async function checkReady({kind, shell}: BuiltInAgent): Promise<string> {
  const cli = CLIS[kind]
  const program = programOf(kind)
  const [login] = await Promise.all([cli.login(program), shell === 'confined' && cli.checkSandbox?.(program)])
  if (login !== undefined) return login
  throw new WerkError(`${cli.title} is not logged in`, {
    code: 'agent-logged-out',
    hint: cli.loginHint,
    exit: EXIT.unmeasured,
  })
}
