// Finds the sections of a plan document, and the entries in them, however they are laid out.
import type {Block} from './blocks.ts'

export interface Section {
  readonly line: number
  readonly blocks: readonly Block[]
}

/** One decision, phase or question. */
export interface Entry {
  readonly line: number
  /** Its first line. */
  readonly head: string
  readonly text: string
}

/** The sections whose heading starts with `title`, after any number. The document's own title is none. */
export function sectionsOf(blocks: readonly Block[], title: RegExp): Section[] {
  const sections: Section[] = []
  const isTitled = ({kind, text}: Block): boolean => kind === 'heading' && title.test(text.replace(/^[^\p{L}]+/u, ''))
  const titles = blocks.filter(({kind, depth}) => kind === 'heading' && depth === 1)
  let open: {depth: number; blocks: Block[]} | undefined
  for (const block of blocks) {
    if (open && block.kind === 'heading' && block.depth <= open.depth) open = undefined
    if (open) open.blocks.push(block)
    else if (isTitled(block) && (titles.length !== 1 || block !== titles[0])) {
      open = {depth: block.depth, blocks: []}
      sections.push({line: block.line, blocks: open.blocks})
    }
  }
  return sections
}

/** Entries start at a label such as `D1`. Without any, they start at each subheading, or else list item, or else paragraph. */
export function entriesOf(blocks: readonly Block[], label?: RegExp): Entry[] {
  const labelled = blocks.filter(({text}) => label?.test(text.replace(/^[^\p{L}]+/u, '')))
  const among = labelled.length > 0 ? labelled : blocks
  const kinds =
    labelled.length > 0 ? (['heading', 'paragraph', 'item'] as const) : (['heading', 'item', 'paragraph'] as const)
  const ofKind = kinds.map((kind) => among.filter((block) => block.kind === kind)).find((each) => each.length > 0) ?? []
  const depth = ofKind.reduce((least, block) => Math.min(least, block.depth), Number.POSITIVE_INFINITY)
  const starts = new Set(ofKind.filter((block) => block.depth === depth))

  const entries: {start: Block; texts: string[]}[] = []
  let open: (typeof entries)[number] | undefined
  for (const block of blocks) {
    if (starts.has(block)) {
      open = {start: block, texts: []}
      entries.push(open)
    } else if (block.kind === 'heading' && (open?.start.kind !== 'heading' || block.depth <= depth)) open = undefined
    open?.texts.push(block.kind === 'heading' && !starts.has(block) ? `${block.text}:` : block.text)
  }
  return entries.map(({start, texts}) => ({
    line: start.line,
    head: start.text.split('\n', 1)[0] ?? '',
    text: texts.join('\n'),
  }))
}
