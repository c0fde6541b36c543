import {homedir} from 'node:os'
import {join} from 'node:path'
import * as z from 'zod'
import {CREDENTIAL_PATHS} from '../../process/confine.ts'
import {readText} from '../../store/files.ts'
import {GUARD_ARGUMENTS, type Shell} from '../cli.ts'

// The user's settings are not loaded, since their hooks and permissions are for their own sessions. These keys are
// how some people log in, so they are carried over.
const loginSettings = z.object({
  apiKeyHelper: z.string().optional(),
  awsAuthRefresh: z.string().optional(),
  awsCredentialExport: z.string().optional(),
  env: z.record(z.string(), z.coerce.string()).optional(),
})

/**
 * The permission to use the shell stands in the same object as the sandbox: Claude Code drops all of it over one value
 * that it does not know, and a builder must then be left with no shell rather than an open one.
 */
export function shellSettings(shell: Shell, commands: readonly string[]): object {
  if (shell === 'unconfined') return {permissions: {allow: ['Bash']}}
  if (shell === 'checks-only') {
    // A "*" cannot be escaped in such a rule, so it stays a wildcard.
    return {permissions: {allow: commands.map((command) => `Bash(${command.replace(/[\\()]/g, '\\$&')})`)}}
  }
  // Its own folder holds the snapshot that its shell starts from.
  const hidden = [...CREDENTIAL_PATHS.filter((path) => path !== '.claude'), '.claude/.credentials.json']
  return {
    permissions: {allow: ['Bash']},
    sandbox: {
      enabled: true,
      failIfUnavailable: true,
      allowUnsandboxedCommands: false,
      filesystem: {denyRead: hidden.map((path) => `~/${path}`)},
    },
  }
}

/** Has a builder's writes checked by the run guard, whatever the project's own settings say of hooks. */
export function guardSettings(): object {
  const hook = {type: 'command', command: process.execPath, args: GUARD_ARGUMENTS}
  return {disableAllHooks: false, hooks: {PreToolUse: [{matcher: 'Write|Edit|Bash', hooks: [hook]}]}}
}

export function claudeConfigDir(): string {
  return process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude')
}

export function userLoginSettings(): object {
  const text = readText(join(claudeConfigDir(), 'settings.json'))
  try {
    return loginSettings.parse(JSON.parse(text ?? '{}'))
  } catch {
    return {} // Claude Code passes over a broken file too.
  }
}
