// A plan as a person reads it before accepting it: with every command that it would run.
import type {Accepted} from '../../engine/roadmap/accept.ts'
import {proposedPlan} from '../../engine/roadmap/plans/plans.ts'
import type {Proposed} from '../../engine/roadmap/propose/propose.ts'
import {type Criterion, type Node, testsToChange, titleOf} from '../../engine/roadmap/tree/node.ts'
import type {Shown} from '../../engine/roadmap/view/show.ts'
import {clip, count, dollars} from '../../engine/words.ts'
import {good, show, unsure} from '../marks.ts'
import {oneLine, paint, plain, table, warningLine} from '../text.ts'
import {optionLines} from './board.ts'

export function renderProposed({
  id,
  proposal,
  review,
  rounds,
  cast,
  unverified,
  spent,
  record,
  warnings,
}: Proposed): string {
  const findings = review.findings.map(({where, finding, suggestion}) =>
    oneLine(`${where ? `${where}: ` : ''}${finding}${suggestion ? ` Suggested: ${suggestion}` : ''}`),
  )
  const verdict = review.verdict === 'approve' ? good('approved') : unsure('still asks for changes')
  return [
    ...outline(proposedPlan(id, proposal).tree.nodes),
    '',
    `Review by ${oneLine(cast?.reviewer ?? '')}: ${show(verdict)}${rounds.length > 1 ? ', after one revision' : ''}`,
    ...findings.map((each) => `  - ${each}`),
    ...[...unverified.map(({ref, why}) => `The evidence ${ref} is unverified: ${why}`), ...warnings].map(warningLine),
    '',
    `It is recorded in ${record}${spent?.usd ? `, and cost ${dollars(spent.usd)}` : ''}. No check has been run.`,
    `Next: werk roadmap accept ${id.slice(-4)}`,
  ].join('\n')
}

export function renderAccepted({root, nodes, warnings}: Accepted): string {
  const counted = (level: Node['level']): string => count(nodes.filter((node) => node.level === level).length, level)
  return [
    ...outline(nodes),
    ...warnings.map(warningLine),
    '',
    `Accepted as ${root}, with ${counted('phase')} and ${counted('step')}.`,
    'Next: werk roadmap run',
  ].join('\n')
}

export function renderShown(shown: Shown): string {
  if ('markdown' in shown) return plain(shown.markdown)
  const {node, reason, learnings, options} = shown
  const rows = {
    Status: [`${node.status}${reason ? `: ${reason}` : ''}`],
    Goal: [node.goal],
    Exit: [node.exit ?? []].flat(),
    Criteria: node.criteria.map(criterionLine),
    Proposed: (node.proposedCriteria ?? []).map(criterionLine),
    Estimate: [node.estimate ?? []].flat(),
    Scope: [...node.scope, testsToChange(node)].filter(Boolean),
    After: node.dependsOn,
    Evidence: node.evidence,
    Learnings: learnings,
    Links: node.links.map(({kind, ref}) => `${kind} ${ref}`),
  }
  return [
    paint('bold', `${node.id}: ${node.level} of ${node.parent}, ${node.kind}, revision ${node.revision}`),
    ...table(
      Object.entries(rows).flatMap(([name, lines]) => (lines.length > 0 ? [[name, plain(lines.join('\n'))]] : [])),
    ),
    ...optionLines(options),
  ].join('\n')
}

function outline(nodes: readonly Node[]): string[] {
  const [root, ...below] = nodes
  if (root === undefined) return []
  const list = (title: string, items: readonly string[]): string[] =>
    items.length > 0 ? ['', paint('bold', title), ...items.map((item) => `  ${oneLine(item)}`)] : []
  return [
    paint('bold', clip(oneLine(titleOf(root)), 300)),
    ...below.flatMap(nodeLines),
    ...list(
      'Risks',
      root.risks.map(({risk, mitigation}) => `- ${risk}${mitigation ? ` Mitigation: ${mitigation}` : ''}`),
    ),
    ...list(
      'Questions',
      root.questions.map(
        ({question, recommended, answer}, at) =>
          `${at + 1}. ${question} ${answer ? `Answered: ${answer}` : `Recommended: ${recommended}`}`,
      ),
    ),
  ]
}

function nodeLines(node: Node): string[] {
  const {id, level, kind, exit = '', estimate, dependsOn, scope} = node
  const title = clip(oneLine(titleOf(node)), 300)
  const criteria = (indent: string): string[] =>
    node.criteria.map((each) => indent + plain(criterionLine(each)).replaceAll('\n', `\n${indent}  `))
  if (level === 'phase')
    return ['', paint('bold', `${id}  ${title}`), `  Exit: ${clip(oneLine(exit), 300)}`, ...criteria('    ')]
  const facts = [
    kind === 'execute' ? scope.join(' ') || 'any file' : kind,
    testsToChange(node),
    estimate,
    dependsOn.length > 0 && `after ${dependsOn.join(', ')}`,
  ]
  return [`  ${id}  ${title} ${paint('dim', `(${oneLine(facts.filter(Boolean).join('; '))})`)}`, ...criteria('    ')]
}

/** A check is never cut short: reading it is how a person consents to it. */
function criterionLine({criterion, check}: Criterion): string {
  return `- ${clip(criterion, 300)}${check ? `\n$ ${check}` : ''}`
}
