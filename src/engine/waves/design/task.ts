import type {Probe} from '../../contest/records.ts'
import type {Rules} from '../../contest/standing.ts'
import {commandsOf, type Task} from '../../contest/task.ts'
import {globMatcher} from '../../globs.ts'
import {isTestFile} from '../../toolchains/test-files.ts'
import type {Design, Node} from './design.ts'

/** A writing node as a contest sees it. */
export function taskOf({offLimits}: Design, node: Node): Task {
  const {goal, writeScope = [], changesTests = []} = node
  return {statement: goal, criteria: rulesOf(node, false).criteria, scope: writeScope, protect: offLimits, changesTests}
}

/** Where the base, whose files are `paths`, has no test to weaken, the tests that a node brings are its own. */
export function withOwnTests(task: Task, paths: readonly string[], {results}: Pick<Probe, 'results'>): Task {
  const {scope, changesTests} = task
  const hasNoTests = results.length > 0 && results.every(({finding}) => finding === 'no-tests')
  const named = commandsOf(task).flatMap((command) => command.split(/[\s'"]+/).filter(isTestFile))
  const own = hasNoTests ? scope : [...scope, ...named].filter((glob) => !paths.some(globMatcher([glob])))
  return {...task, changesTests: [...changesTests, ...own]}
}

export function rulesOf({goal, acceptance = []}: Node, hasReferee: boolean): Rules {
  const checked = acceptance.map(({command}, at) => ({
    id: `a${at + 1}`,
    criterion: `${command} passes`,
    checks: [command],
  }))
  return {criteria: [...checked, {id: 'goal', criterion: goal, checks: []}], hasReferee}
}
