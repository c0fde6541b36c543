// Times a whole run with instant agents and checks, beside merely adding and removing a worktree for each candidate.
import {join} from 'node:path'
import {remove} from '../src/engine/store/files.ts'
import {table} from '../src/ui/text.ts'
import {compileArgv, INSTANT_AGENTS} from './plan.ts'
import {median, ms, type Place, repoOf, scratchDir, time, WERK} from './support.ts'

const WORKTREES =
  'for c in 1 2 3 4; do git worktree add -q --detach ../w$c; done; for c in 1 2 3 4; do git worktree remove ../w$c; done'

// With FILES=200000 it takes many minutes, so that size is not run unasked.
const FILES = Number(process.env.FILES ?? 20_000)
const ROUNDS = 3

export function benchSlots(): string[] {
  using scratch = scratchDir()
  const place = repoOf(scratch.dir, FILES, INSTANT_AGENTS)
  const samples = Array.from({length: ROUNDS}, () => {
    remove(join(scratch.dir, 'home/.cache'))
    const worktrees = time(['sh', '-ec', WORKTREES], place)
    const cold = timeRun(4, place)
    return {worktrees, cold, warm: timeWarmRun(4, place)}
  })
  const of = (key: 'worktrees' | 'cold' | 'warm'): number => median(samples.map((sample) => sample[key]))
  const faster = (key: 'cold' | 'warm'): string => `${ms(of(key))} (${(of('worktrees') / of(key)).toFixed(1)}x faster)`
  const many = timeWarmRun(16, place)
  return [
    `werk plan run on ${FILES} files: medians of ${ROUNDS} interleaved rounds`,
    ...table([
      ['', 'time', 'target'],
      ['4 worktrees', ms(of('worktrees')), ''],
      ['4 candidates, cold', faster('cold'), 'no slower'],
      ['4 candidates, warm', faster('warm'), '3x to 5x faster'],
      ['16 candidates, warm, once', `${ms(many)} (${(many / of('warm')).toFixed(1)}x as long)`, 'at most 4x as long'],
    ]),
  ]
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
