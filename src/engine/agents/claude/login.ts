import {execa} from 'execa'
import * as z from 'zod'
import {EXIT, WerkError} from '../../errors.ts'
import {childEnv, findProgram} from '../../process/environment.ts'

const STATUS_TIMEOUT_MS = 15_000
const statusSchema = z.object({loggedIn: z.boolean(), authMethod: z.string().default('unknown')})

export const LOGIN_HINT = 'To log in, run: claude auth login (or set ANTHROPIC_API_KEY)'

export function claudeProgram(): string {
  const program = findProgram('claude')
  if (program !== undefined) return program
  throw new WerkError('Claude Code is not installed: there is no "claude" on PATH', {
    code: 'agent-missing',
    hint: 'To install it, run: npm install -g @anthropic-ai/claude-code\nOr choose agents from werk.yaml with --agent and --referee (which may be "none").',
    exit: EXIT.unmeasured,
  })
}

/** Makes sure that Claude Code is there and has a login, without calling a model. Returns the kind of login. */
export async function checkLogin(): Promise<string> {
  const options = {
    env: childEnv(),
    extendEnv: false,
    reject: false,
    stdin: 'ignore',
    timeout: STATUS_TIMEOUT_MS,
  } as const
  const {stdout = ''} = await execa(claudeProgram(), ['auth', 'status'], options)
  let status: z.infer<typeof statusSchema>
  try {
    status = statusSchema.parse(JSON.parse(stdout))
  } catch {
    return 'unknown' // Only a clear "no" is a reason not to try.
  }
  if (status.loggedIn) return status.authMethod
  throw new WerkError('Claude Code is not logged in', {
    code: 'agent-logged-out',
    hint: LOGIN_HINT,
    exit: EXIT.unmeasured,
  })
}
