import {buildOf} from '../../contest/build.ts'
import {freshLog} from '../../contest/site.ts'
import {whyUnusable} from '../../contest/standing.ts'
import {git} from '../../git/git.ts'
import type {Revision} from '../../git/trees.ts'
import {findProgram} from '../../process/environment.ts'
import {fillPlaceholders} from '../../scripts/command.ts'
import {runScript} from '../../scripts/run-script.ts'
import {captureSlot} from '../../slots/prepare.ts'
import {count} from '../../words.ts'
import type {Node} from '../design/design.ts'
import {taskOf} from '../design/task.ts'
import type {Result} from '../record/state.ts'
import {stepFileOf} from '../record/step-files.ts'
import {authoredStep, placeStep} from './author.ts'
import {outputOf} from './briefing.ts'
import {localFilesOn} from './local-files.ts'
import {Halted, type Session} from './session.ts'
import {inSlot, poolFor} from './workplace.ts'

/** Runs a script node in a slot. No model takes part. What it writes counts only if it has a scope, and keeps to that. */
export async function scriptNode(session: Session, node: Node, tip: Revision): Promise<Omit<Result, 'key'>> {
  const {run, signal} = session
  const {id, script, where, writeScope = []} = node
  if (script === undefined) throw new Error(`${id} has no script`)
  const {name, integration} = run.design
  const values = {name, runId: run.id, base: tip.commit, integration: integration.branch, target: integration.target}
  const command = fillPlaceholders(script.command, values)
  const step = stepFileOf(run, node)
  const text = step && (await authoredStep(session, node, async () => tip))
  // What a script writes is committed, so it must not be made from files that are not.
  const local = where === 'primary' && writeScope.length === 0 ? await localFilesOn(session.pool, tip) : undefined
  const pool = poolFor(session, node)
  const place = {name: id, revision: local?.revision ?? tip, ignored: local?.ignored, commands: [command], pool}

  session.onProgress(id, 'running')
  return inSlot(session, place, async (slot, start) => {
    if (step !== undefined && text !== undefined) placeStep(slot, step, text)
    await nameBranches(session, slot.root, tip)
    const schema = script.parse === 'exit-only' ? undefined : node.output_schema
    const request = {command, expectExit: script.expectExit, schema, log: freshLog(session, id), signal}
    const {status, reason, output, check} = await runScript(slot, request)
    const {tail, log} = check
    if (status === 'unmeasured')
      throw new Halted({kind: 'environment', reason: `It could not run: ${reason}.`, tail, log})
    if (status === 'failed') throw new Halted({kind: 'script', reason: `SCRIPT CONTRACT: ${reason}.`, tail, log})
    const result = {status: 'done', summary: `exit ${output.exit}`, output: output.parsed} as const
    const tree = writeScope.length > 0 ? await captureSlot(slot, start) : tip.tree
    if (tree === tip.tree) return {...result, passedOn: tree}

    const build = await buildOf({...session, task: taskOf(run.design, node)}, tip, tree)
    const fault = whyUnusable({...build, rationale: ''})
    if (fault !== undefined) throw new Halted({kind: 'script', reason: `SCRIPT CONTRACT: ${fault}.`, log})
    return {...result, summary: `${result.summary}, ${count(build.files, 'file')}`, work: {from: tip.tree, to: tree}}
  })
}

/** The plugin's preflight refuses a linked worktree and a dirty checkout. werk works in slots, and only reports them. */
export async function preflightNode({run}: Session, node: Node, tip: Revision): Promise<Omit<Result, 'key'>> {
  const {root, gitDir, commonDir} = run.repo
  const dirty = (await git(['status', '--porcelain', '--untracked-files=no'], {cwd: root})) !== ''
  const facts = {linkedWorktree: gitDir !== commonDir, dirty, head: tip.commit, python: findProgram('python3') ?? ''}
  const summary = `starts from ${tip.commit.slice(0, 7)}${dirty ? ', without your uncommitted changes' : ''}`
  return {status: 'done', summary, output: outputOf(node, facts)}
}

/** A slot is a repository of its own, in which {target} and {integration} would name nothing. */
async function nameBranches({run}: Session, root: string, tip: Revision): Promise<void> {
  const {branch, target} = run.design.integration
  const targetCommit = await git(['rev-parse', `refs/heads/${target}`], {cwd: run.repo.root})
  const input = `update refs/heads/${branch} ${tip.commit}\nupdate refs/heads/${target} ${targetCommit}\n`
  await git(['-c', 'core.hooksPath=/dev/null', 'update-ref', '--stdin'], {cwd: root, input})
}
