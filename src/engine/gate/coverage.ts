import {shellQuote, someOf} from '../words.ts'
import type {Verification} from './verdict.ts'

const CLEANLY = 'To verify in a slot, run: werk gate verify --clean'

/** The facts about a pass that decide what it is good for. */
export interface Standing {
  /** Files that changed while the stages ran. */
  readonly written?: readonly string[]
  /** Scripts whose executable bit is on disk and not in the tree. */
  readonly executables?: readonly string[]
  readonly hiddenEdits?: readonly string[]
  readonly dirtySubmodules?: readonly string[]
  /** Ignored source files that were within reach. */
  readonly strays?: readonly string[]
  readonly demandsClean?: boolean
  readonly isHead: boolean
  readonly coversPush: boolean
}

/** What a person has to know about a pass: why it is not remembered, or will not cover a push of HEAD. */
export function noteFor(standing: Standing): Verification['note'] {
  const {written = [], hiddenEdits = [], dirtySubmodules = [], strays = [], demandsClean, isHead, coversPush} = standing
  const unearned = (why: string, hint: string): Verification['note'] => ({
    reason: `This pass is not remembered${coversPush ? '' : ', and will not cover HEAD'}: ${why}.`,
    hint,
  })
  const uncovering = (why: string, hint: string): Verification['note'] => ({
    reason: `This pass will not cover HEAD: ${why}.`,
    hint,
  })

  if (written.length > 0)
    return unearned(`${someOf(written)} changed during the run`, `Commit or ignore what the stages write. ${CLEANLY}`)
  if (hiddenEdits.length > 0)
    return unearned(
      `git hides changes to ${someOf(hiddenEdits)} (assume-unchanged, skip-worktree or a sparse checkout)`,
      CLEANLY,
    )
  if (dirtySubmodules.length > 0)
    return unearned(
      `there are uncommitted changes in the submodule ${someOf(dirtySubmodules)}`,
      `Commit them. ${CLEANLY}`,
    )
  const {executables = []} = standing
  if (executables.length > 0)
    return unearned(
      `git does not have the executable bit of ${someOf(executables)}, since core.fileMode is false`,
      `To give it that, run: git add --chmod=+x -- ${executables.slice(0, 10).map(shellQuote).join(' ')}\n${CLEANLY}`,
    )
  if (coversPush) return undefined
  if (demandsClean) return uncovering('werk.yaml demands a clean run', CLEANLY)
  if (strays.length > 0)
    return uncovering(`it could use ignored source files that a push leaves behind (${someOf(strays)})`, CLEANLY)
  if (isHead) return undefined
  return uncovering(
    'it includes uncommitted work',
    'It will cover a commit of exactly these files. To verify HEAD itself, run: werk gate verify --commit HEAD',
  )
}
