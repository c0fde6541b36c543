// The details of a plan, a phase or a step.

import type {Option} from '../../engine/roadmap/next/options.ts'
import type {Difference} from '../../engine/roadmap/plans/compare.ts'
import {type Criterion, type Node, titleOf} from '../../engine/roadmap/tree/node.ts'
import {clip} from '../../engine/words.ts'
import type {Mark} from '../marks.ts'
import {type Content, html, idOf, joined} from './kit/html.ts'
import type {Panel} from './kit/page.ts'
import {code, codes, command, facts, list, note, part, prose, state} from './kit/parts.ts'

const LEVELS = {root: 'Plan', phase: 'Phase', step: 'Step'}
export const CHANGE_MARKS: Record<Difference['change'], Mark> = {
  added: {glyph: '+', word: 'added', tone: 'cyan'},
  removed: {glyph: '−', word: 'removed', tone: 'dim'},
  changed: {glyph: '~', word: 'changed', tone: 'cyan'},
}

/** A node with what the board and the comparison say of it. */
export interface Seen {
  readonly node: Node
  readonly mark: Mark
  readonly reason: string | undefined
  readonly difference: Difference | undefined
  readonly children: readonly Node[]
}

export function nodePanel(seen: Seen, nodeLink: (id: string) => Content, options: readonly Option[] = []): Panel {
  const {node, mark, reason, difference} = seen
  const title = titleOf(node)
  return {
    id: idOf('node', node.id),
    kind: `${LEVELS[node.level]} ${node.id}`,
    title,
    mark,
    body: [
      reason !== node.status && note(mark.tone, reason),
      part(
        'Ways on',
        list(options.map((option) => html`<p class="prose">${option.label}</p>${command(option.command)}`)),
      ),
      (node.goal.trim() !== title || title.length > 200) && part('Goal', prose(node.goal)),
      part('Problem', prose(node.problem)),
      part('Exit', prose(node.exit)),
      part('Criteria', criteriaOf(node.criteria)),
      part('Criteria that wait for approval', criteriaOf(node.proposedCriteria ?? [])),
      difference && part('Since the proposal', state(CHANGE_MARKS[difference.change]), fieldChanges(difference.fields)),
      facts({
        'Part of': node.parent && nodeLink(node.parent),
        After: joined(node.dependsOn.map(nodeLink), ', '),
        Kind: node.kind !== 'execute' && node.kind,
        Options: list(node.options),
        Estimate: node.estimate,
        Scope: codes(node.scope),
        Run: node.run && code(node.run),
        Closed: node.closed && `${node.closed.at.slice(0, 10)}, by ${node.closed.by}`,
      }),
      part('Learnings', list(node.learnings)),
      part('Decisions', pairs(node.decisions.map(({decision, rejected}) => [decision, `Not: ${rejected}`]))),
      part('Risks', pairs(node.risks.map(({risk, mitigation}) => [risk, mitigation]))),
      part(
        'Questions',
        pairs(
          node.questions.map(({question, recommended, answer}) => [
            question,
            answer ? `Answered: ${answer}` : `Recommended: ${recommended}`,
          ]),
        ),
      ),
      part('Leaves alone', list(node.leavesAlone)),
      part('Evidence', codes(node.evidence)),
      part('Records', list(node.links.map(({kind, ref}) => [kind, ' ', code(ref)]))),
    ],
  }
}

export function fieldChanges(fields: Difference['fields']): Content {
  const shown = (value: unknown): string => clip(inWords(value), 600) || 'nothing'
  return fields.map(({field, from, to}) => facts({[`${field}, before`]: shown(from), [`${field}, now`]: shown(to)}))
}

function inWords(value: unknown): string {
  if (typeof value !== 'object' || value === null) return String(value ?? '')
  return Object.values(value)
    .map(inWords)
    .filter(Boolean)
    .join(Array.isArray(value) ? '; ' : ': ')
}

function criteriaOf(criteria: readonly Criterion[]): Content {
  return pairs(criteria.map(({criterion, check}) => [criterion, check ? code(check) : 'No command checks it.']))
}

function pairs(rows: readonly (readonly [Content, Content])[]): Content {
  return list(rows.map(([first, second]) => html`${first}${second && html`<br><small>${second}</small>`}`))
}
