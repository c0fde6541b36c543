import type {Landed} from '../../engine/plan/land/land.ts'
import type {Undone} from '../../engine/plan/land/undo.ts'
import type {Opened} from '../../engine/plan/record/amend.ts'
import {count, hintQuote} from '../../engine/words.ts'
import {oneLine, paint, plain} from '../text.ts'

const MOST_PATHS_SHOWN = 20

export function renderLanded({runId, candidate, paths, commit, remeasured, diverged, undo}: Landed): string {
  if (paths.length === 0)
    return paint('bold', `Your checkout has the change of ${candidate} already, so ${runId} is done`)
  const where = commit === null ? 'in your working tree, unstaged' : `as commit ${commit.slice(0, 12)}`
  return [
    paint('bold', `Landed ${candidate} of ${runId} ${where}: ${count(paths.length, 'file')}`),
    ...listed(paths),
    ...(remeasured ? ['It was measured again as it has landed, and passes.'] : []),
    ...(diverged ? ["It diverged from the builder's diff; landed.json says where."] : []),
    `To take it back, run: ${undo}`,
  ].join('\n')
}

export function renderUndone({runId, candidate, paths, commit, redo}: Undone): string {
  return [
    paint('bold', `Took ${candidate} of ${runId} back: ${count(paths.length, 'file')}`),
    ...listed(paths),
    ...(commit === null ? [] : [`Commit ${commit.slice(0, 12)} is off the branch, and in the reflog.`]),
    `To land it again, run: ${redo}`,
  ].join('\n')
}

export function renderOpened({candidate, path, next}: Opened): string {
  return [
    paint('bold', `${candidate} is open, with its change unstaged`),
    `  cd ${hintQuote(path)}`,
    `Amend it there. To have it measured again, run: ${paint('cyan', next)}`,
  ].join('\n')
}

/** A patch for a terminal. In a pipe it is printed as it is, so that it can be applied. */
export function renderPatch(patch: string): string {
  const tones = {'+': 'green', '-': 'red', '@': 'cyan', d: 'bold'} as const
  const lines = plain(patch).trimEnd().split('\n')
  return lines
    .map((line) => {
      const tone = /^(?:[-+]|@@|diff )/.test(line) ? tones[line[0] as keyof typeof tones] : undefined
      return tone === undefined ? line : paint(tone, line)
    })
    .join('\n')
}

function listed(paths: readonly string[]): string[] {
  const rest = paths.length - MOST_PATHS_SHOWN
  return [...paths.slice(0, MOST_PATHS_SHOWN).map(oneLine), ...(rest > 0 ? [`and ${rest} more`] : [])].map(
    (line) => `  ${line}`,
  )
}
