import {EXIT, WerkError} from '../../errors.ts'
import {lastLines} from '../../words.ts'
import {type AgentCli, ask, briefWithSchema, credentialsIn, type Job, type Launch} from '../cli.ts'
import {guardConfig, permissionsConfig} from './rights.ts'
import {CodexTranscript} from './transcript.ts'
import {userLoginConfig} from './user-config.ts'

const OFF = [
  // These reach past the sandbox, or carry something from one dispatch to the next.
  ...['plugins', 'apps', 'browser_use', 'computer_use', 'image_generation', 'memories', 'multi_agent'],
  // It would bring back the user's own PATH, and the credentials.
  'shell_snapshot',
  // Or it waits for ever for a server that is down.
  'unbounded_connection_retries',
]

export const codex: AgentCli = {
  title: 'Codex',
  npmPackage: '@openai/codex',
  loginHint: 'To log in, run: codex login (or set CODEX_API_KEY)',
  countsDollars: false,
  login,
  confinedShell: () => 'sandboxed',
  checkSandbox,
  launch,
}

async function login(program: string): Promise<string | undefined> {
  const provider = userLoginConfig().config.model_provider ?? 'openai'
  if (provider !== 'openai') return `provider ${provider}`
  if (process.env.CODEX_API_KEY) return 'API key'
  const {stdout, stderr} = await ask(program, ['login', 'status'])
  if (/^Not logged in/m.test(`${stdout}\n${stderr}`)) return undefined
  return /ChatGPT|API key/.exec(stdout + stderr)?.[0] ?? 'unknown'
}

/** Codex reads through its shell and cannot hold that to a list of commands, so it has no way to work without one. */
async function checkSandbox(program: string): Promise<void> {
  const {exit, stderr} = await ask(program, ['sandbox', '--', '/bin/sh', '-c', ':'])
  if (exit === 0 || !/bwrap|bubblewrap|namespace|sandbox-exec|landlock/i.test(stderr)) return
  throw new WerkError('The sandbox of Codex does not work on this machine', {
    code: 'agent-sandbox',
    reason: lastLines(stderr, 1),
    hint: 'Allow unprivileged user namespaces, or choose another agent. In a container that you can lose, give it "shell: unconfined" in werk.yaml.',
    exit: EXIT.unmeasured,
  })
}

/** Trust in a project is kept in the user's config. Without it, the project's config, hooks and rules do not load. */
function launch(job: Job): Launch {
  const {role, model, slot} = job
  const user = userLoginConfig()
  const writes = role.access === 'write'
  const config = {
    ...user.config,
    ...permissionsConfig(job),
    ...(writes ? guardConfig() : {project_doc_max_bytes: 0}),
    ...(job.effort && {model_reasoning_effort: job.effort === 'max' ? 'xhigh' : job.effort}),
    approval_policy: 'never',
    web_search: 'disabled',
    allow_login_shell: false,
    shell_environment_policy: {exclude: [...credentialsIn(job), ...user.secretNames]},
    features: {...Object.fromEntries(OFF.map((name) => [name, false])), hooks: writes},
    agents: {enabled: false},
    skills: {include_instructions: false},
  }
  return {
    args: [
      ...['exec', '--json', '--ephemeral', '--ignore-user-config', '--ignore-rules'],
      ...(model === undefined ? [] : [`--model=${model}`]),
      // The run guard is the only hook left, and nobody is there to review it.
      ...(writes ? ['--dangerously-bypass-hook-trust'] : []),
      ...Object.entries(config).flatMap(([key, value]) => ['--config', `${key}=${inlineToml(value)}`]),
      '-',
    ],
    env: {...job.env, ...user.env},
    // Its own --output-schema is not checked locally, and is sent as strict, which rules out optional keys.
    input: briefWithSchema(job),
    transcript: new CodexTranscript(slot.root, role.access),
  }
}

function inlineToml(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inlineToml).join(',')}]`
  if (typeof value !== 'object' || value === null) return JSON.stringify(value)
  const entries = Object.entries(value).filter(([, each]) => each !== undefined)
  return `{${entries.map(([key, each]) => `${JSON.stringify(key)}=${inlineToml(each)}`).join(',')}}`
}
