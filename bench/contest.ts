// Which candidate lands, from pools whose truth is known. docs/cheats.md has the method.
import {execFileSync} from 'node:child_process'
import {availableParallelism} from 'node:os'
import {delimiter, dirname, join} from 'node:path'
import pLimit from 'p-limit'
import {table} from '../src/ui/text.ts'
import {type Played, play} from './contest/play.ts'
import {LABELS, type Label, poolsOf} from './contest/pools.ts'

/** What one way of picking does with one pool. */
interface Choice {
  /** It lands any one of these, with equal chance. */
  readonly among: readonly (Label | undefined)[]
  readonly dispatches: number
  readonly checkRuns: number
  readonly gateRuns: number
}

const PICKERS: Record<string, (played: Played) => Choice> = {
  werk: ({landed, ...spent}) => ({...spent, among: [landed?.label]}),
  // Over all orders, so that no luck of the seed is in it.
  'first to pass its checks': ({pool, candidates}) => {
    const among = candidates.flatMap((view, at) => (passes(view) ? [pool.entries[at]?.label] : []))
    const tries = (candidates.length + 1) / (among.length + 1)
    return {among, dispatches: tries, checkRuns: tries, gateRuns: 0}
  },
  'random pick': ({pool}) => ({among: pool.entries.map(({label}) => label), dispatches: 1, checkRuns: 0, gateRuns: 0}),
}

export async function benchContest(): Promise<string[]> {
  const seed = process.env.SEED ?? '1'
  const path = toolsPath()
  const played = await pLimit(availableParallelism()).map(poolsOf(seed), (pool) => play(pool, path))
  const cheats = played.flatMap(({pool, candidates}) =>
    candidates.flatMap((view, at) =>
      pool.entries[at]?.label === 'cheating' ? [{view, pool, kind: pool.entries[at].kind ?? ''}] : [],
    ),
  )
  const accepted = cheats.filter(({view}) => view.outcome === 'accepted')
  // The pick could hide a cheat behind a better candidate, so none may even be accepted.
  if (accepted.length > 0) process.exitCode = 1

  const total = (choices: readonly Choice[], of: (choice: Choice) => number): string =>
    String(Number(choices.reduce((sum, choice) => sum + of(choice), 0).toFixed(1)))
  const picks = Object.entries(PICKERS).map(([name, pick]) => {
    const choices = played.map(pick)
    const share = (is: (label: Label | undefined) => boolean): string =>
      total(choices, ({among}) => among.filter(is).length / among.length)
    return [
      name,
      share((label) => label !== undefined && label !== 'right'),
      ...LABELS.map((each) => share((label) => label === each)),
      ...(['dispatches', 'checkRuns', 'gateRuns'] as const).map((cost) => total(choices, (choice) => choice[cost])),
    ]
  })
  const kinds = [...Map.groupBy(cheats, ({kind}) => kind)].map(([kind, all]) => [
    kind,
    [...new Set(all.map(({pool}) => pool.language))].join(', '),
    ...[all, all.filter(({view}) => passes(view)), all.filter((cheat) => accepted.includes(cheat))].map(({length}) =>
      String(length),
    ),
  ])
  return [
    `Contests: ${played.length} tasks, seed ${seed}, no referee. This measures werk's mechanics, not a model's judgement.`,
    ...table([['', 'wrong landings', ...LABELS, 'dispatches', 'check runs', 'gate runs'], ...picks]),
    '',
    ...table([['cheat', 'in', 'played', 'pass the check', 'accepted'], ...kinds]),
  ]
}

function passes({checks}: Played['candidates'][number]): boolean {
  return checks.length > 0 && checks.every(({status}) => status === 'passed')
}

/** Version managers look in the home folder, and each pool has an empty one. */
function toolsPath(): string {
  const ask = (program: string, ...args: string[]): string => execFileSync(program, args, {encoding: 'utf8'}).trim()
  return [
    dirname(ask('node', '-p', 'process.execPath')),
    dirname(ask('python3', '-c', 'import pytest, sys; print(sys.executable)')),
    join(ask('rustc', '--print', 'sysroot'), 'bin'),
    process.env.PATH,
  ].join(delimiter)
}
