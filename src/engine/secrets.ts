import {readFileSync, statSync} from 'node:fs'

const SECRET_NAME = /KEY|TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIAL|(?:^|[_.-])(?:PASS|SALT)$/i
const MIN_SECRET_LENGTH = 8
const SECRET_SHAPES = new RegExp(
  [
    /\bsk-(?:ant|proj)-[\w-]{20,}/,
    /\b(?:gh[pousr]_|github_pat_|glpat-|npm_|xox[abprs]-|[sr]k_live_)[\w-]{20,}/,
    /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/,
    /(?<![\w-])eyJ[\w-]{8,2048}\.eyJ[\w-]{8,8192}\.[\w-]{16,}/,
    /(?<=\b[Aa]uthorization["']?: ?["']?(?:Bearer|Basic|token) )[\w.~+/=-]{8,}/,
    /\bAIza[\w-]{35}/,
    /(?<=:\/\/[^\s:/@]{0,64}:)[^\s/@]{1,256}(?=@)/,
    // A single dash may mark a removed line of a diff.
    /(?<=-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----)(?:[\w\s+/=\\:,]|-(?!----))+/,
  ]
    .map((shape) => shape.source)
    .join('|'),
  'g',
)

// A name that ends like a secret's, and what it is set to. In JSON within JSON the quotes are escaped.
const NAME_END = /((?:api|secret|access|private)[_-]?key|secret|token|passw(?:or)?d)/
const IS_SET = /(?:\\?["'])?([ \t]{0,20}(?::=|=>|[:=])[ \t]{0,20})/
const QUOTED = String.raw`(?<quote>\\?["'])((?:(?!\k<quote>).){1,256})(?=\k<quote>)`
const BARE = /([^\s"'`\\&,;=>][^\s"'`\\&,;]{5,255})/
const ASSIGNMENT = new RegExp(`${NAME_END.source}${IS_SET.source}(?:${QUOTED}|${BARE.source})`, 'gi')
const SECRET_KEY = new RegExp(`${NAME_END.source}$`, 'i')
const PLACEHOLDER = /^(?:\$[{(A-Za-z_]|\{\{|%[s(]|<.*>$|\[masked\]|\*+$|\s)/
const CODE = /[()<>[\]{}]|^[A-Za-z_$]+(?:\??\.[\w$]+)+!?$|^\.{0,2}\/|(?:key|secret|token|passw(?:or)?d)s?$/i
const TYPE_OR_STATE =
  /^(?:string|number|boolean|undefined|unknown|object|optional|required|invalid|missing|expired|await)\W*$/i
const LONE_WORD = /(?<![\w+/=-])[A-Za-z\d]{24,256}(?![\w+/-])/g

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

/**
 * Hides well-known kinds of token, random keys, what is assigned to a name like `password`, the values of variables
 * that are named like secrets, and what was learned. Hashes, slugs and code are left readable.
 */
export function maskSecrets(text: string, env: NodeJS.ProcessEnv = process.env): string {
  return secretMasker(env)(text)
}

/** `maskSecrets` for many texts: it reads the environment once. */
export function secretMasker(env: NodeJS.ProcessEnv = process.env): (text: string) => string {
  const ofEnv = Object.entries(env).flatMap(([name, value = '']) =>
    // A path to a key is not the key, and logs are full of paths.
    SECRET_NAME.test(name) && value.length >= MIN_SECRET_LENGTH && !value.startsWith('/') ? value : [],
  )
  const secrets = [...learned, ...ofEnv]
  return (text) => maskShapes(secrets.reduce((rest, secret) => rest.replaceAll(secret, '[masked]'), text))
}

/** A copy of plain data, with every text in it masked. */
export function withSecretsMasked<T>(data: T, mask = secretMasker()): T {
  if (typeof data === 'string') return mask(data) as T
  if (typeof data !== 'object' || data === null) return data
  if (Array.isArray(data)) return data.map((item) => withSecretsMasked(item, mask)) as T
  return Object.fromEntries(Object.entries(data).map(([key, value]) => [key, withSecretsMasked(value, mask)])) as T
}

/** `withSecretsMasked` for data that is only shown, and whose keys are not werk's: one may be named like a secret. */
export function withNamedSecretsMasked<T extends object>(data: T, mask = secretMasker()): T {
  return JSON.parse(JSON.stringify(data), (key, value: unknown) => {
    const [name] = SECRET_KEY.exec(key) ?? []
    const isText = typeof value === 'string'
    const maySetOne = name !== undefined && (isText ? value !== '' : typeof value === 'number' && BARE.test(`${value}`))
    if (maySetOne && isSecretValue(String(value), name, ':', '"')) return '[masked]'
    return isText ? mask(value) : value
  })
}

function maskShapes(text: string): string {
  return text
    .replace(SECRET_SHAPES, '[masked]')
    .replace(ASSIGNMENT, (all: string, name: string, sign: string, quote = '', quoted = '', bare = '') => {
      const value: string = quoted || bare
      return isSecretValue(value, name, sign, quote) ? `${all.slice(0, -value.length)}[masked]` : all
    })
    .replace(LONE_WORD, (word) => (looksRandom(word) ? '[masked]' : word))
}

function isSecretValue(value: string, name: string, sign: string, quote: string): boolean {
  if (PLACEHOLDER.test(value)) return false
  // Parsers have tokens too, and theirs are words and marks.
  if (/token/i.test(name) && !/\d/.test(value) && value.length < 16) return false
  if (quote !== '') return true
  if (CODE.test(value) || TYPE_OR_STATE.test(value)) return false
  return sign === '=' || /^passw/i.test(name) || /\d/.test(value)
}

/** A random key keeps changing between capitals, small letters and digits. A name in camel case seldom does. */
function looksRandom(word: string): boolean {
  const runs = word.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? []
  return /\d/.test(word) && /[A-Z]/.test(word) && /[a-z]/.test(word) && word.length / runs.length < 3
}
