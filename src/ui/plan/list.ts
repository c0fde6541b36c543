import type {Sweep} from '../../engine/plan/sweep.ts'
import type {ListedRun} from '../../engine/plan/view/list.ts'
import {clip, megabytes} from '../../engine/words.ts'
import {oneLine, paint, shortPath, table} from '../text.ts'
import {costOf} from './marks.ts'

export function renderList({runs}: {readonly runs: readonly ListedRun<string>[]}): string {
  if (runs.length === 0) return 'No runs yet. To plan one, run: werk plan compile "the change that you want"'
  const rows = runs.map((run) =>
    'problem' in run
      ? [oneLine(run.runId), run.state, '–', '–', oneLine(run.problem)]
      : [
          run.runId,
          run.state,
          run.landed ?? run.winner ?? '–',
          costOf(run.spent, run.spent),
          clip(oneLine(run.statement), 70),
        ],
  )
  return table([['run', 'state', 'winner', 'cost', 'change'].map((cell) => paint('dim', cell)), ...rows], '').join('\n')
}

export function renderSweep({applied, removed, kept}: Sweep): string {
  const total = megabytes(removed.reduce((sum, {bytes}) => sum + bytes, 0))
  const heading = removed.length === 0 ? 'Nothing to remove' : `${applied ? 'Removed' : 'Would remove'} ${total}`
  return [
    paint('bold', heading),
    ...table(removed.map(({kind, bytes, path}) => [kind, megabytes(bytes), shortPath(path)])),
    ...kept.map(({runId, why}) => oneLine(`Keeping ${runId}: ${why}`)),
    ...(applied || removed.length === 0 ? [] : ['This was a dry run. To remove these, add --apply.']),
  ].join('\n')
}
