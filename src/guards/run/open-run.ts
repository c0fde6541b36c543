// The run guard for a run that arbeitsplan has opened with run_scope.json.
import {join, relative} from 'node:path'
import {UNKNOWN} from '../../engine/globs.ts'
import {foldsCase} from '../../engine/project/project.ts'
import {wayOut} from '../../engine/project/switches.ts'
import {readText, writeOnce} from '../../engine/store/files.ts'
import {sha256} from '../../engine/store/hash.ts'
import {isWithin} from '../../engine/store/links.ts'
import {MARKER_FOLDER} from '../../engine/takt/beat.ts'
import type {Case, Objection} from '../case.ts'
import {lacksPath} from '../tool-call.ts'
import {isFolderChange, type Write} from '../write.ts'
import {dispatchProblem} from './dispatch.ts'
import {isPartOfRun, protectedIn, type RunLock, readRunLock, worktreeOf} from './run-lock.ts'
import {breachesIn, exceptIgnored, exceptTidying, explainBreach, isScratch, quoted, type WriteRules} from './scope.ts'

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
  // The run's own steps go through the shell, and they write markers and temp files.
  const isHousekeeping = (write: Write): boolean =>
    isShell && (treeOf(write) ? isWithin(write.path, join(lock.root, MARKER_FOLDER)) : isScratch(write.path, env))
  const counted = writes.filter((write) => !isHousekeeping(write))

  for (const write of counted) {
    const path = quoted(write.path)
    const escapes = !worktreeOf(lock, write.path) && write.aliases.some((alias) => worktreeOf(lock, alias))
    if (escapes) return `a link leads from a candidate's worktree to ${path}. Write inside the worktree.`
    if (write.path.includes(UNKNOWN)) return `${path} is not spelled out, so it cannot be checked. Name the file.`
    if (treeOf(write) === undefined) return `${path} is outside the repository. Write inside the scope.`
  }
  for (const [tree = lock.root, inTree] of Map.groupBy(counted, treeOf)) {
    const isClosed = tree === lock.root && !lock.sharedTreeWritable
    let breaches = breachesIn(tree, inTree, isClosed ? {scope: [], protect: []} : rules)
    if (isShell) breaches = exceptIgnored(tree, breaches)
    // In the shared tree, what is untracked or modified may be a person's work.
    if (isShell && tree !== lock.root) breaches = exceptTidying(tree, breaches)
    const [breach] = breaches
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
  if (own === undefined) return undefined
  const sibling = [first, ...others].find((worktree) => worktree !== own)
  if (sibling === undefined) return undefined
  return `${quoted(relative(lock.root, sibling))} is a sibling candidate's worktree. Write in your own, ${quoted(own)}.`
}
