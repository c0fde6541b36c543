import {homedir} from 'node:os'
import {join, resolve} from 'node:path'
import {parse as parseToml} from 'smol-toml'
import * as z from 'zod'
import {WerkError} from '../../errors.ts'
import type {Env} from '../../process/environment.ts'
import {readText} from '../../store/files.ts'

// The user's config is not loaded, since its sandbox, trust and MCP servers are for their own sessions. These keys
// say how they log in, which model they use and what may be reported, so they are carried over.
const CARRIED_OVER =
  /^(?:model(?:_provider|_reasoning_\w+|_verbosity|_context_window|_catalog_json)?|service_tier|cli_auth_credentials_store|forced_\w+|(?:chatgpt|openai)_base_url|analytics|feedback)$/

const strings = z.record(z.string(), z.string()).optional()
const providerSchema = z.looseObject({
  env_key: z.string().optional(),
  experimental_bearer_token: z.string().optional(),
  http_headers: strings,
  env_http_headers: strings,
})
const configSchema = z.looseObject({
  model_provider: z.string().optional(),
  model_providers: z.record(z.string(), providerSchema).default({}),
})
type Config = z.infer<typeof configSchema>

export interface LoginConfig {
  readonly config: Readonly<Record<string, unknown>>
  /** The secrets of the config. They go by variable, since arguments are public. */
  readonly env: Env
  /** All the variables that the provider takes secrets from. */
  readonly secretNames: readonly string[]
}

export function codexHome(): string {
  return resolve(process.env.CODEX_HOME || join(homedir(), '.codex'))
}

export function userLoginConfig(): LoginConfig {
  const all = readConfig()
  const config = Object.fromEntries(Object.entries(all).filter(([key]) => CARRIED_OVER.test(key)))
  const name = all.model_provider ?? 'openai'
  const provider = all.model_providers[name]
  if (provider === undefined) return {config, env: {}, secretNames: []}

  const env: Record<string, string> = {}
  const inVariable = (secret: string): string => {
    const variable = `WERK_CODEX_SECRET_${Object.keys(env).length}`
    env[variable] = secret
    return variable
  }
  const {experimental_bearer_token: token, http_headers: headers = {}, ...open} = provider
  const key = open.env_key ?? (token && inVariable(token))
  const headerVariables = {
    ...Object.fromEntries(Object.entries(headers).map(([header, value]) => [header, inVariable(value)])),
    ...open.env_http_headers,
  }
  const variables = Object.values(headerVariables)
  const carried = {...open, env_key: key, env_http_headers: variables.length > 0 ? headerVariables : undefined}
  return {
    config: {...config, model_providers: {[name]: carried}},
    env,
    secretNames: [...(key ? [key] : []), ...variables],
  }
}

/** A broken file is not passed over: that would send the code to another provider than the user chose. */
function readConfig(): Config {
  const file = join(codexHome(), 'config.toml')
  const text = readText(file) ?? ''
  try {
    return configSchema.parse(parseToml(text))
  } catch (cause) {
    throw new WerkError(`${file} is not a valid config of Codex`, {
      code: 'invalid-config',
      hint: 'To see what is wrong with it, run: codex doctor',
      cause,
    })
  }
}
