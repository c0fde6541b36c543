// Times a whole run with instant agents and checks, beside merely adding and removing a worktree for each candidate.
import {join} from 'node:path'
import {remove} from '../src/engine/store/files.ts'
import {table} from '../src/ui/text.ts'
import {compileArgv, INSTANT_AGENTS} from './plan.ts'
import {median, ms, type Place, repoOf, scratchDir, time, WERK} from './support.ts'

const WORKTREES =
  'for c in 1 2 3 4; do git worktree add -q --detach ../w$c; done; for c in 1 2 3 4; do git worktree remove ../w$c; done'

type Timings = Record<'worktrees' | 'cold' | 'warm' | 'many', number>

export function benchSlots(): string[] {
  const small = timingsOf(20_000, 5)
  const large = timingsOf(200_000, 1)
  const faster = (time: number, than: number): string => `${ms(time)} (${(than / time).toFixed(1)}x faster)`
  const longer = (time: number, than: number): string => `${(time / than).toFixed(1)}x`
  const row = (name: string, target: string, cell: (timings: Timings) => string): string[] => [
    name,
    cell(small),
    cell(large),
    target,
  ]
  const growth = (key: 'cold' | 'warm'): string => longer(large[key], small[key])
  return [
    'werk plan run: medians of interleaved rounds',
    ...table([
      ['', '20,000 files, 5 rounds', '200,000 files, 1 round', 'target'],
      row('4 worktrees', '', ({worktrees}) => ms(worktrees)),
      row('4 candidates, cold', 'no slower', ({cold, worktrees}) => faster(cold, worktrees)),
      row('4 candidates, warm', '3x to 5x faster', ({warm, worktrees}) => faster(warm, worktrees)),
      row('16 candidates, warm', 'at most 4x as long', ({many, warm}) => `${ms(many)} (${longer(many, warm)} as long)`),
      ['10x the files', '', `${growth('cold')} cold, ${growth('warm')} warm`, 'at most 10x as long'],
    ]),
  ]
}

function timingsOf(files: number, rounds: number): Timings {
  using scratch = scratchDir()
  const place = repoOf(scratch.dir, files, INSTANT_AGENTS)
  const samples = Array.from({length: rounds}, () => {
    remove(join(scratch.dir, 'home/.cache'))
    const worktrees = time(['sh', '-ec', WORKTREES], place)
    const cold = timeRun(4, place)
    return {worktrees, cold, warm: timeWarmRun(4, place), many: timeWarmRun(16, place)}
  })
  const of = (key: keyof Timings): number => median(samples.map((sample) => sample[key]))
  return {worktrees: of('worktrees'), cold: of('cold'), warm: of('warm'), many: of('many')}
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
