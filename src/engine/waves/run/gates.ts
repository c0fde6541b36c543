import type {CheckRun} from '../../checks/check-run.ts'
import {describeReading} from '../../checks/finding.ts'
import {runCheck} from '../../checks/run-check.ts'
import {freshLog} from '../../contest/site.ts'
import {pathsThatMayStopTests, shortfallBetween} from '../../contest/suspicion.ts'
import type {Revision} from '../../git/trees.ts'
import {someOf} from '../../words.ts'
import {digestOf} from '../design/digest.ts'
import {entryOf, type GateFinding, type Halt} from '../record/state.ts'
import {withBaseTests} from './base-tests.ts'
import {targetRevision} from './integration.ts'
import {localFilesOn} from './local-files.ts'
import {Halted, type Session} from './session.ts'
import {inSlot} from './workplace.ts'

const MEANING = {
  both: '',
  'primary-only': ' only with the local files of your checkout',
  'clean-only': ' only without the local files of your checkout',
}

/** How one gate went in each place. */
export interface GateRuns {
  readonly gate: string
  readonly clean: CheckRun
  readonly primary: CheckRun
}

/** Stops unless every gate passes on a tree, both as it is committed and with the checkout's local files. */
export async function requireGreen(session: Session, name: string, tip: Revision): Promise<void> {
  const {run, pool, green, signal, onProgress} = session
  const {gates, integration} = run.design
  const local = await localFilesOn(pool, tip)
  const proof = `${tip.tree} ${local.fingerprint}`
  if (green.has(proof)) return
  if (local.tooLarge.length > 0) onProgress(name, `leaves out ${someOf(local.tooLarge)}, as too large to copy`)

  const commands = gates.map(({command}) => command)
  const runAll = (place: string, revision: Revision, ignored: readonly string[] = []): Promise<CheckRun[]> =>
    inSlot(session, {name: `${name}.${place}`, revision, commands, ignored}, async (slot) => {
      const runs: CheckRun[] = []
      for (const {id, command} of gates)
        runs.push(await runCheck(slot, {command, log: freshLog(session, `${name}.${id}.${place}`), signal}))
      return runs
    })
  onProgress(name, 'running the gates in a clean slot')
  const clean = await runAll('clean', tip)
  const hasLocalFiles = local.fingerprint !== tip.tree
  if (hasLocalFiles) onProgress(name, 'running the gates with your local files')
  const primary = hasLocalFiles ? await runAll('primary', local.revision, local.ignored) : clean

  const halt = verdictOf(
    clean.map((each, at) => ({gate: gates[at]?.id ?? '', clean: each, primary: primary[at] ?? each})),
    integration,
  )
  if (halt !== undefined) throw new Halted(halt)

  const base = await withBaseTests(session, tip)
  const pending = run.state.merged.filter(({landed}) => !landed)
  const asks = base?.digest ?? digestOf(pending.map(({key, work}) => [key, work]))
  if (entryOf(run.state.consents, name) === asks) return void green.add(proof)
  let runs = clean
  if (base !== undefined) {
    onProgress(name, 'running the gates with the tests as they were')
    runs = await runAll('base-tests', base.revision)
    const at = runs.findIndex(({finding}) => finding !== 'passed')
    const propped = runs[at]
    if (propped !== undefined) {
      const reason = `"${gates[at]?.id}" passes only with the changes of ${someOf(base.nodes)} to ${someOf(base.paths)}. ${integration.target} has not moved.`
      const hint = `To read them, run: werk plan diff ${run.id} --candidate ${base.nodes[0]}`
      throw new Halted({kind: 'needs-person', reason, hint, asks, tail: propped.tail, log: propped.log})
    }
  }
  const short = await shortfallIn(session, tip, runs, (target) => runAll('target', target))
  if (short !== undefined) throw new Halted({...short, asks})
  green.add(proof)
}

/** A green gate that has run less than on the target. That runs for this only if the work could end or skip tests. */
async function shortfallIn(
  session: Session,
  tip: Revision,
  runs: readonly CheckRun[],
  runOn: (target: Revision) => Promise<CheckRun[]>,
): Promise<Halt | undefined> {
  const {id, design, state} = session.run
  const pending = new Set(state.merged.flatMap(({node, landed}) => (landed ? [] : node)))
  const target = await targetRevision(session)
  const paths = pending.size === 0 ? [] : await pathsThatMayStopTests(session.pool.store, target.tree, tip.tree)
  if (paths.length === 0) return undefined
  const mayDropTests = design.nodes.some((node) => pending.has(node.id) && node.changesTests?.length)
  for (const [at, before] of (await runOn(target)).entries()) {
    const now = runs[at] ?? before
    const shortfall = await shortfallBetween(now, before, {mayDropTests, failedOnBase: before.exit !== 0})
    if (shortfall === undefined) continue
    const reason = `"${design.gates[at]?.id}" exits 0, but ${shortfall}. ${design.integration.target} has not moved.`
    const hint = `See what ${someOf(paths)} may end or skip: werk plan diff ${id}`
    return {kind: 'needs-person', reason, hint, tail: now.tail, log: now.log}
  }
  return undefined
}

export function isRed({finding}: CheckRun): boolean {
  return finding === 'failed' || finding === 'missing-file'
}

/** Undefined only if every run passed. A run that had no fair try is no finding, and no pass either. */
export function verdictOf(
  runs: readonly GateRuns[],
  {branch, target}: {branch: string; target: string},
): Halt | undefined {
  const red = runs.flatMap(({gate, clean, primary}) => {
    const [failed, other] = isRed(clean) ? [clean, primary] : [primary, clean]
    const only = failed === clean ? 'clean-only' : 'primary-only'
    const source: GateFinding['source'] = other.finding === 'passed' ? only : 'both'
    return isRed(failed) ? [{gate, source, failed}] : []
  })
  const [first] = red
  if (first !== undefined) {
    const remedies = {
      both: `Commit a fix to ${branch} or ${target}, or edit the design and approve it.`,
      'primary-only': 'Mend or move the uncommitted, untracked or ignored file that it trips over.',
      'clean-only': 'Commit the file that it needs, or name an ignored one in .worktreeinclude.',
    }
    return {
      kind: 'script',
      reason: `${red.map(({gate, source}) => `"${gate}" is red${MEANING[source]}`).join(', and ')}. ${target} has not moved.`,
      findings: red.map(({gate, source, failed: {exit, log}}) => ({gate, source, exit, log})),
      ...{tail: first.failed.tail, log: first.failed.log, hint: remedies[first.source]},
    }
  }
  for (const {gate, clean, primary} of runs) {
    const unfair = [clean, primary].find(({finding}) => finding !== 'passed')
    if (unfair === undefined) continue
    const reason = `"${gate}" is unmeasured: ${describeReading(unfair, unfair.exit)}. ${target} has not moved.`
    return {kind: 'environment', reason, tail: unfair.tail, log: unfair.log}
  }
  return undefined
}
