const SECRET_NAME = /KEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIAL/i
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

/** Hides well-known kinds of token, and the values of environment variables that are named like secrets. */
export function maskSecrets(text: string, env: NodeJS.ProcessEnv = process.env): string {
  let masked = text
  for (const [name, value = ''] of Object.entries(env)) {
    // A path to a key is not the key, and logs are full of paths.
    const isSecret = SECRET_NAME.test(name) && value.length >= MIN_SECRET_LENGTH && !value.startsWith('/')
    if (isSecret) masked = masked.replaceAll(value, '[masked]')
  }
  return masked.replace(SECRET_SHAPES, '[masked]')
}
