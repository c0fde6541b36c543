// The run guard for a run that arbeitsplan has opened with run_scope.json.
import {join, relative} from 'node:path'
import {UNKNOWN} from '../../engine/globs.ts'
import {isWithin} from '../../engine/project/links.ts'
import {foldsCase} from '../../engine/project/project.ts'
import {wayOut} from '../../engine/project/switches.ts'
import {readText, writeOnce} from '../../engine/store/files.ts'
import {sha256} from '../../engine/store/hash.ts'
import {appendToJournal} from '../../engine/store/journal.ts'
import {MARKER_FOLDER} from '../../engine/takt/beat.ts'
import type {Case, Objection} from '../case.ts'
import {lacksPath} from '../tool-call.ts'
import {isFolderChange, type Write} from '../write.ts'
import {isDelegation, judgeDelegation, readRecords} from './delegation.ts'
import {claimDispatch, signatureOf} from './ledger.ts'
import {isPartOfRun, protectedIn, type RunLock, readRunLock, worktreeOf} from './run-lock.ts'
import {breachesIn, explainBreach, isScratch, quoted, showingInDiff, type WriteRules} from './scope.ts'

export async function guardOpenRun(file: string, stateDir: string, given: Case): Promise<Objection | undefined> {
  const {call, home, watch} = given
  const lock = readRunLock(file)
  const isMember = isPartOfRun(lock, call.cwd, home)
  const writes = given.writes.filter(
    (write) => !isFolderChange(write) && (isMember || isPartOfRun(lock, write.path, watch.holding(write))),
  )

  let problem: string | undefined
  if (isMember && call.dispatch !== undefined) problem = await dispatchProblem(lock, stateDir, given)
  else if (isMember && lacksPath(call)) problem = 'this call names no file path, so it cannot be checked. Name one.'
  else if (writes.length > 0) {
    const rules = {scope: lock.writeScope ?? [], protect: protectedIn(lock), ignoreCase: foldsCase(file)}
    problem = treeProblem(lock, rules, {...given, writes}) ?? siblingProblem(lock, stateDir, {...given, writes})
  }
  if (problem === undefined) return undefined
  return {kind: 'deny', reason: `werk: run '${lock.runId}', phase '${lock.phase}': ${problem} ${wayOut('run')}`}
}

function treeProblem(lock: RunLock, rules: WriteRules, {call, writes, env}: Case): string | undefined {
  const isShell = call.tool === 'Bash'
  const treeOf = ({path}: Write): string | undefined =>
    worktreeOf(lock, path) ?? (isWithin(path, lock.root) ? lock.root : undefined)

  for (const [tree, inTree] of Map.groupBy(writes, treeOf)) {
    const escaped = inTree.find(
      ({path, aliases}) => !worktreeOf(lock, path) && aliases.some((alias) => worktreeOf(lock, alias)),
    )
    if (escaped !== undefined)
      return `a link leads from a candidate's worktree to ${quoted(escaped.path)}. Write inside the worktree.`
    // The run's own scripts go through the shell, and they write temp files, markers and build output.
    const counted = inTree.filter(
      ({path}) => !isShell || (tree ? !isWithin(path, join(tree, MARKER_FOLDER)) : !isScratch(path, env)),
    )
    const unknown = counted.find(({path}) => path.includes(UNKNOWN))
    if (unknown !== undefined)
      return `${quoted(unknown.path)} is not spelled out, so it cannot be checked. Name the file.`
    if (tree === undefined) {
      if (counted[0] !== undefined)
        return `${quoted(counted[0].path)} is outside the repository. Write inside the scope.`
      continue
    }

    const isClosed = tree === lock.root && !lock.sharedTreeWritable
    const breaches = breachesIn(tree, counted, isClosed ? {scope: [], protect: []} : rules)
    const [breach] = isShell ? showingInDiff(tree, breaches) : breaches
    if (breach === undefined) continue
    if (!isClosed) return explainBreach(breach, rules)
    return `${quoted(breach.path)} is in the shared tree, which nobody writes in this phase. Write in your candidate's worktree.`
  }
  return undefined
}

function siblingProblem(lock: RunLock, stateDir: string, {call, writes, isDryRun}: Case): string | undefined {
  const [first, ...others] = writes.flatMap(({path}) => worktreeOf(lock, path) ?? [])
  if (first === undefined) return undefined
  const {subagent} = call.payload
  let own = worktreeOf(lock, call.cwd)
  if (own === undefined && subagent !== undefined && !isDryRun) {
    // Subagents all stand in the shared tree, so the first worktree that one writes to is taken to be its own.
    const claim = join(stateDir, 'guards', lock.runId, sha256(`${lock.phase}\0${subagent}`))
    own = writeOnce(claim, first) ? first : readText(claim)
  }
  const sibling = [first, ...others].find((worktree) => worktree !== (own ?? worktree))
  if (own === undefined || sibling === undefined) return undefined
  return `${quoted(relative(lock.root, sibling))} is a sibling candidate's worktree. Write in your own, ${quoted(own)}.`
}

async function dispatchProblem(lock: RunLock, stateDir: string, {call, isDryRun}: Case): Promise<string | undefined> {
  const {runId, phase, folder, budget} = lock
  if (budget === undefined) return 'the lock has no budget: "budget.totalDispatches" must be a whole number above 0.'
  const ledger = {
    folder: join(folder, 'dispatch'),
    lock: join(stateDir, 'guards/dispatch.lock'),
    phase,
    budget: budget.totalDispatches,
  }
  const handoff = {
    parent: lock.delegationParent ?? null,
    source: lock.delegationSource || lock.plugin || 'arbeitsplan',
    target: call.dispatch?.name ?? '',
  }
  if (!isDelegation(handoff)) return claimDispatch(ledger, call, {isDryRun})

  const journal = join(folder, 'delegation.jsonl')
  const {depth, problem} = judgeDelegation(readRecords(journal), handoff)
  // A delegation that is refused costs nothing of the budget.
  const unclaimed = problem === undefined ? await claimDispatch(ledger, call, {isDryRun}) : undefined
  if (unclaimed === undefined && !isDryRun) {
    const id = `d-${signatureOf(phase, call.payload.toolName ?? call.tool, call.payload.input).slice(0, 12)}`
    const [status, timestamp] = [
      problem === undefined ? 'in_progress' : 'denied',
      `${new Date().toISOString().slice(0, 19)}Z`,
    ]
    appendToJournal(journal, {
      id,
      runId,
      ...handoff,
      depth,
      pattern: 'serial',
      chain: [handoff.target],
      merge: null,
      status,
      timestamp,
    })
  }
  return problem ?? unclaimed
}
