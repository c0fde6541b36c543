// Tells from its words what kind of task something is. No model is asked, so every answer can name its reasons.
import {WORKFLOWS, type WorkflowId} from './workflows.ts'

const ENOUGH = 2
/** What a task opens with says more than what it mentions: "add a crash report" fixes nothing. */
const OPENING_BONUS = 2
const LONGEST_READ = 2000
const LEAD_IN =
  /^(?:\W|(?:please|help me|(?:can|could) you|how (?:do|can|should) (?:i|we)|(?:i|we)(?:'d| would)? (?:want|need|like|have) to|let'?s)\b)*/

type Cue = readonly [weight: number, words: string]

const CODE =
  'code(?:base)?|repo(?:sitory)?|project|modules?|packages?|library|service|api|endpoints?|functions?|class|component|' +
  'command|cli|flags?|option|parser|script|schema|database|tables?|cache|server|app|feature|tests?|page|button|form|' +
  'auth(?:entication)?|login|config(?:uration)?|dependenc(?:y|ies)|webhooks?|export|logging|pipeline|pagination'

const CUES: Readonly<Record<WorkflowId, readonly Cue[]>> = {
  compare: [
    [5, 'with and without|on and off|ablation|(?:skill|plugin|hook)s?.{0,30} (?:fires?|triggers?|firing|triggering)'],
    [
      4,
      '(?:compare|which|benchmark|evaluate).{0,30} (?:models?|prompts|plugins)|(?:haiku|sonnet|opus).{0,20} (?:haiku|sonnet|opus)',
    ],
  ],
  'review-plugin': [[4, '(?:review|audit|lint)(?:ing)?.{0,30} (?:plugins?|skills?)']],
  'check-tests': [
    [
      5,
      'mutation test(?:s|ing)?|mutants?|tests?.{0,20} (?:any good|good enough|can fail|catch|notice)|how good.{0,20} tests',
    ],
  ],
  'enforce-order': [
    [5, '(?:stop|prevent|keep|block|forbid).{0,20} (?:agents?|claude|codex|gemini).{0,80} (?:before|until|unless)'],
    [4, 'enforce.{0,30} order'],
  ],
  'verify-merge': [
    [5, '(?:ready|safe|ok(?:ay)?|good) to (?:merge|push|ship|release)|merge[- ]read(?:y|iness)'],
    [
      3,
      'before (?:(?:i|we) )?(?:merg|push)(?:e|ing)?|(?:verify|check|review).{0,20} (?:branch|pull request|pr|diff|commit)',
    ],
  ],
  harden: [
    [2, 'harden(?:ing)?|hand-?offs?'],
    [1, 'pipelines?|stages|prove'],
  ],
  roadmap: [
    [5, '(?:a|in|into) (?:roadmap|milestones|phases)(?! (?:page|view|tab))|(?:i|we) have an idea|plan out'],
    [4, 'from scratch|greenfield|mvp'],
  ],
  waves: [
    [
      6,
      '(?:in|into) waves|(?:agents|parts|rows|work) in parallel|parallel agents|too (?:big|large) for (?:one|a single)|' +
        '(?:large|big|huge|major) (?:refactor(?:ing)?|migration|rewrite|change)|' +
        '(?:split|break).{0,40} into.{0,30} (?:modules|packages|services|crates)|' +
        '(?:migrate|port|rewrite|restructure) (?:the (?:whole|entire)|every|all)',
    ],
  ],
  fix: [
    [2, 'fix(?:es|ing)?|debug(?:ging)?|repair(?:ing)?|root cause'],
    [
      2,
      'bugs?|crash(?:es|ing)?|broken|regression|flaky|fails|failing|leaks?|hangs|deadlock|race condition|off[- ]by[- ]one|vulnerabilit(?:y|ies)',
    ],
    [2, "(?:does ?n[o']t|not|no longer|stopped) work(?:s|ing)?|throws|returns? (?:a )?(?:5\\d\\d|the wrong)"],
    [1, 'errors?|exceptions?|wrong|incorrect|stack trace|why'],
  ],
  'design-ui': [
    [1, '(?:re)?design(?:ing)?|restyle|polish'],
    [1, 'ui|ux|user interface|layout|screens?|dashboard|(?:landing|settings|home) ?page|theme|typography'],
    [2, 'mock-?ups?|wireframes?|look and feel|design (?:system|tokens)'],
  ],
  understand: [
    [
      1,
      'understand(?:ing)?|explain|explore|map|overview|onboard(?:ing)?|walk me through|how (?:does|is|are)|what does|where (?:is|are)|new to',
    ],
    [1, `architecture|${CODE}`],
  ],
  build: [
    [2, 'add(?:ing)?|implement(?:ing)?|refactor(?:ing)?|rename|migrate|rewrite|upgrade|optimi[sz]e|speed up|deprecate'],
    [
      1,
      'build(?:ing)?|create|make|write|introduce|support|extend|replace|remove|change|update|port|extract|split|allow',
    ],
    [1, CODE],
  ],
}

export interface Fit {
  readonly id: WorkflowId
  /** The words of the task that speak for it. */
  readonly because: readonly string[]
}

/** The workflows that fit, the best first. A tie goes to the more particular one. */
export function fitsOf(task: string): Fit[] {
  const text = task.slice(0, LONGEST_READ).toLowerCase().replaceAll('’', "'").replace(/\s+/g, ' ').replace(LEAD_IN, '')
  const scored = WORKFLOWS.map(({id}) => {
    const hits = CUES[id].flatMap(([weight, words]) => {
      const match = new RegExp(`\\b(?:${words})\\b`).exec(text)
      return match ? {weight, words: match[0], opens: match.index === 0} : []
    })
    const weight = hits.reduce((sum, hit) => sum + hit.weight, 0)
    const score = weight + (hits.some(({opens}) => opens) ? OPENING_BONUS : 0)
    return {id, because: hits.map(({words}) => words), weight, score}
  })
  return scored
    .filter(({weight}) => weight >= ENOUGH)
    .sort((a, b) => b.score - a.score)
    .map(({id, because}) => ({id, because}))
}
