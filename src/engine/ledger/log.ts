// log.md: what the loop did, and what a person decided.
import {keyOf} from './frontmatter.ts'
import {normalizeWire} from './terms.ts'

export const DECISIONS = {
  override: 'Override',
  defer: 'Deferred',
  open: 'Opened',
  settle: 'Settled',
  revoke: 'Revoked',
} as const
export type DecisionKind = keyof typeof DECISIONS

type Bullets = Readonly<Record<string, string | undefined>>

interface Pass {
  readonly number: number
  readonly cycle: number
  readonly bullets: Bullets
}

/** About a wire, or about `gaps/<slug>`. */
export interface Decision {
  readonly kind: Exclude<DecisionKind, 'revoke'>
  readonly target: string
  readonly at: string | undefined
  readonly bullets: Bullets
}

export interface History {
  readonly passes: readonly Pass[]
  readonly convergedCycles: readonly number[]
  /** No pass was logged after the last cycle converged. */
  readonly isConverged: boolean
  /** For each wire, the highest count since it was last settled. */
  readonly reopenCounts: ReadonlyMap<string, number>
  readonly subCycles: number
  readonly retired: number
  /** Those that were not revoked, oldest first. */
  readonly decisions: readonly Decision[]
}

const PASS = /^Pass (\d+) \(cycle (\d+)\)/i
const CONVERGED = /^Cycle (\d+) converged/i
const SUB_CYCLE = /^Sub-cycle: (.+) reopened \(count (\d+)\)/i
const DECISION = new RegExp(`^(${Object.values(DECISIONS).join('|')}): (.*?\\S)(?: -- (\\S+))?[ \\t\\r]*$`, 'm')
const BULLET = /^[-*] +([\w -]+):(.*)/gm

/** Reads both dialects: with and without times, and with `next-cursor` or `next_cursor`. */
export function parseLog(text: string): History {
  const passes: Pass[] = []
  const convergedCycles: number[] = []
  const reopenCounts = new Map<string, number>()
  let decisions: Decision[] = []
  let [isConverged, subCycles, retired] = [false, 0, 0]

  for (const entry of text.split(/^\ufeff?### +/m).slice(1)) {
    const pass = PASS.exec(entry)
    if (pass) {
      passes.push(new LoggedPass(Number(pass[1]), Number(pass[2]), entry))
      isConverged = false
      continue
    }
    const [converged, subCycle] = [CONVERGED.exec(entry), SUB_CYCLE.exec(entry)]
    const decision = DECISION.exec(entry)
    if (converged) {
      convergedCycles.push(Number(converged[1]))
      ;[isConverged, subCycles] = [true, 0]
    } else if (subCycle) {
      const wire = normalizeWire(subCycle[1] ?? '')
      reopenCounts.set(wire, Math.max(reopenCounts.get(wire) ?? 0, Number(subCycle[2])))
      subCycles += 1
    } else if (entry.startsWith('Retired ')) {
      retired += 1
    } else if (decision?.index === 0) {
      const [, heading, target = '', at] = decision
      const kind = (Object.keys(DECISIONS) as DecisionKind[]).find((each) => DECISIONS[each] === heading)
      if (kind === 'settle') reopenCounts.delete(target)
      if (kind === 'revoke') decisions = decisions.filter((each) => each.target !== target || each.kind === 'settle')
      else if (kind !== undefined) decisions.push({kind, target, at, bullets: bulletsOf(entry)})
    }
  }
  return {passes, convergedCycles, isConverged, reopenCounts, subCycles, retired, decisions}
}

/** The cycle that the next pass belongs to. */
export function nextCycle({passes, convergedCycles, isConverged}: History): number {
  return isConverged ? (convergedCycles.at(-1) ?? 0) + 1 : (passes.at(-1)?.cycle ?? 1)
}

/** A log has thousands of passes, and the bullets of only the last few are ever asked for. */
class LoggedPass implements Pass {
  constructor(
    readonly number: number,
    readonly cycle: number,
    private readonly entry: string,
  ) {}

  get bullets(): Bullets {
    return bulletsOf(this.entry)
  }
}

function bulletsOf(entry: string): Bullets {
  return Object.fromEntries([...entry.matchAll(BULLET)].map(([, key = '', value = '']) => [keyOf(key), value.trim()]))
}
