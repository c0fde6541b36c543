// A node of the tree, as it is stored. Unknown keys are refused, since the next write would lose them.
import * as z from 'zod'

export const LONGEST_PROSE = 64_000
export const MOST_NODES = 20_000
export const KINDS = ['execute', 'investigate', 'decide'] as const
export const LINK_KINDS = ['proposal', 'review', 'recalibration', 'run', 'commit', 'document', 'pull-request'] as const
export const ID = /^[A-Za-z0-9][\w.-]{0,79}$/
export const ID_RULE = 'an id is up to 80 letters, digits, ".", "_" and "-", and starts with a letter or digit'

const prose = z.string().min(1).max(LONGEST_PROSE)
const list = <T extends z.ZodType>(item: T): z.ZodDefault<z.ZodArray<T>> => z.array(item).default(() => [])

const criterionSchema = z.strictObject({criterion: prose, check: prose.optional()})
export type Criterion = z.infer<typeof criterionSchema>

const stopSchema = z.strictObject({
  /** Only `failed` counts towards a recalibration. */
  kind: z.enum(['failed', 'needs-person', 'judge']),
  reason: prose,
  /** The command that takes its plan run further. */
  next: z.string().optional(),
  /** What a recalibration offers instead, and where that is recorded. */
  offers: z
    .strictObject({recalibration: z.string(), labels: z.array(prose), revisions: z.record(z.string(), z.int())})
    .optional(),
})
export type Stop = z.infer<typeof stopSchema>

export const nodeSchema = z.strictObject({
  id: z.string().regex(ID, ID_RULE),
  level: z.enum(['root', 'phase', 'step']),
  parent: z.string().optional(),
  kind: z.enum(KINDS).default('execute'),
  /** A `proposed` node waits for a person's approval. */
  status: z.enum(['active', 'proposed', 'blocked', 'done', 'dropped']).default('active'),
  revision: z.int().min(1).default(1),
  title: prose.optional(),
  goal: prose,
  exit: prose.optional(),
  criteria: list(criterionSchema),
  estimate: prose.optional(),
  scope: list(z.string()),
  protect: list(z.string()),
  changesTests: list(z.string()),
  dependsOn: list(z.string()),
  /** What a `decide` step chooses between. */
  options: list(prose),
  evidence: list(z.string()),

  /** The rest of a root's plan. */
  problem: prose.optional(),
  decisions: list(z.strictObject({decision: prose, rejected: prose})),
  risks: list(z.strictObject({risk: prose, mitigation: prose.optional()})),
  /** Without an `answer`, the recommendation stands. */
  questions: list(z.strictObject({question: prose, recommended: prose, answer: prose.optional()})),
  leavesAlone: list(prose),

  /** The plan run that is building it. */
  run: z.string().optional(),
  /** A person wants it built although its checks pass. */
  mustBuild: z.literal(true).optional(),
  stop: stopSchema.optional(),
  timesBlocked: z.int().min(1).optional(),
  recalibratedFor: list(z.enum(['closed', 'blocked'])),
  /** Criteria that a planner wrote, which replace the node's once a person approves. */
  proposedCriteria: z.array(criterionSchema).optional(),
  outcome: prose.optional(),
  closed: z
    .strictObject({at: z.string(), by: z.enum(['measurement', 'person', 'planner']), tree: z.string().optional()})
    .optional(),
  learnings: list(prose),
  links: list(z.strictObject({kind: z.enum(LINK_KINDS), ref: prose, label: prose.optional()})),
})
export type Node = z.output<typeof nodeSchema>
export type Link = Node['links'][number]

/** Compiled, since checking a large tree is most of what reading it costs. */
export const treeSchema = z.compile(
  z.strictObject({
    version: z.literal(1, 'is not 1. A newer werk may have written it'),
    nodes: z.array(nodeSchema).max(MOST_NODES),
  }),
)

export function newNode(fields: z.input<typeof nodeSchema>): Node {
  return nodeSchema.parse(fields)
}

export function isClosed({status}: Node): boolean {
  return status === 'done' || status === 'dropped'
}

export function checksOf({criteria}: {readonly criteria: readonly Criterion[]}): string[] {
  return criteria.flatMap(({check}) => check ?? [])
}

/** Its title, or else the first line of its goal. */
export function titleOf({title, goal}: Pick<Node, 'title' | 'goal'>): string {
  return title ?? goal.trim().split('\n', 1)[0] ?? ''
}
