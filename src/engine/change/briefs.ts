import {fenced, fillBrief} from '../agents/brief.ts'
import {commandsOf} from '../contest/task.ts'
import {clip, someOf} from '../words.ts'
import builderTemplate from './builder.md' with {type: 'text'}
import type {Session} from './session.ts'
import {type Failure, MOST_ATTEMPTS, MOST_DRAFTS, type Work} from './state.ts'
import testWriterTemplate from './test-writer.md' with {type: 'text'}

const ADVICE: Partial<Record<Failure['kind'], string>> = {
  survivors:
    'Add a new test file that each of these mutants fails, or remove the code if nothing needs it. Only where a mutant ' +
    'cannot change any behaviour, comment its line with `werk-equivalent(kind): the reason`. A person reads each such comment.',
}

export function testWriterBrief(session: Session): string {
  return fillBrief(testWriterTemplate, {...common(session), history: history(session.state.drafts, MOST_DRAFTS)})
}

export function builderBrief(session: Session): string {
  const {proof, attempts} = session.state
  const tests = fenced(proof?.tests.join('\n') || '(none: the tests that exist cover it)')
  const start = proof?.how === 'red' && attempts.length === 0 ? `\n## How they fail now\n\n${fenced(proof.output)}` : ''
  return fillBrief(builderTemplate, {...common(session), tests, history: start + history(attempts, MOST_ATTEMPTS)})
}

/** For each try that failed, one line on what it was and how it ended. */
export function ruledOut(tries: readonly Work[]): string[] {
  return tries.flatMap(({said, undone, failure}, at) => {
    const claim = said === '' ? '' : ` It said: ${clip(said.replace(/\s+/g, ' '), 300)}`
    const putBack = undone.length === 0 ? '' : ` Its edits to ${someOf(undone)} were put back.`
    return failure ? `${at + 1}. ${failure.summary}.${putBack}${claim}` : []
  })
}

function common({task}: Session): Record<string, string> {
  return {statement: fenced(task.statement), commands: fenced(commandsOf(task).join('\n'))}
}

function history(tries: readonly Work[], most: number): string {
  const failure = tries.at(-1)?.failure
  if (failure === undefined) return ''
  const parts = [
    `## This is try ${tries.length + 1} of ${most}`,
    'The folder holds the last try. These did not work, so do not repeat them:',
    fenced(ruledOut(tries).join('\n')),
    'The last failure:',
    fenced(failure.output || failure.summary),
    ADVICE[failure.kind],
  ]
  return `\n${parts.filter(Boolean).join('\n\n')}`
}
