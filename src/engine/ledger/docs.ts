// Stages, gaps and evidence as they are read: from a key, else a legacy tag, else a legacy bullet. Nothing is guessed.
import {isObject, isText, type JsonObject, listOf, tryJson} from '../values.ts'
import {DOC_TYPE, type Frontmatter, itemsOf, parseFrontmatter, refuseAmbiguity, textOf} from './frontmatter.ts'
import {
  GAP_KINDS,
  type GapKind,
  normalizeWire,
  oneOf,
  RADII,
  type Radius,
  STRATEGIES,
  type Strategy,
  VERDICTS,
  type Verdict,
} from './terms.ts'

export interface Doc {
  /** The file's name without `.md`. */
  readonly slug: string
  readonly title: string
  readonly body: string
}

/** Its title is its identity. */
export interface Stage extends Doc {
  readonly order: number | undefined
  readonly confidence: string | undefined
  readonly description: string | undefined
  /** The folders, files or globs that it consists of. The plugin records none: see `globsOf`. */
  readonly paths: readonly string[]
}

export interface Gap extends Doc {
  readonly stage: string | undefined
  readonly kind: GapKind | undefined
  /** Any status but `closed`, or none, is open. */
  readonly isOpen: boolean
  readonly radius: Radius | undefined
  /** What stands where a blast radius should. */
  readonly typedRadius: string | undefined
  readonly onConstraint: boolean
  readonly resolvedBy: string | undefined
  readonly proposal: JsonObject | undefined
  /** The files that its proposal touches. */
  readonly files: readonly string[]
  /** The wire that its fix has to prove, where that is not the one out of its stage. */
  readonly wire: string | undefined
  /** The red evidence that the loop filed it for. */
  readonly foundBy: string | undefined
  /** The loop has found it and has yet to rate it. */
  readonly awaitsProposal: boolean
  /** Only legacy gaps have one. */
  readonly reopenCount: number
}

export interface Evidence extends Doc {
  readonly wire: string | undefined
  readonly strategy: Strategy | undefined
  readonly verdict: Verdict | undefined
  readonly tier: number | undefined
  readonly nonOverridable: boolean
  /** In milliseconds. */
  readonly time: number | undefined
  readonly supersededBy: string | undefined
  /** The last doc without a timestamp that its wire had when this one was written. */
  readonly follows: string | undefined
  readonly validUntil: string | undefined
  readonly measuredAgainst: string | undefined
  /** The fingerprints of the wire's two stages, and of what was claimed about them. */
  readonly content: string | undefined
  readonly claim: string | undefined
  readonly gap: string | undefined
}

const README = /^readme\b/i
const REPAIR = 'Correct the file, or move it out of the ledger.'

const BULLETS = {
  stage: bullet('Stage'),
  on_constraint: bullet('On constraint'),
  resolved_by: bullet('Resolved by'),
  reopen_count: bullet('Reopen count'),
  wire: bullet('Wire'),
  verdict: bullet('Verdict'),
  non_overridable: bullet('Non-overridable'),
}

class Source {
  private readonly frontmatter: Frontmatter
  private readonly hasFrontmatter: boolean
  private tags: string[] | undefined

  constructor(
    private readonly slug: string,
    text: string,
    file: string,
  ) {
    // What a README says further down is an example.
    const type = README.test(slug) ? null : DOC_TYPE
    const parsed = parseFrontmatter(text, type)
    refuseAmbiguity({name: file, text, code: 'invalid-ledger', hint: REPAIR}, parsed, type)
    this.hasFrontmatter = parsed !== undefined
    this.frontmatter = parsed ?? {fields: new Map(), body: text, contradictions: []}
  }

  /** Whether it is a doc of this type, and not a README or a note. One that lacks `type` is told by its keys. */
  is(type: string, keys: readonly string[]): boolean {
    if (this.key('type')?.toLowerCase() === type) return true
    if (README.test(this.slug)) return false
    return keys.some((key) => (this.hasFrontmatter || key === 'verdict') && this.value(key) !== undefined)
  }

  get doc(): Doc {
    return {slug: this.slug, title: this.prose('title') ?? this.slug, body: this.frontmatter.body}
  }

  typed(key: string): string | readonly string[] | undefined {
    return this.frontmatter.fields.get(key)
  }

  key(key: string): string | undefined {
    return textOf(this.typed(key))
  }

  prose(key: string): string | undefined {
    return textOf(this.typed(key), {isProse: true})
  }

  value(key: string): string | undefined {
    return this.key(key) ?? this.tag(key) ?? this.bullet(key)
  }

  isTrue(key: string): boolean {
    return /^(?:true|yes)\b/i.test(this.value(key) ?? '')
  }

  integer(key: string): number | undefined {
    const digits = /^-?\d+/.exec(this.value(key) ?? '')?.[0]
    return digits === undefined ? undefined : Number(digits)
  }

  private tag(key: string): string | undefined {
    this.tags ??= itemsOf(this.typed('tags')).map((tag) => tag.toLowerCase())
    const prefix = `${key.replaceAll('_', '-')}:`
    return textOf(this.tags.find((tag) => tag.startsWith(prefix))?.slice(prefix.length))
  }

  private bullet(key: string): string | undefined {
    // The body of a doc that werk wrote holds the output of commands, which must not be taken for a field.
    if (!(key in BULLETS) || this.frontmatter.fields.has('werk_format')) return undefined
    return textOf(BULLETS[key as keyof typeof BULLETS].exec(this.frontmatter.body)?.[1]?.replace(/[*`]/g, ''))
  }
}

export function readStage(slug: string, text: string, file = slug): Stage | undefined {
  const source = new Source(slug, text, file)
  if (!source.is('stage', ['order'])) return undefined
  return {
    ...source.doc,
    order: source.integer('order'),
    confidence: source.key('confidence')?.replace('self-assess', 'befund'),
    description: source.prose('description'),
    paths: itemsOf(source.typed('paths')),
  }
}

export function readGap(slug: string, text: string, file = slug): Gap | undefined {
  const source = new Source(slug, text, file)
  if (!source.is('gap', ['status', 'kind', 'stage', 'blast_radius'])) return undefined
  const typedRadius = source.value('blast_radius')
  const json = tryJson(source.prose('proposal') ?? 'null')
  const proposal = isObject(json) ? json : undefined
  const wire = source.key('proves')
  return {
    ...source.doc,
    stage: linked(source.value('stage')),
    kind: oneOf(GAP_KINDS, source.value('kind')),
    isOpen: source.value('status')?.toLowerCase() !== 'closed',
    radius: oneOf(RADII, typedRadius),
    typedRadius,
    onConstraint: source.isTrue('on_constraint'),
    resolvedBy: linked(source.value('resolved_by')),
    proposal,
    files: listOf(proposal?.files_touched ?? proposal?.touches).filter(isText),
    wire: wire && normalizeWire(wire),
    foundBy: source.key('found_by'),
    awaitsProposal: proposal === undefined && source.isTrue('awaits_proposal'),
    reopenCount: source.integer('reopen_count') ?? 0,
  }
}

export function readEvidence(slug: string, text: string, file = slug): Evidence | undefined {
  const source = new Source(slug, text, file)
  if (!source.is('evidence', ['verdict', 'wire', 'strategy'])) return undefined
  const wire = source.value('wire')
  const tier = source.integer('tier')
  return {
    ...source.doc,
    wire: wire && normalizeWire(wire),
    strategy: oneOf(STRATEGIES, source.value('strategy')),
    verdict: oneOf(
      VERDICTS,
      source
        .value('verdict')
        ?.replace(/(?:\.$|\s[(—–-]).*/, '')
        .trim(),
    ),
    tier,
    nonOverridable: tier === 1 && source.isTrue('non_overridable'),
    time: timeOf(source.key('timestamp')),
    supersededBy: linked(source.key('superseded_by')),
    follows: source.key('follows'),
    validUntil: source.key('valid_until'),
    measuredAgainst: source.prose('measured_against'),
    content: source.key('content'),
    claim: source.key('claim'),
    gap: source.key('gap'),
  }
}

function bullet(label: string): RegExp {
  return new RegExp(`^[ \\t]*[-*] +\\**${label}\\**:(.*)`, 'im')
}

/** The slug in `[[evidence/slug]]`, `[[slug]]` or `slug.md`. */
function linked(typed: string | undefined): string | undefined {
  return typed?.replace(/^(?:\[\[)?(?:(?:stages|gaps|evidence)\/)?|(?:\.md)?(?:\]\].*)?$/g, '')
}

/** A time without a zone is UTC, wherever it is read. */
function timeOf(typed: string | undefined): number | undefined {
  if (typed === undefined || !/^\d{4}-\d\d-\d\d/.test(typed)) return undefined
  const time = Date.parse(/[T ]\d\d:[\d:.]+$/.test(typed) ? `${typed}Z` : typed)
  return Number.isNaN(time) ? undefined : time
}
