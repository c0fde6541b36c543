// A plan as a Markdown document, in the form that `lint` asks for.
import {clip} from '../../words.ts'
import {type Criterion, checksOf, isClosed, type Node, titleOf} from '../tree/node.ts'
import type {Plan} from './plans.ts'

export function documentOf({tree, node, isAccepted}: Plan): string {
  const root = tree.rootOf(node)
  const phases = tree.childrenOf(root)
  const section = (title: string, blocks: readonly string[], between = '\n'): string[] =>
    blocks.length > 0 ? [`## ${title}`, blocks.join(between)] : []
  const phaseBlocks = phases.flatMap((phase, at) => [
    `### Phase ${at + 1}: ${text(titleOf(phase))}${isClosed(phase) ? ` (${phase.status})` : ''}`,
    `_Exit:_ ${text(phase.exit ?? '')}`,
    tree.childrenOf(phase).flatMap(stepLines).join('\n'),
  ])
  const proof = phases.flatMap((phase, at) => {
    const own =
      phase.criteria.length > 0
        ? phase.criteria
        : tree.childrenOf(phase).flatMap((step) => (checksOf(step).length > 0 ? step.criteria : []))
    return (own.length > 0 ? own : [{criterion: phase.exit ?? ''}]).map(
      (each) => `- Phase ${at + 1}: ${criterionText(each)}`,
    )
  })

  return [
    `# ${text(clip(titleOf(root), 120))}`,
    `**Status:** ${statusOf(phases, isAccepted)}`,
    ...section(root.problem ? 'Problem' : 'Problem, as its goal', [text(root.problem ?? root.goal)]),
    ...section('Goal', root.problem ? [text(root.goal)] : []),
    ...section(
      'Leaves alone',
      root.leavesAlone.map((each) => `- ${text(each)}`),
    ),
    ...section(
      'Decisions',
      root.decisions.map(
        ({decision, rejected}, at) => `**D${at + 1}.** ${text(decision)} _Rejected:_ ${text(rejected)}`,
      ),
      '\n\n',
    ),
    ...section('Phases', phaseBlocks.filter(Boolean), '\n\n'),
    ...section('Proof', proof),
    ...section(
      'Risks',
      root.risks.map(
        ({risk, mitigation}) => `- ${text(risk)}${mitigation ? ` _Mitigation:_ ${text(mitigation)}` : ''}`,
      ),
    ),
    ...section(
      'Open questions',
      root.questions.map(
        ({question, recommended, answer}) =>
          `- ${text(question)} _Recommended:_ ${text(recommended)}${answer ? ` _Answered:_ ${text(answer)}` : ''}`,
      ),
    ),
    ...section(
      'Learnings',
      tree.below(root).flatMap(({id, learnings}) => learnings.map((each) => `- ${code(id)} ${text(each)}`)),
    ),
    ...section(
      'Evidence',
      root.evidence.map((ref) => `- ${code(ref)}`),
    ),
  ].join('\n\n')
}

function statusOf(phases: readonly Node[], isAccepted: boolean): string {
  const closed = phases.filter(isClosed).length
  if (!isAccepted) return 'proposed'
  return closed === phases.length ? 'done' : `in progress, ${closed} of ${phases.length} phases closed`
}

function stepLines(step: Node): string[] {
  const {id, kind, status, goal, estimate, dependsOn, criteria, outcome} = step
  const facts = [
    kind !== 'execute' && kind,
    status !== 'active' && status,
    estimate,
    dependsOn.length > 0 && `after ${dependsOn.join(', ')}`,
  ]
  const aside = facts.filter(Boolean).join('; ')
  return [
    `- [${status === 'done' ? 'x' : ' '}] ${code(id)} ${text(goal)}${aside && ` (${text(aside)})`}`,
    ...criteria.map((each) => `  - ${criterionText(each)}`),
    ...(outcome ? [`  - _Outcome:_ ${text(outcome)}`] : []),
  ]
}

function criterionText({criterion, check}: Criterion): string {
  return check === undefined ? text(criterion) : `${text(criterion)}: ${code(check)}`
}

/** On one line, with nothing left that Markdown or HTML would act on. */
function text(typed: string): string {
  return typed
    .trim()
    .replace(/\s+/g, ' ')
    .replace(/[\\`*_[\]<>&|~#]|^[-+=]/g, '\\$&')
    .replace(/^(\d+)([.)])/, '$1\\$2')
}

function code(typed: string): string {
  const ticks = '`'.repeat((typed.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0) + 1)
  const padding = typed.includes('`') ? ' ' : ''
  return ticks + padding + typed.replace(/\s*[\r\n]\s*/g, ' ⏎ ') + padding + ticks
}
