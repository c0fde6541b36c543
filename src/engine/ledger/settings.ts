import {join, normalize} from 'node:path'
import {WerkError} from '../errors.ts'
import {readTyped} from '../typed/file.ts'
import {parseFrontmatter, refuseAmbiguity, textOf, tidied} from './frontmatter.ts'
import {oneOf, RADII, type Radius} from './terms.ts'

export const ANDON_SETTINGS = '.claude/andon.local.md'
export const DEFAULT_LEDGER = 'analysis/andon/ledger'

/** Folders are relative to the main checkout. */
export interface AndonSettings {
  /** Off stops the commands, and not the hook. */
  readonly enabled: boolean
  /** Off stops the hook, and not the commands. */
  readonly enforced: boolean
  readonly ledgerDir: string
  readonly outputDir: string
  readonly authorization: Radius
  readonly gapSource: 'self-scan' | 'befund-brief'
  readonly briefDir: string
  readonly houseRules: string
  /** A fix is judged by its checks and its wire's proof, without a referee. */
  readonly skipVerification: boolean
  /** The values that cannot be used. The strictest stands in for each: the hook goes on, and the loop does not. */
  readonly problems: readonly string[]
}

const SETTING =
  /^[ \t"']*(?:enabled|enforcement|(?:ledger|output|authorization|gap|befund|self|house|skip)[\w -]{1,30})[ "']*:/im
const YES = ['true', 'on', 'yes', 'enabled']
const NO = ['false', 'off', 'no', 'disabled']

export function loadAndonSettings(root: string): AndonSettings {
  return parseAndonSettings(tidied(readTyped(join(root, ANDON_SETTINGS)) ?? ''))
}

export function parseAndonSettings(text: string): AndonSettings {
  const frontmatter = parseFrontmatter(text, SETTING)
  const hint = 'Correct the file. Its keys are described in docs/andon.md.'
  refuseAmbiguity(
    {name: ANDON_SETTINGS, text, code: 'invalid-config', hint},
    frontmatter,
    /^[ \t"']*ledger[-_ ]dir[ "']*:/im,
  )
  const problems: string[] = []
  const typed = (key: string): string | undefined => textOf(frontmatter?.fields.get(key))
  const choice = <T extends string>(key: string, words: readonly T[]): T | undefined => {
    const word = oneOf(words, typed(key))
    if (word === undefined && typed(key) !== undefined)
      problems.push(`${key} is "${typed(key)}", which is none of ${words.join(', ')}`)
    return word
  }
  const flag = (key: string, otherwise: boolean): boolean => {
    const word = choice(key, [...YES, ...NO])
    return word === undefined ? otherwise : YES.includes(word)
  }
  const path = (key: string): string | undefined => inRepository(key, typed(key))

  const source = choice('gap_source', ['self-scan', 'befund-brief', 'self-assess-brief']) ?? 'self-scan'
  const olderBriefDir = path('self_assess_output_dir') ?? (source === 'self-assess-brief' ? 'analysis/self-assess' : '')
  return {
    enabled: flag('enabled', true),
    enforced: flag('enforcement', true),
    ledgerDir: path('ledger_dir') ?? DEFAULT_LEDGER,
    outputDir: path('output_dir') ?? 'analysis/andon',
    authorization: choice('authorization_level', RADII) ?? 'local+reversible',
    gapSource: source === 'self-scan' ? source : 'befund-brief',
    briefDir: path('befund_output_dir') ?? (olderBriefDir || 'analysis/befund'),
    houseRules: path('house_rules_path') ?? '.claude/house-rules.md',
    skipVerification: flag('skip_verification', false),
    problems,
  }
}

function inRepository(key: string, typed: string | undefined): string | undefined {
  if (typed === undefined) return undefined
  const path = normalize(typed.replaceAll('\\', '/')).replace(/(?<=.)\/$/, '')
  if (!/^(?:\/|~|\.\.(?:\/|$))/.test(path) && !(key === 'ledger_dir' && path === '.')) return path
  throw new WerkError(`${ANDON_SETTINGS}: ${key} is "${typed}", which is not a place inside the repository`, {
    code: 'invalid-config',
    hint: "Give a path from the repository's root, such as analysis/andon.",
  })
}
