// The form of a plan document. It can tell that a part is there, and not that the part is any good.
import {clip} from '../../words.ts'
import {type Block, blocksOf} from './blocks.ts'
import {type Entry, entriesOf, sectionsOf} from './outline.ts'
import {disagreement, PHASE_LABEL} from './status.ts'

const GRADES = {
  problem: 'major',
  rejected: 'major',
  exit: 'major',
  proof: 'major',
  status: 'major',
  recommendation: 'minor',
  'leaves-alone': 'minor',
} as const

export interface FormFinding {
  readonly rule: keyof typeof GRADES
  readonly grade: 'major' | 'minor'
  readonly line: number
  readonly message: string
}

const DECISION_LABEL = /^(?:D|Decision )\d+\b/i
const NOTHING = /^(?:none|n\/a|no (?:open )?\w+)\W*$/i
/** A label, perhaps with a few more words before its colon, and then something other than a placeholder. */
const labelled = (words: string): RegExp =>
  new RegExp(String.raw`\b(?:${words})\b[^:.\n]{0,60}:[^\p{L}\p{N}]*(?!(?:tbd|todo)\b)[\p{L}\p{N}]`, 'iu')
const REJECTED = labelled('rejected|alternatives?')
const EXIT = labelled('exits?|done when')
const RECOMMENDED = labelled('recommend(?:ed|ation)?|answer(?:ed)?')
const LEAVES_ALONE = 'leaves? alone|leaves-alone|left alone|not doing|non-goals|out of scope'

export function findingsIn(markdown: string): FormFinding[] {
  const blocks = blocksOf(markdown)
  const findings: FormFinding[] = []
  const found = (rule: FormFinding['rule'], line: number, message: string): void =>
    void findings.push({rule, grade: GRADES[rule], line, message})
  const hasSection = (title: RegExp): boolean =>
    sectionsOf(blocks, title).some((section) =>
      section.blocks.some(({kind, text}) => kind !== 'heading' && !/^(?:tbd|todo)?\W*$/i.test(text)),
    )
  const requireOfEach = (rule: FormFinding['rule'], entries: readonly Entry[], part: RegExp, lack: string): void => {
    for (const {line, head, text} of entries)
      if (!part.test(text)) found(rule, line, `"${clip(head, 50)}" has no ${lack}`)
  }

  if (!hasSection(/^(?:the )?problems?\b/i)) found('problem', 1, 'there is no "Problem" section with text in it')
  if (!hasSection(/^(?:proof|how (?:it|this) is prove[nd]|verification)\b/i))
    found('proof', 1, 'there is no "Proof" section with text in it')
  if (
    !hasSection(new RegExp(`^(?:what (?:it|this) )?(?:${LEAVES_ALONE})`, 'i')) &&
    !labelled(LEAVES_ALONE).test(textOf(blocks))
  )
    found('leaves-alone', 1, 'there is no "Leaves alone" list')

  const phases = entriesUnder(blocks, /^phases\b/i, PHASE_LABEL)
  if (phases.length === 0) found('exit', 1, 'there is no phase, and so no exit')
  requireOfEach('exit', phases, EXIT, '"Exit:"')
  requireOfEach('rejected', entriesUnder(blocks, /^decisions\b/i, DECISION_LABEL), REJECTED, '"Rejected:" alternative')
  requireOfEach('recommendation', entriesUnder(blocks, /^(?:open )?questions\b/i), RECOMMENDED, '"Recommended:" answer')

  const status = statusIn(blocks)
  const conflict = status && disagreement(status.text, phases)
  if (status === undefined) found('status', 1, 'there is no "Status:" line')
  else if (conflict !== undefined) found('status', status.line, conflict)
  return findings.sort((a, b) => a.line - b.line)
}

/** Without such a section, labelled headings count wherever they are. */
function entriesUnder(blocks: readonly Block[], title: RegExp, label?: RegExp): Entry[] {
  const sections = sectionsOf(blocks, title)
  const hasHeadings = blocks.some(({kind, text}) => kind === 'heading' && label?.test(text))
  const scopes = sections.length === 0 && hasHeadings ? [blocks] : sections.map((section) => section.blocks)
  return scopes.flatMap((scope) => entriesOf(scope, label)).filter(({text}) => !NOTHING.test(text))
}

/** Before the first section, or in one of its own. It ends where the next field of its paragraph begins. */
function statusIn(blocks: readonly Block[]): Pick<Block, 'line' | 'text'> | undefined {
  const firstSection = blocks.findIndex(
    ({kind, depth, text}) => kind === 'heading' && depth > 1 && !/^status\s*:/i.test(text),
  )
  for (const {line, text} of firstSection < 0 ? blocks : blocks.slice(0, firstSection)) {
    const claim = /(?:^|\n|[.|·] )status\s*:\s*(\S.*)/i.exec(text)?.[1]
    if (claim !== undefined)
      return {line, text: claim.split(/\b(?:builds on|leaves alone|feeds|owner|date):/i, 1)[0] ?? ''}
  }
  return sectionsOf(blocks, /^status$/i)[0]?.blocks[0]
}

function textOf(blocks: readonly Block[]): string {
  return blocks.map(({text}) => text).join('\n')
}
