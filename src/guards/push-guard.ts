// Refuses to publish a tree that has no pass. It runs no stage: an agent's shell call would time out waiting for one.

import {isGateInstalled} from '../engine/gate/install/marker.ts'
import {
  type AskGit,
  isExempt,
  isPublishedTag,
  type Push,
  pushFromCommandLine,
  type Update,
  WORK_IN_PROGRESS,
} from '../engine/gate/push/updates.ts'
import {coveringReceipts, hasNothingToVerify, receiptsFor} from '../engine/gate/receipts.ts'
import {findRepo, type Repo} from '../engine/git/repo.ts'
import {UNKNOWN} from '../engine/globs.ts'
import {rootProject} from '../engine/project/project.ts'
import {wayOut} from '../engine/project/switches.ts'
import {isFolder} from '../engine/store/links.ts'
import {hintQuote} from '../engine/words.ts'
import {answerOfGit} from './ask-git.ts'
import type {Budget} from './budget.ts'
import type {Objection} from './case.ts'
import type {Publication} from './publications.ts'
import {carriesSection} from './section-guard.ts'
import {readArguments} from './shell/options.ts'

const GH_VALUED =
  'a assignee B base b body F body-file H head l label m milestone p project r reviewer T template t title R repo'
const GH_MERGE_VALUED = 'A author-email b body F body-file t subject match-head-commit R repo'

export async function guardPublication(publication: Publication, budget: Budget): Promise<Objection | undefined> {
  const {name, folder, earlierVerbs} = publication
  const repo = isFolder(folder) ? findRepo(folder) : undefined
  // A submodule is watched with the project around it, but has a gate of its own or none.
  if (repo === undefined || !isGateInstalled(rootProject(repo))) return undefined
  const ask: AskGit = async (args) => {
    budget.keepTime()
    return answerOfGit(folder, args)?.trimEnd() ?? ''
  }
  const {remote, updates} = await pushOf(publication, ask)
  const deny = (why: string): Objection => ({kind: 'deny', reason: `gate: "${name}" ${why} ${wayOut('gate')}`})

  for (const update of updates) {
    const changesBranch =
      update.source === 'HEAD' && earlierVerbs.some((verb) => verb === 'switch' || verb === 'checkout')
    if (!changesBranch && isExempt(update.target)) continue
    const tree = await ask(['rev-parse', '--quiet', '--verify', '--end-of-options', `${update.source}^{commit}^{tree}`])
    if (earlierVerbs.length === 0 && hasNothingToVerify(repo, tree)) continue
    const isCovered = tree !== '' && coveringReceipts(repo, tree).length > 0
    if (isCovered && earlierVerbs.length === 0) {
      if (
        name !== 'gh pr create' ||
        carriesSection(publication, readArguments(publication.args, {valued: GH_VALUED}), repo, tree)
      )
        continue
      return deny(
        `is refused: its body lacks the VERIFICATION section of this tree. Put the output of "werk gate report --commit ${hintQuote(update.source)}" into the body, unchanged.`,
      )
    }
    const exempt = await exemptAt(tree || 'HEAD', ask)
    if (!changesBranch && isExempt(update.target, exempt)) continue
    if (earlierVerbs.length > 0)
      return deny(
        `follows "git ${earlierVerbs[0]}" in one call, so what it sends cannot be checked. Run it in a call of its own, after "werk gate verify".`,
      )
    if (tree === '')
      return deny(
        `names ${update.source.replaceAll(UNKNOWN, '…')}, which is no commit here. Name a branch or a commit.`,
      )
    if (await isPublishedTag(update, remote, exempt, ask)) continue
    const unfinished = name === 'git push' ? ` Unfinished work can go to a branch under ${WORK_IN_PROGRESS}.` : ''
    return deny(
      `is refused: ${update.source} has no pass. Run "${await commandFor(repo, update, tree, ask)}", then try again.${unfinished}`,
    )
  }
  return undefined
}

async function pushOf({name, args}: Publication, ask: AskGit): Promise<Push> {
  if (name === 'git push') {
    // What the shell has yet to work out is nearly always this branch. If not, the pre-push hook catches it.
    const hasBackstop = !args.includes('--no-verify')
    return pushFromCommandLine(
      args.map((arg) => (arg === UNKNOWN && hasBackstop ? 'HEAD' : arg)),
      ask,
    )
  }
  const {option, operands} = readArguments(args, {valued: name === 'gh pr merge' ? GH_MERGE_VALUED : GH_VALUED})
  const named = option('match-head-commit') ?? (option('H', 'head') ?? operands[0])?.replace(/^[\w-]+:(?!\/)/, '')
  // Only GitHub can say which commit a number or an address stands for. It is taken to be this branch's.
  const isBranch = named !== undefined && !/^#?\d{1,6}$|^https?:/.test(named) && !named.includes(UNKNOWN)
  const isLocal = isBranch && (await ask(['rev-parse', '--quiet', '--verify', '--end-of-options', named])) !== ''
  const source = isBranch ? (isLocal ? named : `origin/${named}`) : 'HEAD'
  return {remote: 'origin', updates: option('disable-auto') === undefined ? [{source, target: 'a pull request'}] : []}
}

async function exemptAt(tree: string, ask: AskGit): Promise<readonly string[]> {
  const text = await ask(['cat-file', 'blob', `${tree}:werk.yaml`])
  if (!/exempt/i.test(text)) return []
  return (await import('../engine/config/settings.ts')).parseSettings(text).gate.exempt
}

/** Plain `verify` is quickest, but it judges the working tree, and may not cover a push even so. */
async function commandFor(repo: Repo, {source}: Update, tree: string, ask: AskGit): Promise<string> {
  const isCheckedOut =
    (await ask(['rev-parse', 'HEAD^{tree}'])) === tree &&
    (await ask(['--no-optional-locks', 'status', '--porcelain', '--untracked-files=normal'])) === ''
  return isCheckedOut && receiptsFor(repo, tree).every(({coversPush}) => coversPush)
    ? 'werk gate verify'
    : `werk gate verify --commit ${hintQuote(source)}`
}
