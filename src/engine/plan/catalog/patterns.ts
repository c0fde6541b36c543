// The patterns that a phase may name. The ids, widths and tiers are those of the arbeitsplan plugin.

export const FIGURES = ['width', 'tier', 'stops', 'cost'] as const
export type Figure = (typeof FIGURES)[number]

export interface Pattern {
  readonly id: string
  readonly use: string
  readonly width: string
  readonly tier: string
  readonly stops: string
  /** In dispatches. */
  readonly cost: string
  /** The figures that werk's tests count in real runs. The others are reasoned: no real model has been tried. */
  readonly measured: readonly Figure[]
  /** What the plugin's catalog says that the pattern as a whole rests on. */
  readonly evidence: 'measured' | 'reasoned'
  /** How to have werk do it. Null if it does not. */
  readonly command: string | null
}

export interface RejectedPattern {
  readonly id: string
  readonly objection: string
  readonly instead: readonly string[]
}

export const PATTERNS: readonly Pattern[] = [
  {
    id: 'best-of-n',
    use: 'Build one change several ways, and keep one',
    width: '3; 2 cannot break a tie, and above 5 little is gained',
    tier: 'sonnet; opus where design judgement decides',
    stops: 'after one pass; only new angles may follow',
    cost: 'N builders, up to N referees, and 1 to compare those that are accepted',
    measured: ['stops', 'cost'],
    evidence: 'measured',
    command: 'werk plan compile "CHANGE" --candidates 3',
  },
  {
    id: 'blind-referee',
    use: 'Judge a diff without knowing who built it or why',
    width: 'one for each candidate',
    tier: 'sonnet',
    stops: 'after one pass',
    cost: '1 for each distinct diff that passed its checks',
    measured: ['stops', 'cost'],
    evidence: 'measured',
    command: 'werk plan compile "CHANGE" --referee claude',
  },
  {
    id: 'escalating-batch',
    use: 'Start narrow, and widen while batches stay healthy',
    width: '4, then 8, then 16',
    tier: "the phase's own",
    stops: 'when the breaker trips',
    cost: '1 for each member of a batch',
    measured: [],
    evidence: 'measured',
    command: 'werk plan run --widen',
  },
  {
    id: 'per-batch-breaker',
    use: 'Stop paying for a contract that builders cannot meet',
    width: 'any fan-out',
    tier: 'no model',
    stops: 'when under two thirds of a batch are usable',
    cost: 'nothing',
    measured: ['stops'],
    evidence: 'measured',
    command: 'werk plan run',
  },
  {
    id: 'select-then-synthesize',
    use: 'Keep the winner, or a blend that measures better',
    width: '1',
    tier: 'sonnet',
    stops: 'after one try; unless it beats the winner, the winner lands',
    cost: 'at most 1, and its referee',
    measured: ['stops'],
    evidence: 'measured',
    command: 'werk plan compile --spec FILE',
  },
  {
    id: 'self-consistency-vote',
    use: 'See whether independent readers agree',
    width: '3',
    tier: 'sonnet',
    stops: 'at a majority',
    cost: '3',
    measured: [],
    evidence: 'measured',
    command: null,
  },
  {
    id: 'tribunal',
    use: 'Settle a claim that no command can',
    width: '2 advocates, then 1 judge',
    tier: 'sonnet; opus for the judge',
    stops: 'after one pass',
    cost: '3 or 4; as a phase in werk, 1 for the judge alone',
    measured: [],
    evidence: 'measured',
    command: 'werk plan compile --spec FILE',
  },
  {
    id: 'map-reduce-disjoint',
    use: 'Read more than one context holds',
    width: '1 for each partition, at most 16',
    tier: 'haiku for mechanical work, else sonnet',
    stops: 'after one pass',
    cost: '1 for each partition, and the sample that is read twice',
    measured: ['stops', 'cost'],
    evidence: 'measured',
    command: 'werk plan compile --spec FILE',
  },
  {
    id: 'calibrate-then-measure',
    use: 'Show that a test can fail before it judges anyone',
    width: '1',
    tier: "the phase's own",
    stops: 'if the test misses what it is meant to catch',
    cost: '1',
    measured: ['stops', 'cost'],
    evidence: 'measured',
    command: 'werk plan compile "CHANGE" --protect TEST',
  },
  {
    id: 'ablation-matrix',
    use: 'Compare models, or a plugin on and off',
    width: 'cases × models × plugin states × repeats',
    tier: "each cell's own",
    stops: 'after one sweep',
    cost: '1 process for each cell',
    measured: ['stops', 'cost'],
    evidence: 'measured',
    command: 'werk plan matrix FILE',
  },
  {
    id: 'script-step',
    use: 'Run a command whose result needs no judgement',
    width: '1',
    tier: 'no model',
    stops: 'on an unexpected exit or output',
    cost: 'nothing',
    measured: ['stops'],
    evidence: 'reasoned',
    command: 'werk plan compile --spec FILE',
  },
  {
    id: 'gated-disjoint-waves',
    use: 'Do different work side by side, and merge on green',
    width: '1 for each row, at most 16 in a wave',
    tier: 'opus to build and referee; sonnet to review and fix',
    stops: 'at a red gate',
    cost: '1 for each row, review and fix',
    measured: [],
    evidence: 'measured',
    command: 'werk plan design "CHANGE"',
  },
]

export const REJECTED_PATTERNS: readonly RejectedPattern[] = [
  {
    id: 'serial-fix-loop',
    objection: 'five rounds of fix and review cost ten dispatches, and do not converge',
    instead: ['best-of-n'],
  },
  {
    id: 'partition-then-merge-worktrees',
    objection: 'the conflicts that it avoids come back at the merge',
    instead: ['best-of-n', 'gated-disjoint-waves'],
  },
  {id: 'build-and-verify-in-one-dispatch', objection: 'the author marks its own work', instead: ['blind-referee']},
  {
    id: 'cumulative-breaker',
    objection: 'good batches at the start hide a bad one later',
    instead: ['per-batch-breaker'],
  },
  {id: 'unmeasured-counts-as-failure', objection: 'an outage then looks like bad work', instead: ['per-batch-breaker']},
]
