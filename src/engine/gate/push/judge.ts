import {git} from '../../git/git.ts'
import {temporaryStore} from '../../git/object-store.ts'
import type {Repo} from '../../git/repo.ts'
import {settingsAt, verifyCommit} from '../in-slot.ts'
import {coveringReceipts} from '../receipts.ts'
import type {Verdict, Verification, VerifyOptions} from '../verdict.ts'
import {type AskGit, isExempt, isPublishedTag, type Push, type Update} from './updates.ts'

export interface PushJudgement {
  readonly verdict: Verdict
  /** Up to the first that is refused. */
  readonly refs: readonly JudgedRef[]
}

export type JudgedRef = {readonly ref: string} & ({readonly ungated: string} | {readonly verification: Verification})

export function askGitIn({root}: Repo): AskGit {
  return (args) => git(args, {cwd: root, answers: [1, 128, 129]})
}

/** Judges the commit at the tip of each pushed ref. The working tree has no say. */
export async function judgePush(
  repo: Repo,
  {remote, updates}: Push,
  options: VerifyOptions & {clean: boolean},
): Promise<PushJudgement> {
  const refs: JudgedRef[] = []
  for (const update of updates) {
    const ref = update.target
    const ungated = await whyUngated(repo, update, remote)
    if (ungated !== undefined) {
      refs.push({ref, ungated})
      continue
    }
    const verification = await verifyCommit(repo, update.source, options)
    refs.push({ref, verification})
    if (verification.verdict === 'fail' || verification.verdict === 'unmeasured')
      return {verdict: verification.verdict, refs}
  }
  const hasPass = refs.some((each) => 'verification' in each && each.verification.verdict === 'pass')
  return {verdict: hasPass ? 'pass' : 'nothing-to-verify', refs}
}

async function whyUngated(repo: Repo, update: Update, remote: string): Promise<string | undefined> {
  const {source, target} = update
  const ask = askGitIn(repo)
  if (isExempt(target)) return target.startsWith('refs/notes/') ? 'notes hold no code' : 'work in progress'
  const tree = await ask(['rev-parse', '--quiet', '--verify', '--end-of-options', `${source}^{commit}^{tree}`])
  if (tree === '') return 'not a commit'
  if (coveringReceipts(repo, tree).length > 0) return undefined
  using store = temporaryStore(repo)
  const {settings} = await settingsAt(store, tree)
  if (await isPublishedTag(update, remote, settings.gate.exempt, ask)) return `its commit is on ${remote} already`
  return isExempt(target, settings.gate.exempt) ? 'exempt in werk.yaml' : undefined
}
