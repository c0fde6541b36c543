// A stop is never bare: these are the ways on from each.
import {hintQuote} from '../../words.ts'
import {checksOf, isClosed, type Node, testsToChange} from '../tree/node.ts'
import type {Tree} from '../tree/tree.ts'
import type {Need} from './standing.ts'

export interface Option {
  readonly id: string
  readonly label: string
  readonly command: string
}

export function optionsFor(tree: Tree, node: Node, need: Need): Option[] {
  const option = (action: string, label: string, rest = '', id = action): Option => ({
    id,
    label,
    command: `werk roadmap update ${action} ${node.id} ${rest}`.trimEnd(),
  })
  const close = (label: string): Option => option('close', label, "'OUTCOME'")
  const drop = option('drop', 'Do without it')
  const addStep = option('add', 'Add a step', "'GOAL' --check 'COMMAND'")
  const giveCheck = option('edit', 'Give it a check', "--check 'COMMAND'")
  // Consent is to the commands that were shown, and a planner may have written others since.
  const asShown = `--revision ${node.revision}`

  switch (need) {
    case 'approval': {
      const checks = checksOf({criteria: node.proposedCriteria ?? node.criteria})
      const runs = checks.length > 0 ? `. werk will run:\n${checks.join('\n')}` : ', with no check'
      const tests = node.status === 'proposed' && testsToChange(node)
      return [
        option('approve', `Approve it${tests ? `. It ${tests}` : ''}${runs}`, asShown),
        option('reject', 'Turn it down'),
      ]
    }
    case 'decision': {
      const named = node.options.map((each, at) =>
        option('answer', each, (each.startsWith('-') ? '-- ' : '') + hintQuote(each), `answer-${at + 1}`),
      )
      return [...named, option('answer', 'Give your own answer', "'ANSWER'"), drop]
    }
    case 'by-hand':
      return [close('Do it, and say what came of it'), ...(node.kind === 'execute' ? [giveCheck] : []), drop]
    case 'exit':
      return [close('Judge the exit as met'), addStep, giveCheck]
    case 'stranded':
      return [option('reopen', 'Open what is above it again'), drop]
    case 'stopped': {
      const {kind, next, offers} = node.stop ?? {}
      const more = node.level === 'phase' ? [addStep] : []
      if (kind === 'judge')
        return [
          close('Judge the rest as met'),
          ...(node.level === 'phase' ? more : [option('build', 'Have it built'), drop]),
        ]
      return [
        ...(offers?.labels ?? []).map((label, at) =>
          option('choose', label, `${at + 1} ${asShown}`, `choice-${at + 1}`),
        ),
        ...(next ? [{id: 'run', label: 'Take its run further', command: next}] : []),
        ...more,
        option('edit', 'Change what it asks for', "--goal 'GOAL' --check 'COMMAND'"),
        option('retry', 'Try again, with a hint if you have one', "'HINT'"),
        {
          id: 'recalibrate',
          label: 'Ask the planner what should change',
          command: `werk roadmap recalibrate ${node.id}`,
        },
        ...(tree.childrenOf(node).every(isClosed) ? [close('Close it on your own judgement')] : []),
        drop,
      ]
    }
  }
}
