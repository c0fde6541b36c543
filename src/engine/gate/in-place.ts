// Runs the gate in the user's own checkout.

import {join} from 'node:path'
import type {Venue} from '../checks/run-check.ts'
import type {Job} from '../checks/stages.ts'
import {SETTINGS_NAME} from '../config/settings.ts'
import type {Repo} from '../git/repo.ts'
import {childEnv} from '../process/environment.ts'
import {runProcess} from '../process/run-process.ts'
import {markFor} from '../process/strays.ts'
import {withVariables} from '../slots/shell.ts'
import {sha256} from '../store/hash.ts'
import {noteFor, type Standing} from './coverage.ts'
import {writtenSince} from './disturbance.ts'
import {executableOnlyHere} from './file-modes.ts'
import {type Gate, gateOf, toolchainOf} from './gate.ts'
import {digestOfFiles, ignoredSources} from './ignored-sources.ts'
import {type Memory, memorize, recall, runKeyOf} from './memory.ts'
import {coveringReceipts, newLogDir, type Receipt, receiptsFor, saveNothingToVerify, saveReceipt} from './receipts.ts'
import {runStages} from './run-stages.ts'
import {isRemembered, type Verification, type VerifyOptions, verdictOf} from './verdict.ts'
import {readWorkingTree, scratchFor} from './working-tree.ts'

const NO_MEMORY: Memory = {keys: new Map(), reach: new Map(), passes: new Map()}

/** Verifies the working tree as it is, uncommitted and untracked files included. */
export async function verifyInPlace(repo: Repo, options: VerifyOptions): Promise<Verification> {
  options.listener.onStart({directory: repo.root})
  using scratch = scratchFor(repo)
  const startedAt = Date.now()
  const working = await readWorkingTree(scratch)
  const {tree, headTree, hiddenEdits, dirtySubmodules} = working
  const gate = gateOf({root: repo.root, files: working.files})
  const jobs = gate.stages.flatMap((stage) => stage.jobs)
  const strays = jobs.length === 0 ? [] : ignoredSources(gate.detection.root, working.outside)
  const conditions = {
    tree,
    toolchain: toolchainOf(
      gate,
      repo.root,
      working.outside.filter((path) => SETTINGS_NAME.test(path)),
    ),
    strays: strays.length > 0 ? digestOfFiles(repo.root, strays) : undefined,
  }
  const key = await runKeyOf(scratch, gate, conditions)
  const isTheTree = hiddenEdits.length === 0 && dirtySubmodules.length === 0
  const known = options.cache && isTheTree ? receiptsFor(repo, tree).find((receipt) => receipt.key === key) : undefined

  // The files may have changed since they were read, and then there is no such tree to look into.
  const isRecalled = known === undefined && isTheTree && jobs.length > 0 && (await working.stored()) === tree
  const memory = isRecalled ? await recall(scratch, gate, conditions) : NO_MEMORY
  const remembered = new Set(known ? passedIn(known, gate) : options.cache ? memory.passes.keys() : [])
  const stages = await runStages(gate, {...options, run: shellIn(repo.root, gate), logDir: newLogDir(repo), remembered})
  const [written, executables] =
    jobs.length > remembered.size
      ? await Promise.all([writtenSince(scratch, working, startedAt), executableOnlyHere(scratch, working)])
      : [[], []]
  const verdict = verdictOf(stages)
  const isFaithful = isTheTree && written.length === 0 && executables.length === 0
  if (isRecalled) memorize(scratch, gate, conditions, memory, {stages, mode: 'in-place', isFaithful})

  const isHead = tree === headTree
  const isEarned = verdict === 'pass' && isFaithful
  if (isEarned && known === undefined) {
    // A command that reads commits has not seen the work that is yet to be committed.
    const sawAll = isHead || !jobs.some(({readsHistory}) => readsHistory)
    const coversPush = sawAll && strays.length === 0 && !gate.settings.gate.clean
    saveReceipt(repo, {tree, mode: 'in-place', key, coversPush, toolchain: conditions.toolchain, stages})
  }
  if (verdict === 'nothing-to-verify' && isFaithful) saveNothingToVerify(repo, tree, conditions.toolchain)
  const coversPush = verdict === 'pass' && headTree !== undefined && coveringReceipts(repo, headTree).length > 0
  const standing: Standing = {
    written,
    executables,
    hiddenEdits,
    dirtySubmodules,
    strays,
    isHead,
    coversPush,
    demandsClean: gate.settings.gate.clean,
  }
  return {
    verdict,
    directory: repo.root,
    tree,
    mode: 'in-place',
    cached: isRemembered(stages),
    stages,
    receipt: isEarned ? (known?.mode ?? 'in-place') : null,
    coversPush,
    note: verdict === 'pass' ? noteFor(standing) : undefined,
  }
}

function passedIn({stages}: Receipt, gate: Gate): Job[] {
  return gate.stages.flatMap(({jobs}, at) => jobs.filter((_, index) => stages[at]?.commands[index]?.status !== 'skip'))
}

/** Runs commands in a folder of the user's, with the user's rights and environment. */
export function shellIn(root: string, {settings}: Gate): Venue['run'] {
  return ({command, folder = '.', env, ...request}) => {
    const cwd = join(root, folder)
    const own = {...markFor(root), PWD: cwd, WERK_SLOT: `checkout_${sha256(root).slice(0, 8)}`}
    return runProcess({
      ...request,
      argv: ['/bin/sh', '-c', command],
      cwd,
      env: withVariables({...childEnv(), ...own, ...env}, settings.env),
    })
  }
}
