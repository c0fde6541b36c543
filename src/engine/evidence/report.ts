import {stripVTControlCharacters} from 'node:util'
import {EXIT, WerkError} from '../errors.ts'
import {type Receipt, receiptsFor} from '../gate/receipts.ts'
import {readWorkingTree, scratchFor} from '../gate/working-tree.ts'
import {commitNamed} from '../git/head.ts'
import type {Repo} from '../git/repo.ts'
import {poolDirOf} from '../slots/cache.ts'
import {readText, writeAtomically} from '../store/files.ts'
import {hintQuote, plain} from '../words.ts'
import {sectionFile} from './folder.ts'
import {type Evidence, evidenceOf} from './records.ts'
import {sectionOf} from './section.ts'

// The lines in which test runners, and werk's mutation, count what passed, failed and was skipped.
const TALLY =
  /\b\d+ (?:passed|passing|failed|failing|skipped|pending|examples?)\b|^[#ℹ] (?:pass|fail|skipped) \d|Tests run: \d|^Ran \d+ tests?|^OK \(skipped|^1\.\.\d|\d mutants?: \d/
const MOST_TALLY_LINES = 6

export interface Report {
  readonly tree: string
  /** False if the tree holds uncommitted work, which a pull request would lack. */
  readonly isCommitted: boolean
  readonly gate: Pick<Receipt, 'mode' | 'at' | 'stages'> | null
  readonly records: readonly Evidence[]
  readonly markdown: string
}

/**
 * Writes down what is on record for the working tree, or for a commit. It measures nothing itself.
 * The hook compares a body with the stored section, so that is stored as it will be shown.
 */
export async function reportOn(repo: Repo, commit: string | undefined): Promise<Report> {
  const {tree, headTree} = await treeAsked(repo, commit)
  const [receipt] = receiptsFor(repo, tree)
  const records = evidenceOf(repo, tree)
  if (
    receipt === undefined &&
    records.every((record) => 'verdict' in record && record.verdict === 'nothing-to-mutate')
  ) {
    throw new WerkError(`Nothing is on record for ${commit ?? 'the working tree'} (tree ${tree.slice(0, 7)})`, {
      code: 'no-records',
      reason: 'A record is about exact files, so any edit since the last run leaves it behind.',
      hint: `To make one, run: werk gate verify${commit === undefined ? '' : ` --commit ${hintQuote(commit)}`}`,
      exit: EXIT.refused,
    })
  }
  const gate = receipt === undefined ? null : {mode: receipt.mode, at: receipt.at, stages: receipt.stages}
  const markdown = plain(sectionOf({tree, root: repo.root, slots: poolDirOf(repo), gate, records, tallyOf}))
  writeAtomically(sectionFile(repo, tree), markdown)
  return {tree, isCommitted: tree === headTree, gate, records, markdown}
}

async function treeAsked(
  repo: Repo,
  commit: string | undefined,
): Promise<{tree: string; headTree: string | undefined}> {
  using scratch = scratchFor(repo)
  if (commit === undefined) return await readWorkingTree(scratch)
  const {tree} = await commitNamed(repo, commit)
  return {tree, headTree: tree}
}

function tallyOf(log: string): string[] {
  const lines = stripVTControlCharacters(readText(log) ?? '').split('\n')
  return lines
    .filter((line) => TALLY.test(line))
    .map((line) => line.trim())
    .slice(-MOST_TALLY_LINES)
}
