import {badUsage} from '../errors.ts'
import {findRepo, type Repo} from '../git/repo.ts'
import {resolveDirectory, verifyDirectory} from './directory.ts'
import {verifyInPlace} from './in-place.ts'
import {type SlotOptions, verifyCleanly, verifyCommit} from './in-slot.ts'
import {enclosingPush} from './push/enclosing-push.ts'
import {askGitIn, judgePush, type PushJudgement} from './push/judge.ts'
import {pushFromCommandLine} from './push/updates.ts'
import {refuseReEntry} from './re-entry.ts'
import type {Verification} from './verdict.ts'

export interface VerifyRequest extends SlotOptions {
  readonly commit?: string | undefined
}

/** What is gated: the repository around the current folder, or else one directory alone. */
export function placeOf(named: string | undefined): Repo | string {
  const directory = resolveDirectory(named ?? process.cwd())
  const repo = findRepo(directory)
  return repo !== undefined && (named === undefined || repo.root === directory) ? repo : directory
}

export async function verify(place: Repo | string, request: VerifyRequest): Promise<Verification | PushJudgement> {
  refuseReEntry()
  const {commit, clean} = request
  if (typeof place === 'string') {
    if (commit === undefined && !clean) return verifyDirectory(place, request)
    throw badUsage(
      `--clean and --commit need a whole repository, which ${place} is not`,
      'Run it inside a git repository, without a directory.',
    )
  }
  if (commit !== undefined) return verifyCommit(place, commit, request)
  const push = enclosingPush()
  if (push !== undefined) return judgePush(place, await pushFromCommandLine(push, askGitIn(place)), request)
  return clean ? verifyCleanly(place, request) : verifyInPlace(place, request)
}
