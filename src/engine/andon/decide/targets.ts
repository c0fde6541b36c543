// What a person means by the name that they typed.

import {WerkError} from '../../errors.ts'
import type {Evidence, Gap} from '../../ledger/docs.ts'
import type {Ledger} from '../../ledger/ledger.ts'
import type {Line} from '../../ledger/line.ts'
import {findWire} from '../../ledger/stream.ts'
import {normalizeWire} from '../../ledger/terms.ts'
import {suggestion} from '../../suggest.ts'

export type Target = {readonly wire: string} | {readonly gap: Gap}
export type Retirable =
  {readonly folder: 'gaps'; readonly doc: Gap} | {readonly folder: 'evidence'; readonly doc: Evidence}

/** A gap by its slug, or a wire by its name or by any of its evidence. */
export function findTarget(ledger: Ledger, line: Line, typed: string): Target {
  const name = normalizeWire(typed)
  // The log may spell a wire its own way, and its reopenings are counted under that name.
  if (line.wires.has(name)) return {wire: name}
  const wire = findWire(ledger.stages, name.includes('->') ? name : name.replace('--', '->'))?.id ?? name
  if (line.wires.has(wire)) return {wire}
  const [found] = docsNamed(ledger, typed)
  if (found?.folder === 'gaps') return {gap: found.doc}
  if (found !== undefined) return {wire: found.doc.wire ?? `evidence/${found.doc.slug}`}
  throw unknownName('wire or gap', typed, [...line.wires.keys(), ...ledger.gaps.map(({slug}) => slug)])
}

export function findGap(ledger: Ledger, typed: string): Gap {
  const found = docsNamed(ledger, typed).find((each) => each.folder === 'gaps')
  if (found !== undefined) return found.doc
  throw unknownName(
    'gap',
    typed,
    ledger.gaps.map(({slug}) => slug),
  )
}

export function findDoc(ledger: Ledger, typed: string): Retirable {
  const [found, other] = docsNamed(ledger, typed)
  if (found === undefined)
    throw unknownName(
      'gap or evidence',
      typed,
      [...ledger.gaps, ...ledger.evidence].map(({slug}) => slug),
    )
  if (other === undefined) return found
  throw new WerkError(`Both a gap and evidence are named "${typed}"`, {
    code: 'ambiguous-name',
    hint: `Say which: gaps/${found.doc.slug} or evidence/${found.doc.slug}`,
  })
}

/** As a slug, a path, a link, or the cursor shows it. */
function docsNamed({gaps, evidence}: Ledger, typed: string): Retirable[] {
  const [, folder, slug] =
    /^(?:\[\[|.*::)?(?:(?:.*\/)?(gaps|evidence)\/)?(.*?)(?:\.md|\]\])?$/s.exec(typed.trim()) ?? []
  const all: Retirable[] = [
    ...gaps.map((doc) => ({folder: 'gaps' as const, doc})),
    ...evidence.map((doc) => ({folder: 'evidence' as const, doc})),
  ]
  return all.filter((each) => each.doc.slug === slug && (folder ?? each.folder) === each.folder)
}

function unknownName(what: string, typed: string, known: readonly string[]): WerkError {
  // A shell reads `a->b` as the word `a-` and a redirection to the file `b`.
  const hint = typed.endsWith('-')
    ? `Put a wire in quotes, as in '${typed}>next', or write ${typed}-next. Your shell has taken the ">" and made a file.`
    : (suggestion(typed, known) ?? 'To see what the ledger holds, run: werk andon status')
  return new WerkError(`The ledger has no ${what} "${typed}"`, {code: 'no-such-doc', hint})
}
