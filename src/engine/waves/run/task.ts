import type {Rules} from '../../contest/standing.ts'
import type {Task} from '../../contest/task.ts'
import {globMatcher} from '../../globs.ts'
import type {Design, Node} from '../design.ts'

/** A writing node as a contest sees it. `paths` are the files of its base. */
export function taskOf({offLimits}: Design, node: Node, paths: readonly string[]): Task {
  const {goal, writeScope = [], changesTests = []} = node
  // Where there is no file yet there is no test to weaken, so the tests that a row brings there are its own.
  const newGround = writeScope.filter((glob) => !paths.some(globMatcher([glob])))
  const {criteria} = rulesOf(node, false)
  return {
    statement: goal,
    criteria,
    scope: writeScope,
    protect: offLimits,
    changesTests: [...changesTests, ...newGround],
  }
}

export function rulesOf({goal, acceptance = []}: Node, hasReferee: boolean): Rules {
  const checked = acceptance.map(({command}, at) => ({
    id: `a${at + 1}`,
    criterion: `${command} passes`,
    checks: [command],
  }))
  return {criteria: [...checked, {id: 'goal', criterion: goal, checks: []}], hasReferee}
}
