// The record of passes. The agent hook reads it, so nothing here may start a process.

import {randomUUID} from 'node:crypto'
import {join} from 'node:path'
import {type Repo, werkDir} from '../git/repo.ts'
import {daysUnchanged, namesIn, readText, remove, writeAtomically} from '../store/files.ts'
import {isStillInstalled, type Toolchain} from '../toolchains/fingerprint.ts'
import type {Mode, StageResult} from './verdict.ts'

const VERSION = 1
const KEPT_DAYS = {receipts: 30, passes: 30, empty: 30, logs: 7, trees: 1}

/** Says that every stage passed on one tree. */
export interface Receipt {
  readonly tree: string
  readonly mode: Mode
  readonly at: string
  /** Stands for the commands and all that they depended on. */
  readonly key: string
  readonly coversPush: boolean
  readonly toolchain: Toolchain
  readonly stages: readonly StageResult[]
}

export function gateDir(repo: Repo): string {
  return join(werkDir(repo), 'gate')
}

/** The receipts for a tree, the clean one first. */
export function receiptsFor(repo: Repo, tree: string): Receipt[] {
  return (['clean', 'in-place'] as const).flatMap(
    (mode) => read<Receipt>(fileOf(repo, 'receipts', `${tree}.${mode}`)) ?? [],
  )
}

/** Those that let a commit with this tree be pushed. */
export function coveringReceipts(repo: Repo, tree: string): Receipt[] {
  return receiptsFor(repo, tree).filter(({coversPush, toolchain}) => coversPush && isStillInstalled(toolchain))
}

export function saveReceipt(repo: Repo, receipt: Omit<Receipt, 'at'>): void {
  // What a run builds may keep the next one from covering a push. The first still stands.
  if (!receipt.coversPush && coveringReceipts(repo, receipt.tree).some(({mode}) => mode === receipt.mode)) return
  write(fileOf(repo, 'receipts', `${receipt.tree}.${receipt.mode}`), receipt)
}

export function revokeReceipts(repo: Repo, tree: string): void {
  for (const {mode} of receiptsFor(repo, tree)) remove(fileOf(repo, 'receipts', `${tree}.${mode}`))
}

/** Whether a run has found that the tree declares no command. That is no pass, but such a tree may be pushed. */
export function hasNothingToVerify(repo: Repo, tree: string): boolean {
  const record = read<{toolchain: Toolchain}>(fileOf(repo, 'empty', tree))
  return record !== undefined && isStillInstalled(record.toolchain)
}

export function saveNothingToVerify(repo: Repo, tree: string, toolchain: Toolchain): void {
  write(fileOf(repo, 'empty', tree), {toolchain})
}

/** How the command with this key passed, if it has. */
export function passOf(repo: Repo, key: string): Mode | undefined {
  return read<{mode: Mode}>(fileOf(repo, 'passes', key))?.mode
}

export function savePass(repo: Repo, key: string, mode: Mode): void {
  if (passOf(repo, key) !== 'clean') write(fileOf(repo, 'passes', key), {mode})
}

export function revokePass(repo: Repo, key: string): void {
  remove(fileOf(repo, 'passes', key))
}

/** The tree that some uncommitted work was found to make. */
export function knownTree(repo: Repo, key: string): string | undefined {
  return read<{tree: string}>(fileOf(repo, 'trees', key))?.tree
}

export function saveKnownTree(repo: Repo, key: string, tree: string): void {
  write(fileOf(repo, 'trees', key), {tree})
}

/** A folder for one run's logs. */
export function newLogDir(repo: Repo): string {
  return join(
    gateDir(repo),
    'logs',
    `${new Date().toISOString().replace(/[-:]|\..*/g, '')}-${randomUUID().slice(0, 4)}`,
  )
}

export function forgetOldRecords(repo: Repo): void {
  for (const [kind, days] of Object.entries(KEPT_DAYS)) {
    for (const path of namesIn(join(gateDir(repo), kind)).map((name) => join(gateDir(repo), kind, name))) {
      if ((daysUnchanged(path) ?? 0) > days) remove(path)
    }
  }
}

function fileOf(repo: Repo, kind: keyof typeof KEPT_DAYS, name: string): string {
  return join(gateDir(repo), kind, `${name}.json`)
}

function write(path: string, record: object): void {
  writeAtomically(path, `${JSON.stringify({version: VERSION, at: new Date().toISOString(), ...record}, null, 2)}\n`)
}

/** A record that is damaged, or of another version, is no record: the stages simply run again. */
function read<T>(path: string): T | undefined {
  try {
    const record = JSON.parse(readText(path) ?? 'null')
    return record?.version === VERSION ? record : undefined
  } catch {
    return undefined
  }
}
