// The one writer of the ledger. Each doc is validated and appears whole, in the plugin's format.

import {existsSync, mkdirSync, renameSync} from 'node:fs'
import {dirname, join} from 'node:path'
import * as z from 'zod'
import {WerkError} from '../../errors.ts'
import type {Repo} from '../../git/repo.ts'
import {type Gap, readGap} from '../../ledger/docs.ts'
import {formatDoc, itemsOf, parseFrontmatter, tidied, type Value, withFields} from '../../ledger/frontmatter.ts'
import {docNames, readLedger} from '../../ledger/ledger.ts'
import {DOC_FOLDERS, type DocFolder, type LedgerPlace, LOG} from '../../ledger/place.ts'
import {LEDGER_FORMAT, naturalKey, type Radius, timestamp} from '../../ledger/terms.ts'
import {oldestFirst} from '../../ledger/wire-status.ts'
import {projectAt} from '../../project/project.ts'
import {maskSecrets, withSecretsMasked} from '../../secrets.ts'
import {readText, writeAtomically, writeOnce} from '../../store/files.ts'
import {isWithin, resolveLinks} from '../../store/links.ts'
import {takeLock} from '../../store/lock.ts'
import type {JsonObject} from '../../values.ts'
import {plain} from '../../words.ts'
import {evidenceSchema, gapSchema, type NewEvidence, type NewGap, type NewStage, stageSchema} from './schemas.ts'

const LOG_HEADER = '# andon OKF log\n\nAppend-only. Never rewritten.\n'
const LOCK_PATIENCE_MS = 30_000
const LONGEST_SLUG = 60

type Fields = Readonly<Record<string, Value | undefined>>

export type GapChange =
  | {readonly proposal: JsonObject; readonly radius: Radius}
  | {readonly resolvedBy: string}
  | {readonly onConstraint: boolean}

export class LedgerWriter {
  constructor(
    private readonly repo: Repo | undefined,
    private readonly place: LedgerPlace,
  ) {}

  /** Starts a ledger. From then on the hook enforces it in every worktree. */
  create(stages: readonly NewStage[]): void {
    const valid = stages.map((stage) => validated(stageSchema, stage, `The stage "${stage.title}"`))
    using _lock = this.lock()
    for (const {title, order, ...rest} of valid) {
      const slug = `${String(order).padStart(2, '0')}-${slugOf(title)}`
      writeAtomically(this.path(`stages/${slug}.md`), docText('stage', {title, order, ...rest}, rest.description ?? ''))
    }
    for (const folder of DOC_FOLDERS) mkdirSync(this.path(folder), {recursive: true})
    // Last, because it is the log that says that a ledger has run.
    writeOnce(this.path(LOG), LOG_HEADER)
  }

  /** Returns its slug. It is its wire's latest evidence, whatever the clock and the other docs' names say. */
  addEvidence(evidence: NewEvidence): string {
    const {body, tierCeiling, validUntil, measuredAgainst, ...keys} = validated(evidenceSchema, evidence, 'Evidence')
    const {wire, strategy, verdict, tier, lane} = keys
    using _lock = this.lock()
    const earlier = oldestFirst(readLedger(this.place).evidence.filter((doc) => doc.wire === wire))
    const slug = this.freeSlug('evidence', (number) => `${slugOf(wire)}-e${number}`, earlier.length + 1)
    const last = earlier.findLast(({time}) => time !== undefined)
    const losesTie = last !== undefined && (naturalKey(last.slug) > naturalKey(slug) || (last.time ?? 0) % 1000 > 0)
    const fields = {
      ...keys,
      title: maskSecrets(keys.title),
      commands: keys.commands.map((command) => maskSecrets(command)),
      tier_ceiling: tierCeiling,
      non_overridable: tier === 1 && verdict === 'red' ? true : undefined,
      valid_until: validUntil,
      measured_against: measuredAgainst,
      follows: earlier.findLast(({time}) => time === undefined)?.slug,
      timestamp: timestamp(Math.max(Date.now(), (last?.time ?? 0) + (losesTie ? 1000 : 0))),
      tags: tagsOf({strategy, verdict, tier, lane}),
    }
    writeOnce(this.path(`evidence/${slug}.md`), docText('evidence', fields, body))
    return slug
  }

  /** Returns its slug. It has no blast radius until a fix is proposed. */
  addGap(gap: NewGap, named?: string): string {
    const {body, onConstraint, foundBy, ...keys} = validated(gapSchema, gap, `The gap "${gap.title}"`)
    using _lock = this.lock()
    const title = maskSecrets(keys.title)
    const name = slugOf(named ?? (title.startsWith(keys.stage) ? title : `${keys.stage} ${title}`))
    const slug = this.freeSlug('gaps', (number) => (number === 1 ? name : `${name}-${number}`), 1)
    const on_constraint = onConstraint || undefined
    const tags = tagsOf({kind: keys.kind, status: 'open', 'on-constraint': on_constraint})
    const fields = {...keys, title, status: 'open', on_constraint, found_by: foundBy, awaits_proposal: true, tags}
    writeOnce(this.path(`gaps/${slug}.md`), docText('gap', fields, body))
    return slug
  }

  /** Keys and tags that werk does not know, and the body, stay as they are. */
  changeGap(slug: string, change: GapChange): void {
    using _lock = this.lock()
    const file = this.docFile('gaps', slug)
    const changed = withFields(tidied(readText(file) ?? ''), fieldsOf(change))
    const {kind, isOpen, radius, onConstraint} = readGap(slug, changed) as Gap
    const derived = {
      kind,
      status: isOpen ? 'open' : 'closed',
      'blast-radius': radius,
      'on-constraint': onConstraint || undefined,
    }
    // A tag whose value werk does not know, such as `kind:debt`, may be the only place that has it.
    const replaced = [...tagsOf(derived), 'on-constraint'].map(nameOfTag)
    const others = itemsOf(parseFrontmatter(changed)?.fields.get('tags')).filter(
      (tag) => !replaced.includes(nameOfTag(tag)),
    )
    writeAtomically(file, withFields(changed, {tags: [...tagsOf(derived), ...others]}))
  }

  /** Moves a doc to where nothing reads it, beside any earlier one of its name. Returns where. */
  retire(folder: 'gaps' | 'evidence', slug: string, bullets: Fields): string {
    using _lock = this.lock()
    const from = this.docFile(folder, slug)
    let to = `retired/${folder}/${slug}.md`
    for (let number = 2; existsSync(this.path(to)); number++) to = `retired/${folder}/${slug}-${number}.md`
    mkdirSync(dirname(this.path(to)), {recursive: true})
    // Logged first: a crash may leave an entry too many, but no doc that went without a word.
    this.append(`Retired ${folder}/${slug}`, bullets)
    renameSync(from, this.path(to))
    return to
  }

  log(heading: string, bullets: Fields): void {
    using _lock = this.lock()
    this.append(heading, bullets)
  }

  private append(heading: string, bullets: Fields): void {
    const file = this.path(LOG)
    const before = readText(file, {maxMegabytes: 256}) ?? LOG_HEADER
    const lines = Object.entries(bullets).flatMap(([key, value]) =>
      value === undefined
        ? []
        : `- ${key}: ${oneLine(typeof value === 'object' ? JSON.stringify(value) : String(value))}`,
    )
    const gap = /\n\r?\n$/.test(before) ? [] : before.endsWith('\n') ? [''] : ['', '']
    const entry = [...gap, `### ${oneLine(heading)} -- ${timestamp()}`, ...lines, '', '']
    // Replaced rather than appended to: half an override must never count as one.
    writeAtomically(file, before + maskSecrets(entry.join(before.includes('\r\n') ? '\r\n' : '\n')))
  }

  /** A name that no doc has or had, so that a decision about an old one never covers a new one. */
  private freeSlug(folder: DocFolder, named: (number: number) => string, first: number): string {
    for (let number = first; ; number++) {
      const places = [folder, `retired/${folder}`].map((each) => this.path(`${each}/${named(number)}.md`))
      if (!places.some((place) => existsSync(place))) return named(number)
    }
  }

  private docFile(folder: DocFolder, slug: string): string {
    const name = docNames(this.place.dir, folder).find((each) => each.slice(0, -3) === slug)
    if (name !== undefined) return this.path(`${folder}/${name}`)
    const hint = 'To see what the ledger holds, run: werk andon status'
    throw new WerkError(`There is no ${folder}/${slug}.md in ${this.place.dir}`, {code: 'no-such-doc', hint})
  }

  private path(inLedger: string): string {
    const path = join(this.place.dir, inLedger)
    if (isWithin(resolveLinks(path).path, this.place.root)) return path
    const hint = 'Replace the link with a folder, or set ledger_dir to one inside the repository.'
    throw new WerkError(`${path} leads out of the repository`, {code: 'outside-ledger', hint})
  }

  private lock(): Disposable {
    const path = join(projectAt(this.place.root, this.repo).stateDir, 'locks/andon-ledger')
    const details = {code: 'ledger-busy', hint: 'Try again.'}
    return takeLock(path, 'Another werk process is writing the ledger', details, LOCK_PATIENCE_MS)
  }
}

export function slugOf(title: string): string {
  const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ['untitled']
  const slug = words.join('-')
  return slug.length <= LONGEST_SLUG
    ? slug
    : slug
        .slice(0, LONGEST_SLUG)
        .replace(/-[^-]*$/, '')
        .toWellFormed()
}

function fieldsOf(change: GapChange): Fields {
  if ('onConstraint' in change) return {on_constraint: change.onConstraint || undefined}
  if ('resolvedBy' in change)
    return {status: 'closed', resolved_by: `[[evidence/${change.resolvedBy}]]`, awaits_proposal: undefined}
  return {blast_radius: change.radius, proposal: withSecretsMasked(change.proposal), awaits_proposal: undefined}
}

function docText(type: string, {title, ...fields}: Fields, body: string): string {
  const stamped = {type, title, ...fields, timestamp: fields.timestamp ?? timestamp(), werk_format: LEDGER_FORMAT}
  return formatDoc(stamped, plain(maskSecrets(body)))
}

function tagsOf(values: Fields): string[] {
  return Object.entries(values).flatMap(([key, value]) => (value === undefined ? [] : `${key}:${value}`))
}

function nameOfTag(tag: string): string {
  return tag.toLowerCase().replace(/:.*/, '')
}

function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}]+/gu, ' ').trim()
}

function validated<T>(schema: z.ZodType<T>, doc: unknown, what: string): T {
  const parsed = schema.safeParse(doc)
  if (parsed.success) return parsed.data
  const reason = z.prettifyError(parsed.error)
  throw new WerkError(`${what} cannot be written to the ledger`, {code: 'invalid-doc', reason, hint: 'Correct that.'})
}
