import {existsSync, symlinkSync} from 'node:fs'
import {homedir} from 'node:os'
import {join, resolve} from 'node:path'
import {parseEnv} from 'node:util'
import * as z from 'zod'
import {WerkError} from '../../errors.ts'
import type {Env} from '../../process/environment.ts'
import {readText} from '../../store/files.ts'
import {parseJsonc} from '../../typed/jsonc.ts'

const LOGIN_FILES = ['oauth_creds.json', 'google_accounts.json', 'gemini-credentials.json', 'installation_id']
/** The variables that choose a way to log in where the settings choose none, in its own order. */
const LOGIN_VARIABLES = [
  'GOOGLE_GENAI_USE_GCA',
  'GOOGLE_GENAI_USE_VERTEXAI',
  'GOOGLE_GEMINI_BASE_URL',
  'GEMINI_API_KEY',
  'GEMINI_CLI_USE_COMPUTE_ADC',
  'CLOUD_SHELL',
]

// The user's settings are not loaded, since their tools, hooks and MCP servers are for their own sessions. These
// keys say how they log in, which model they use and what may be reported, so they are carried over.
const carriedOver = z.object({
  security: z.object({auth: z.looseObject({selectedType: z.string().optional()}).optional()}).optional(),
  general: z.object({maxAttempts: z.number().optional()}).optional(),
  model: z.object({name: z.string().optional()}).optional(),
  context: z.object({fileName: z.unknown().optional()}).optional(),
  privacy: z.unknown().optional(),
  billing: z.unknown().optional(),
})

function userHome(): string {
  return resolve(process.env.GEMINI_CLI_HOME || homedir())
}

export function userSettings(): z.infer<typeof carriedOver> {
  const file = join(userHome(), '.gemini/settings.json')
  const parsed = parseJsonc(readText(file)?.trim() || '{}')
  const settings = 'value' in parsed ? carriedOver.safeParse(parsed.value).data : undefined
  if (settings !== undefined) return settings
  throw new WerkError(`${file} is not a valid settings file of Gemini CLI`, {
    code: 'invalid-config',
    hint: 'To see what is wrong with it, run: gemini',
  })
}

/** Gemini CLI's own variables from the .env file in the user's home folder, where its manual says to keep a key. */
export function userEnv(): Env {
  const text = readText(join(userHome(), '.gemini/.env')) ?? readText(join(userHome(), '.env')) ?? ''
  return Object.fromEntries(Object.entries(parseEnv(text)).filter(([name]) => /^(?:GEMINI|GOOGLE)_/.test(name))) as Env
}

export function loginKind(): string | undefined {
  const env = {...userEnv(), ...process.env}
  return userSettings().security?.auth?.selectedType ?? LOGIN_VARIABLES.find((name) => env[name])
}

/** Links, so that a refreshed token is the user's too and no copy of it is made. */
export function linkLogin(folder: string): void {
  for (const name of LOGIN_FILES) {
    const file = join(userHome(), '.gemini', name)
    if (existsSync(file)) symlinkSync(file, join(folder, name))
  }
}
