import {clip} from '../../words.ts'
import {type Node, titleOf} from '../tree/node.ts'
import type {Tree} from '../tree/tree.ts'

const LONGEST_ITEM = 4000
const MOST_ITEMS = 50

/** What those who build a step are told beside its goal: where it stands in the plan, and all that is known. */
export function backgroundOf(tree: Tree, step: Node): string {
  const [root = step, phase = step] = tree.lineOf(step)
  const decided = tree.below(root).filter(({kind, status}) => kind !== 'execute' && status === 'done')
  const lists = {
    'It is part of': [`the plan: ${root.goal}`, `the phase: ${titleOf(phase)}, which ends when: ${phase.exit}`],
    Settled: [
      ...root.decisions.map(({decision}) => decision),
      ...root.questions.map(({question, recommended, answer = recommended}) => `${question} ${answer}`),
      ...decided.map((each) => `${titleOf(each)}: ${each.outcome}`),
    ],
    'To be left alone': root.leavesAlone,
    'Learned so far': tree.learningsOf(step),
    'Worth reading': step.evidence,
  }
  const parts = Object.entries(lists)
    .filter(([, items]) => items.length > 0)
    .map(([title, items]) =>
      [`${title}:`, ...items.slice(-MOST_ITEMS).map((item) => `- ${clip(item, LONGEST_ITEM)}`)].join('\n'),
    )
  return [`This is step ${step.id} of a roadmap. Make this step only.`, ...parts].join('\n\n')
}
