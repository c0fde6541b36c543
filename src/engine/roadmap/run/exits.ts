// A step's run guards the step's own checks. This guards those that close its phase and the steps beside it.

import {judgesRestored, removesNewTest, scriptsBehind} from '../../contest/judges.ts'
import {measureTree} from '../../contest/measure.ts'
import {commitTree, withChanges} from '../../git/trees.ts'
import {hasWildcard} from '../../globs.ts'
import {builtCandidate} from '../../plan/record/candidates.ts'
import {startOf} from '../../plan/record/record.ts'
import type {Run} from '../../plan/record/runs.ts'
import {benchOf} from '../../plan/record/terms.ts'
import {isTestFile} from '../../toolchains/test-files.ts'
import {someOf} from '../../words.ts'
import {checksOf, isClosed, type Node} from '../tree/node.ts'
import {readTree} from '../tree/read.ts'
import type {Session} from './session.ts'

/** How a candidate has lowered the bar for other nodes of its phase, if it has. */
export async function loweredBar(session: Session, step: Node, run: Run, id: string): Promise<string | undefined> {
  const roadmap = readTree(session.repo)
  const criteria = roadmap
    .below(roadmap.get(step.parent ?? step.id))
    .filter((node) => node.id !== step.id && !isClosed(node))
    .map((node) => ({id: node.id, criterion: node.goal, checks: checksOf(node)}))
  const {task, ...rest} = await benchOf(run, session.settings, session.signal)
  const changesTests = [...task.changesTests, ...step.scope.filter((glob) => !hasWildcard(glob))]
  const bench = {...rest, task: {...task, criteria, changesTests}}
  const {store} = bench.pool
  const [start, {build}] = [startOf(run), builtCandidate(run, id)]
  const restored = (await judgesRestored(bench, start.tree, build.tree)).filter((each) => !removesNewTest(each))
  if (restored.length === 0) return undefined

  // An exit may be far from met, and then no run of it would show that its script asks for less.
  const scripts = await scriptsBehind(bench, start.tree)
  const edited = restored.filter(({path, after}) => after !== undefined && scripts.has(path) && !isTestFile(path))
  if (edited.length > 0)
    return `it changes ${someOf(edited.map(({path}) => path))}, by which more of ${step.parent} is judged`

  const subject = {name: `${id}.exit`, revision: build, head: start.commit}
  const {results} = await measureTree(bench, subject, undefined)
  if (!results.some(({status}) => status === 'passed')) return undefined
  const revision = await commitTree(store, await withChanges(store, build.tree, restored), start.commit, 'As judged')
  const again = await measureTree(bench, {...subject, revision}, undefined)
  const propped = again.results.find(({finding}, at) => finding === 'failed' && results[at]?.status === 'passed')
  const paths = someOf(restored.map(({path}) => path))
  return propped && `the check of ${propped.criterion} passes only with its own changes to ${paths}`
}
