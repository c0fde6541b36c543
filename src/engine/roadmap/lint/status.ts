// Whether a status line agrees with the phases that are marked as done.
import type {Entry} from './outline.ts'

export const PHASE_LABEL = /^(?:P|Phase )(\d+)\b/i

const DONE = 'done|built|shipped|landed|merged|delivered|completed?|finished|implemented|closed|dropped'
const MARKED_IN_HEAD = new RegExp(`[✅✓✔☑]|[([](?:${DONE})\\b[^)\\]]*[)\\]]|[—–:-] (?:${DONE})(?:\\.|$)`, 'iu')
const MARKED_IN_BODY = new RegExp(`\\bstatus:\\W*(?:${DONE})\\b`, 'i')
const SAYS_DONE = new RegExp(`✅|\\b(?:${DONE})\\b`, 'iu')
const SAYS_OPEN = /\b(?:not|next|pending|open|in progress|under ?way|remain\w*|to ?do)\b/i
const SAYS_UNSTARTED = /\b(?:nothing|not started|not built|unbuilt|design|draft|proposed|proposal|planned)\b/i
const SAYS_UNDER_WAY = /\b(?:in progress|under ?way|building|started|active|partly|partially)\b/i
const NAMED = /\b(?:P|Phases? )(\d{1,3})(?:\s*(?:[-–]|to)\s*P?(\d{1,3}))?\b/gi

export function disagreement(status: string, entries: readonly Entry[]): string | undefined {
  const phases = entries.map(({head, text}, at) => ({
    number: Number(PHASE_LABEL.exec(head.replace(/^[^\p{L}]+/u, ''))?.[1] ?? at + 1),
    isDone: MARKED_IN_HEAD.test(head) || MARKED_IN_BODY.test(text),
  }))
  const [done, open] = [phases.find(({isDone}) => isDone), phases.find(({isDone}) => !isDone)]

  const claims = claimsIn(status)
  for (const [number, isDone] of claims) {
    const phase = phases.find((each) => each.number === number)
    if (phase === undefined) return `the status names phase ${number}, and there is none`
    if (phase.isDone !== isDone)
      return `the status has phase ${number} as ${isDone ? 'done, and it is not marked so' : 'open, and it is marked as done'}`
  }
  if ([...claims.values()].includes(true)) return undefined
  if (SAYS_UNSTARTED.test(status) && !SAYS_UNDER_WAY.test(status.replace(/not started/i, '')))
    return done && `the status says that nothing is built, and phase ${done.number} is marked as done`
  if (SAYS_UNDER_WAY.test(status) || /\d of \d/.test(status))
    return done && !open ? 'the status says that it is under way, and every phase is marked as done' : undefined
  const saysDone = SAYS_DONE.test(status) && !SAYS_OPEN.test(status)
  return saysDone && open ? `the status says that it is done, and phase ${open.number} is not marked so` : undefined
}

/** By phase, from "P0–P2 built; P3 next". In "P1, P2 done" the first waits for the second's word. */
function claimsIn(status: string): Map<number, boolean> {
  const claims = new Map<number, boolean>()
  let named: number[] = []
  for (const clause of status.split(/[.;,]/)) {
    for (const [, first, last = first] of clause.matchAll(NAMED))
      for (let number = Number(first); number <= Number(last); number++) named.push(number)
    if (!SAYS_DONE.test(clause) && !SAYS_OPEN.test(clause)) continue
    for (const number of named) claims.set(number, !SAYS_OPEN.test(clause))
    named = []
  }
  return claims
}
