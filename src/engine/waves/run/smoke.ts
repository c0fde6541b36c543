import {join, posix} from 'node:path'
import {freshLog} from '../../contest/site.ts'
import {git, joinNul} from '../../git/git.ts'
import {pathsIn, type Revision} from '../../git/trees.ts'
import {runScript} from '../../scripts/run-script.ts'
import type {Slot} from '../../slots/pool.ts'
import {remove} from '../../store/files.ts'
import type {Node} from '../design/design.ts'
import type {Result} from '../record/state.ts'
import {outputOf} from './briefing.ts'
import {Halted, type Session} from './session.ts'
import {inSlot, poolFor} from './workplace.ts'

/** Runs a smoke node's steps on an export of a tree. No model takes part. With `mayFail`, a failure is a result. */
export async function smokeNode(
  session: Session,
  node: Node,
  tip: Revision,
  mayFail: boolean,
): Promise<Omit<Result, 'key'>> {
  const {id, steps = [], skip} = node
  if (skip !== undefined) return {status: 'skipped', summary: skip}
  const {branch, target} = session.run.design.integration
  const commands = steps.map(({command}) => command)
  const pool = {...poolFor(session, node), included: []}
  session.onProgress(id, 'running on an export')
  return inSlot(session, {name: id, revision: tip, commands, pool}, async (slot) => {
    await cutToExport(slot, tip)
    const output = (failedStep: number | null): Result['output'] =>
      outputOf(node, {passed: failedStep === null, scratchDir: slot.root, failedStep})
    for (const [index, command] of commands.entries()) {
      const request = {command, expectExit: [0], log: freshLog(session, `${id}.${index + 1}`), signal: session.signal}
      const {status, reason, check} = await runScript(slot, request)
      if (status === 'passed') continue
      const summary = `"${command}" ${status === 'failed' ? 'failed' : 'is unmeasured'}: ${reason}`
      if (status === 'failed' && mayFail) return {status: 'done', summary, output: output(index), tail: check.tail}
      const halt = {reason: `${summary}. ${target} has not moved.`, tail: check.tail, log: check.log}
      const hint = `Commit a fix to ${branch} or ${target}, or edit the design and approve it.`
      throw new Halted(status === 'failed' ? {...halt, kind: 'script', hint} : {...halt, kind: 'environment'})
    }
    return {status: 'done', summary: 'passed', output: output(null), passedOn: tip.tree}
  })
}

/** Leaves what `git archive` would hold: no repository, and nothing that is marked export-ignore. */
async function cutToExport({pool, root}: Slot, {tree}: Revision): Promise<void> {
  const paths = new Set(await pathsIn(pool.store, tree))
  for (const path of paths) if (posix.dirname(path) !== '.') paths.add(`${posix.dirname(path)}/`)
  const input = joinNul([...paths])
  const fields = (await git(['check-attr', '-z', '--stdin', 'export-ignore'], {cwd: root, input})).split('\0')
  for (let at = 0; at + 2 < fields.length; at += 3) if (fields[at + 2] === 'set') remove(join(root, fields[at] ?? ''))
  remove(join(root, '.git'))
}
