const SECRET_NAME = /KEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIAL/i
const MIN_SECRET_LENGTH = 8
const SECRET_SHAPES = new RegExp(
  [
    /\bsk-(?:ant|proj)-[\w-]{20,}/,
    /\b(?:gh[pousr]_|github_pat_|glpat-|npm_|xox[abprs]-|[sr]k_live_)[\w-]{20,}/,
    /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/,
    /\beyJ[\w-]{8,2048}\.eyJ[\w-]{8,8192}\.[\w-]{16,}/,
    /(?<=\b[Aa]uthorization["']?: ?["']?(?:Bearer|Basic|token) )[\w.~+/=-]{8,}/,
    /\bAIza[\w-]{35}/,
    /(?<=:\/\/[^\s:/@]{0,64}:)[^\s/@]{1,256}(?=@)/,
    /(?<=-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----)[\w\s+/=\\:,]+/,
  ]
    .map((shape) => shape.source)
    .join('|'),
  'g',
)

// A name that ends like a secret's, and what it is set to. In JSON within JSON the quotes are escaped.
const SETTING =
  /((?:api|secret|access)[_-]?key|secret|token|passw(?:or)?d)(?:\\?["'])?([ \t]{0,20}(?::=|=>|[:=])[ \t]{0,20})/
const QUOTED = String.raw`(?<quote>\\?["'])((?:(?!\k<quote>).){1,256})(?=\k<quote>)`
const BARE = /([^\s"'`\\&,;=>][^\s"'`\\&,;]{5,255})/
const ASSIGNMENT = new RegExp(`${SETTING.source}(?:${QUOTED}|${BARE.source})`, 'gi')
const PLACEHOLDER = /^(?:\$[{(A-Za-z_]|\{\{|%[s(]|<.*>$|\[masked\]|\*+$|\s)/
const CODE = /[()<>[\]{}]|^[A-Za-z_$]+(?:\??\.[\w$]+)+!?$|^\.{0,2}\/|(?:key|secret|token|passw(?:or)?d)s?$/i
const TYPE_OR_STATE =
  /^(?:string|number|boolean|undefined|unknown|object|optional|required|invalid|missing|expired|await)\W*$/i
const LONG_WORD = /(?<![\w+/=-])[A-Za-z\d]{24,256}(?![\w+/-])/g

/**
 * Hides well-known kinds of token, random keys, what is assigned to a name like `password`, and the values of
 * environment variables that are named like secrets. Hashes, slugs and code are left readable.
 */
export function maskSecrets(text: string, env: NodeJS.ProcessEnv = process.env): string {
  let masked = text
  for (const [name, value = ''] of Object.entries(env)) {
    // A path to a key is not the key, and logs are full of paths.
    const isSecret = SECRET_NAME.test(name) && value.length >= MIN_SECRET_LENGTH && !value.startsWith('/')
    if (isSecret) masked = masked.replaceAll(value, '[masked]')
  }
  return masked
    .replace(SECRET_SHAPES, '[masked]')
    .replace(ASSIGNMENT, (all: string, name: string, sign: string, quote = '', quoted = '', bare = '') => {
      const value: string = quoted || bare
      return isSecretValue(value, name, sign, quote) ? `${all.slice(0, -value.length)}[masked]` : all
    })
    .replace(LONG_WORD, (word) => (looksRandom(word) ? '[masked]' : word))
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
