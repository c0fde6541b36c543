// The reasons that a workflow may give for its backend, in the order in which they decide.

export const BACKENDS = ['in-session', 'matrix', 'workflow'] as const
export type Backend = (typeof BACKENDS)[number]

/** A workflow backend has to own up to this. Under werk the gap is closed, since werk starts every agent itself. */
export const UNHOOKED = 'workflow-tool-unhooked'

/** What each kind means when werk runs it. */
export const BACKEND_MEANINGS: Readonly<Record<Backend, string>> = {
  matrix: 'werk starts a fresh process for each dispatch, and runs unattended',
  workflow: 'werk starts a fresh process for each dispatch, and no phase may write to your checkout',
  'in-session': 'werk opens the slots and prints the briefs; you or your own agent build, and werk measures',
}

export interface BackendReason {
  readonly id: string
  readonly when: string
  readonly permits: readonly [Backend, ...Backend[]]
}

export const BACKEND_REASONS: readonly BackendReason[] = [
  {id: 'edited-this-session', when: 'the skill, agent or hook under test has just been changed', permits: ['matrix']},
  {
    id: 'does-it-fire',
    when: 'the question is whether something triggers, or what a plugin changes',
    permits: ['matrix'],
  },
  {id: 'tier-is-the-variable', when: 'the candidates differ by model', permits: ['matrix']},
  {id: 'writes-shared-tree', when: 'a phase writes to your own checkout', permits: ['matrix', 'in-session']},
  {id: 'runtime-fanout-width', when: 'the width is not known until it runs', permits: ['in-session']},
  {id: 'script-sequence', when: 'there are only scripts, and no agents', permits: ['in-session']},
  {id: 'fixed-graph-returns-data', when: 'a fixed graph of agents that all return data', permits: ['workflow']},
  {id: 'context-exceeds-session', when: 'the whole is too much for one session to hold', permits: ['workflow']},
]
