// Times a whole run with instant agents and checks, beside merely adding and removing a worktree for each candidate.
import {join} from 'node:path'
import {remove} from '../src/engine/store/files.ts'
import {table} from '../src/ui/text.ts'
import {compileArgv, INSTANT_AGENTS} from './plan.ts'
import {median, ms, type Place, repoOf, scratchDir, time, WERK} from './support.ts'

const WORKTREES =
  'for c in 1 2 3 4; do git worktree add -q --detach ../w$c; done; for c in 1 2 3 4; do git worktree remove ../w$c; done'
const SIZES = [
  {files: 20_000, rounds: 5},
  {files: 200_000, rounds: 1},
]

export function benchSlots(): string[] {
  const rows = SIZES.flatMap(({files, rounds}) => {
    using scratch = scratchDir()
    const place = repoOf(scratch.dir, files, INSTANT_AGENTS)
    const samples = Array.from({length: rounds}, () => {
      remove(join(scratch.dir, 'home/.cache'))
      const worktrees = time(['sh', '-ec', WORKTREES], place)
      const cold = timeRun(4, place)
      return {worktrees, cold, warm: timeWarmRun(4, place), many: timeWarmRun(16, place)}
    })
    const of = (key: keyof (typeof samples)[number]): number => median(samples.map((sample) => sample[key]))
    const faster = (key: 'cold' | 'warm'): string => `${ms(of(key))} (${(of('worktrees') / of(key)).toFixed(1)}x)`
    return [
      [files.toLocaleString('en'), String(rounds), ms(of('worktrees')), faster('cold'), faster('warm'), ms(of('many'))],
    ]
  })
  const header = ['files', 'rounds', '4 worktrees', '4 candidates, cold', '4 candidates, warm', '16 candidates, warm']
  return ['werk plan run: medians of interleaved rounds', ...table([header, ...rows])]
}

function timeRun(candidates: number, place: Place): number {
  time(compileArgv(candidates), place)
  return time([WERK, 'plan', 'run'], place)
}

/** Git rereads the files that were written in the same second as its index, so a slot is warm from its second use. */
function timeWarmRun(candidates: number, place: Place): number {
  timeRun(candidates, place)
  return timeRun(candidates, place)
}
