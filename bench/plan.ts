// Times `plan status`, and measures werk's memory while checks flood it with output.
import {spawnSync} from 'node:child_process'
import {table} from '../src/ui/text.ts'
import {type Argv, median, ms, type Place, peakMemory, repoOf, scratchDir, time, WERK} from './support.ts'

const ROUNDS = 41
const MEGABYTES_PER_CANDIDATE = 125

/** Agents that finish at once, each with a diff of its own. */
export const INSTANT_AGENTS = {
  'werk.yaml': 'agents:\n  instant:\n    command: echo $WERK_CANDIDATE > src/value.txt\n',
  'src/value.txt': 'nothing\n',
}

export function compileArgv(candidates: number, check = 'grep -q ^c src/value.txt'): Argv {
  const flags = ['--scope', 'src', '--agent', 'instant', '--referee', 'none', '--candidates', String(candidates)]
  return [WERK, 'plan', 'compile', 'change the value', '--check', check, ...flags]
}

export function benchPlan(): string[] {
  using scratch = scratchDir()
  const place = repoOf(scratch.dir, 1000, INSTANT_AGENTS)
  const flood = `grep -q ^c src/value.txt && yes 'a line of test output' | head -c ${MEGABYTES_PER_CANDIDATE}000000`
  time(compileArgv(4, flood), place)
  const memory = peakMemory([WERK, 'plan', 'run'], place)
  const {winner} = JSON.parse(String(spawnSync(WERK, ['plan', 'status', '--json'], place).stdout))
  if (winner === null) throw new Error('The run that floods its logs has no winner')

  const rows = ['status', 'status --json', 'list', 'diff'].map((command) => [
    `plan ${command}`,
    timeOften(['plan', ...command.split(' ')], place),
  ])
  return [
    `werk plan: median of ${ROUNDS} runs`,
    ...table([...rows, ['plan compile', timeOften(compileArgv(4).slice(1), place)]]),
    `  Peak memory of a four-candidate run whose checks print ${4 * MEGABYTES_PER_CANDIDATE} MB: ${memory}`,
  ]
}

function timeOften(args: readonly string[], place: Place): string {
  return ms(median(Array.from({length: ROUNDS}, () => time([WERK, ...args], place))))
}
