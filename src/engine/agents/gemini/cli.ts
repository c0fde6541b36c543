import {randomUUID} from 'node:crypto'
import {existsSync, lstatSync} from 'node:fs'
import {join} from 'node:path'
import {stringify as toToml} from 'smol-toml'
import {remove, writeOnce} from '../../store/files.ts'
import {type AgentCli, briefWithSchema, credentialsIn, guardCommand, type Job, type Launch, MOST_TURNS} from '../cli.ts'
import {policyFor} from './policy.ts'
import {GeminiTranscript} from './transcript.ts'
import {linkLogin, loginKind, userEnv, userSettings} from './user-home.ts'

// About 15 seconds of backing off. Its own default is four minutes.
const MOST_ATTEMPTS = 3
// These would have it trust the project's settings, start itself in a container, or take in an editor's folders.
const WIDENING = /^GEMINI_(?:CLI_TRUST|CLI_IDE_|SANDBOX|SYSTEM_MD|WRITE_SYSTEM_MD)/
// Its sandbox makes these, empty, where there are none.
const PLACEHOLDERS = ['.gitignore', '.geminiignore']

export const gemini: AgentCli = {
  title: 'Gemini CLI',
  npmPackage: '@google/gemini-cli',
  loginHint: 'To log in, run: gemini (or set GEMINI_API_KEY)',
  countsDollars: false,
  login: async () => loginKind(),
  confinedShell: (sandbox) => (sandbox === undefined ? 'checks-only' : 'sandboxed'),
  launch,
}

/** Gemini CLI has no flags for settings, so each dispatch gets a home folder of its own, with the user's login in it. */
function launch(job: Job): Launch {
  const {role, model, scratch, slot} = job
  const writes = role.access === 'write'
  const inherited = Object.entries({...userEnv(), ...job.env}).filter(([name]) => !WIDENING.test(name))
  const env = Object.fromEntries(inherited)
  const home = join(scratch, '.gemini')
  // In a prompt, "@path" pastes that file. What follows a custom command is passed on as it is.
  const command = `brief-${randomUUID()}`
  writeOnce(join(home, `commands/${command}.toml`), toToml({prompt: 'Do what the brief below asks.'}))
  writeOnce(join(home, 'policies/werk.toml'), toToml({rule: policyFor(job)}))
  writeOnce(join(home, 'settings.json'), JSON.stringify(settingsFor({...job, env})))
  linkLogin(home)

  const absent = PLACEHOLDERS.map((name) => join(slot.root, name)).filter((file) => writes && !existsSync(file))
  return {
    // Hooks run only in a trusted folder. This flag is read after the settings, so the project's stay unloaded.
    args: [
      '--output-format',
      'stream-json',
      ...(writes ? ['--skip-trust'] : []),
      ...(model ? [`--model=${model}`] : []),
    ],
    env: {
      ...env,
      ...(!writes && {GEMINI_CLI_TRUST_WORKSPACE: 'false'}),
      GEMINI_CLI_HOME: scratch,
      GEMINI_CLI_NO_RELAUNCH: 'true',
      NO_BROWSER: 'true',
    },
    input: `/${command}\n${briefWithSchema(job)}`,
    transcript: new GeminiTranscript(slot.root, role.access),
    tidy: () => absent.filter((file) => lstatSync(file, {throwIfNoEntry: false})?.size === 0).forEach(remove),
  }
}

function settingsFor(job: Job): object {
  const {role, shell, env} = job
  const blocked = credentialsIn(job)
  const allowed = Object.keys(env).filter((name) => !blocked.includes(name))
  const {security, general, model, ...user} = userSettings()
  const writes = role.access === 'write'
  const guard = {matcher: 'write_file|replace|run_shell_command', hooks: [{type: 'command', command: guardCommand()}]}
  return {
    ...user,
    general: {maxAttempts: MOST_ATTEMPTS, ...general, enableAutoUpdate: false},
    model: {...model, maxSessionTurns: MOST_TURNS[role.access]},
    security: {
      // Its own check of the login would load the project's .gemini/.env, which can name another server.
      auth: {...security?.auth, useExternal: true},
      // With this on, it refuses to start in a folder that it does not trust.
      folderTrust: {enabled: writes},
      environmentVariableRedaction: {enabled: true, allowed, blocked},
      toolSandboxing: writes && shell === 'sandboxed',
    },
    advanced: {ignoreLocalEnv: true},
    skills: {enabled: false},
    experimental: {enableAgents: false},
    ...(writes && {hooks: {BeforeTool: [guard]}}),
  }
}
