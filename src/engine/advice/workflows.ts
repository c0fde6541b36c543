// The workflows that `plan start` can recommend. `TASK` in a command stands for what was typed.

/** Something that has to be there first. A plugin is named only for work that werk does not do. */
export type Need = 'repository' | 'agent' | 'claude' | 'chromium' | `${string}@werkstoff`

export interface Step {
  readonly what: string
  readonly run: string | null
}

export interface Workflow {
  readonly id: string
  readonly title: string
  /** For an interactive Claude Code session. The agents that werk starts have their own. */
  readonly permissionMode: 'plan' | 'acceptEdits' | 'manual'
  readonly modeAdvice: string
  readonly needs: readonly Need[]
  readonly steps: readonly Step[]
}

const RUN_AND_LAND: readonly Step[] = [
  {what: 'Build, measure and judge, away from your checkout', run: 'werk plan run'},
  {what: 'Apply the one diff that won', run: 'werk plan land'},
]
const RUNS_WERK = 'the session only runs werk and reads what it reports'

export const WORKFLOWS = [
  {
    id: 'compare',
    title: 'Compare models, or a plugin on and off',
    permissionMode: 'manual',
    modeAdvice: `${RUNS_WERK}; each cell has the permission_mode of the matrix file`,
    needs: ['claude'],
    steps: [
      {what: 'Write the cases, models and plugin states down, as this shows', run: 'werk plan matrix --help'},
      {what: 'See the cells, and the most that they can cost', run: 'werk plan matrix matrix.json --dry-run'},
      {what: 'Run a fresh process for each', run: 'werk plan matrix matrix.json'},
    ],
  },
  {
    id: 'review-plugin',
    title: 'Review a plugin against a standard',
    permissionMode: 'plan',
    modeAdvice: 'until you have agreed on what is to be fixed',
    needs: ['claude', 'nacharbeit@werkstoff'],
    steps: [
      {what: 'Ask Claude Code to review it with the nacharbeit plugin', run: null},
      {what: 'Measure whether its skills fire', run: 'werk plan matrix matrix.json'},
    ],
  },
  {
    id: 'check-tests',
    title: 'Find out whether the tests can fail',
    permissionMode: 'manual',
    modeAdvice: RUNS_WERK,
    needs: ['repository'],
    steps: [{what: 'Break the lines that you changed, and see which tests notice', run: 'werk gate mutate'}],
  },
  {
    id: 'enforce-order',
    title: 'Hold agents to an order of steps',
    permissionMode: 'acceptEdits',
    modeAdvice: 'or any other: the hook refuses in every mode',
    needs: [],
    steps: [
      {what: 'Write the beats in .claude/takt.local.md, as this shows', run: 'werk takt check --help'},
      {what: 'Validate them', run: 'werk takt check'},
      {what: 'Have them enforced', run: 'werk hook install'},
    ],
  },
  {
    id: 'verify-merge',
    title: 'Prove that a change is ready to merge',
    permissionMode: 'manual',
    modeAdvice: RUNS_WERK,
    needs: ['repository'],
    steps: [
      {what: "Run the project's own stages on the tree as it is", run: 'werk gate verify'},
      {what: 'Write the evidence down for the pull request', run: 'werk gate report'},
    ],
  },
  {
    id: 'harden',
    title: 'Harden a pipeline, handoff by handoff',
    permissionMode: 'acceptEdits',
    modeAdvice: 'or manual, and never plan: a proof has to run, and be recorded',
    needs: ['repository', 'agent'],
    steps: [
      {what: 'See whether the repository is ready for it', run: 'werk andon preflight'},
      {what: 'Prove each handoff, and fix each gap', run: 'werk andon loop'},
      {what: 'See which handoffs are proven, and where the line is stopped', run: 'werk andon status'},
    ],
  },
  {
    id: 'roadmap',
    title: 'Take an idea to a roadmap, and build it step by step',
    permissionMode: 'manual',
    modeAdvice: RUNS_WERK,
    needs: ['repository', 'agent'],
    steps: [
      {what: 'Have the phases and steps proposed and reviewed', run: 'werk roadmap propose TASK'},
      {what: 'Accept them', run: 'werk roadmap accept'},
      {what: 'Build each step as a plan', run: 'werk roadmap run'},
    ],
  },
  {
    id: 'waves',
    title: 'Build a large change in parts, side by side',
    permissionMode: 'manual',
    modeAdvice: RUNS_WERK,
    needs: ['repository', 'agent'],
    steps: [
      {what: 'Have it split into rows that own different files', run: 'werk plan design TASK'},
      {what: 'Approve the table', run: 'werk plan approve'},
      {what: 'Build the waves, and move your branch only on green', run: 'werk plan run'},
    ],
  },
  {
    id: 'fix',
    title: 'Fix a bug',
    permissionMode: 'acceptEdits',
    modeAdvice: 'or manual, and never plan: finding a cause means running and changing things',
    needs: ['repository', 'agent'],
    steps: [
      {what: 'Have a test show the fault first, then fix it until the gate is green', run: 'werk gate change TASK'},
      {what: 'Write the evidence down', run: 'werk gate report'},
    ],
  },
  {
    id: 'design-ui',
    title: 'Design a user interface',
    permissionMode: 'plan',
    modeAdvice: 'until the brief is agreed, so that intent comes before markup',
    needs: ['repository', 'claude', 'cupertino@werkstoff', 'matrize@werkstoff', 'chromium'],
    steps: [
      {what: 'Settle the brief in Claude Code, with the cupertino and matrize plugins', run: null},
      {what: 'Build it test first, and have the pages looked at in a browser', run: 'werk gate change TASK'},
    ],
  },
  {
    id: 'understand',
    title: 'Understand a repository',
    permissionMode: 'plan',
    modeAdvice: 'throughout: nothing is meant to change',
    needs: ['claude', 'befund@werkstoff'],
    steps: [{what: 'Ask Claude Code to map the modules and their dependencies with the befund plugin', run: null}],
  },
  {
    id: 'build',
    title: 'Build a feature, or reshape code',
    permissionMode: 'plan',
    modeAdvice: 'while you settle the scope; leave it before you run werk, which writes its record',
    needs: ['repository', 'agent'],
    steps: [{what: 'See the scope, the checks and the budget', run: 'werk plan compile TASK'}, ...RUN_AND_LAND],
  },
] as const satisfies readonly Workflow[]

export type WorkflowId = (typeof WORKFLOWS)[number]['id']
