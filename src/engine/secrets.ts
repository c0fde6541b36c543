import {readFileSync, statSync} from 'node:fs'

const SECRET_NAME = /KEY|TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIAL|(?:^|[_.-])(?:PASS|SALT)$/i
const MIN_SECRET_LENGTH = 8
const SECRET_SHAPES = new RegExp(
  [
    /\bsk-(?:ant|proj)-[\w-]{20,}/,
    /\b(?:gh[pousr]_|github_pat_|glpat-|npm_|xox[abprs]-|[sr]k_live_)[\w-]{20,}/,
    /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/,
    /\bAIza[\w-]{35}/,
    /(?<=:\/\/[^\s:/@]{1,64}:)[^\s/@]{1,256}(?=@)/,
    /(?<=-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----)[\w\s+/=\\:,]+/,
  ]
    .map((shape) => shape.source)
    .join('|'),
  'g',
)

// `NAME=value`, `name: value` and `"name": "value"`.
const SETTING = /(?<![\w.-])([\w.-]+)["']?[ \t]*[=:][ \t]*(?:"((?:\\.|[^"\\])*)"|'([^']*)'|([^\s"'{[][^\r\n]*))/g
const LONG_WORD = /[\w+]{20,}/g
const LARGEST_SECRETS_FILE = 64 * 1024

// Like the environment, these belong to the process: whatever it writes down is masked for them.
let learned: readonly string[] = []

/** From now on, also hides the secrets in these files. One that is large or binary is data, and is passed over. */
export function learnSecretsIn(files: readonly string[]): void {
  const found = files.flatMap((file) => {
    const stats = statSync(file, {throwIfNoEntry: false})
    const text = stats?.isFile() && stats.size <= LARGEST_SECRETS_FILE ? readFileSync(file, 'utf8') : ''
    return text.includes('\0') ? [] : secretsIn(text)
  })
  // An agent's log is JSON. The longest go first, since one secret may hold another.
  const spellings = found.flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1)])
  learned = [...new Set([...learned, ...spellings])].sort((a, b) => b.length - a.length)
}

/** The values of settings that are named like secrets, and long words that look random. */
function secretsIn(text: string): string[] {
  const named = [...text.matchAll(SETTING)].flatMap(([setting, name = '', double, single, bare]) => {
    const value = double ?? single ?? bare?.replace(/\s+#.*/, '').trim() ?? ''
    if (!SECRET_NAME.test(name) || value === '' || value.startsWith('/')) return []
    // A short one could be any word, so it is hidden only along with its name.
    return value.length >= MIN_SECRET_LENGTH ? [value] : [setting, `${name}=${value}`]
  })
  return [...named, ...(text.match(LONG_WORD) ?? []).filter((word) => /\d/.test(word) && /[a-z]/i.test(word))]
}

/** Hides well-known kinds of token, the values of variables that are named like secrets, and what was learned. */
export function maskSecrets(text: string, env: NodeJS.ProcessEnv = process.env): string {
  let masked = learned.reduce((rest, secret) => rest.replaceAll(secret, '[masked]'), text)
  for (const [name, value = ''] of Object.entries(env)) {
    // A path to a key is not the key, and logs are full of paths.
    const isSecret = SECRET_NAME.test(name) && value.length >= MIN_SECRET_LENGTH && !value.startsWith('/')
    if (isSecret) masked = masked.replaceAll(value, '[masked]')
  }
  return masked.replace(SECRET_SHAPES, '[masked]')
}
