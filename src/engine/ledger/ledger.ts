import {join} from 'node:path'
import {namesIn} from '../store/files.ts'
import {readTyped, refuseDamage} from '../typed/file.ts'
import {type Doc, type Evidence, type Gap, readEvidence, readGap, readStage, type Stage} from './docs.ts'
import {tidied} from './frontmatter.ts'
import {type History, parseLog} from './log.ts'
import {type DocFolder, type LedgerPlace, LOG} from './place.ts'
import {findStage, inStreamOrder} from './stream.ts'
import {naturalKey, wireId} from './terms.ts'

export interface Ledger extends LedgerPlace {
  /** It has a log. */
  readonly hasRun: boolean
  /** In the order of the stream. */
  readonly stages: readonly Stage[]
  /** In natural order of their names, as is the evidence. */
  readonly gaps: readonly Gap[]
  readonly evidence: readonly Evidence[]
  readonly history: History
  /** The Markdown files among the docs that are none. */
  readonly strays: readonly string[]
}

/** Gives a gap or a piece of evidence, by calling `read` or from an earlier reading. */
export type DocSource = <T extends Doc>(file: string, read: () => T | undefined) => T | undefined

/** A ledger that does not exist is an empty one. A file that cannot be read is refused: it may stop the line. */
export function readLedger({root, dir, settings}: LedgerPlace, source: DocSource = (_, read) => read()): Ledger {
  const strays: string[] = []
  const readAll = <T extends Doc>(
    folder: DocFolder,
    read: (slug: string, text: string, file: string) => T | undefined,
  ): T[] =>
    inNaturalOrder(docNames(dir, folder)).flatMap((name) => {
      const file = `${dir}/${folder}/${name}`
      const fromDisk = (): T | undefined => read(name.slice(0, -3), tidied(readTyped(file, 16, leniently) ?? ''), file)
      const doc = folder === 'stages' ? fromDisk() : source(file, fromDisk)
      if (doc === undefined) strays.push(`${folder}/${name}`)
      return doc ?? []
    })

  const evidence = readAll('evidence', readEvidence)
  const stages = inStreamOrder(readAll('stages', readStage), evidence)
  const titleOf = memoized((typed) => findStage(stages, typed)?.title ?? typed)
  const wireOf = memoized((typed) => {
    const [from = '', to] = typed.split('->')
    return to === undefined ? typed : wireId(titleOf(from), titleOf(to))
  })
  const log = readLog(join(dir, LOG))
  return {
    root,
    dir,
    settings,
    hasRun: log !== undefined,
    stages,
    gaps: readAll('gaps', readGap).map((gap) => ({...gap, stage: gap.stage && titleOf(gap.stage)})),
    evidence: evidence.map((doc) =>
      !doc.wire || wireOf(doc.wire) === doc.wire ? doc : {...doc, wire: wireOf(doc.wire)},
    ),
    history: parseLog(log ?? ''),
    strays,
  }
}

/** An editor's lock and swap files start with a dot. */
export function docNames(dir: string, folder: DocFolder): string[] {
  return namesIn(join(dir, folder)).filter((name) => /\.md$/i.test(name) && !name.startsWith('.'))
}

function inNaturalOrder(names: readonly string[]): string[] {
  const keyed = names.map((name) => `${naturalKey(name.slice(0, -3))}\0${name}`)
  return keyed.sort().map((each) => each.slice(each.indexOf('\0') + 1))
}

/** Both sides of a merge conflict count, and an entry may quote any output. So only its start can show damage. */
function readLog(file: string): string | undefined {
  const text = readTyped(file, 256, leniently)
  if (text === undefined) return undefined
  refuseDamage({name: file, text, code: 'invalid-ledger', hint: 'Correct the file.'}, 4)
  return tidied(text)
}

/** Every word that the rule reads is ASCII, so a file in UTF-16 or a Windows code page gates as it was meant to. */
function leniently(bytes: Buffer): string {
  return new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-8').decode(bytes)
}

function memoized(compute: (key: string) => string): (key: string) => string {
  const known = new Map<string, string>()
  return (key) => known.get(key) ?? (known.set(key, compute(key)).get(key) as string)
}
