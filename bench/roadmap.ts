// Times the reads and a write of a roadmap, beside werk's own start.
import {writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {table} from '../src/ui/text.ts'
import {type Argv, median, ms, type Place, repoOf, scratchDir, time, WERK} from './support.ts'

const ROUNDS = 21
const TARGET_MS = 150
const STEPS_IN_A_PHASE = 39
const PROSE = 'What is to be built, where it goes, and what it has to leave as it is. '.repeat(4)

export function benchRoadmap(): string[] {
  using scratch = scratchDir()
  const [small, large] = [roadmapOf(join(scratch.dir, 'a'), 1), roadmapOf(join(scratch.dir, 'b'), 50)]
  const row = (name: string, argsOf: (round: number) => string[], hasTarget = false): string[] => {
    const argv = (round: number): Argv => [WERK, ...argsOf(round)]
    const rounds = Array.from({length: ROUNDS}, (_, round) => [small, large].map((place) => time(argv(round), place)))
    const [few = 0, many = 0] = [0, 1].map((at) => median(rounds.map((each) => each[at] ?? 0)))
    return [name, ms(few), ms(many), hasTarget ? `${ms(TARGET_MS)}, ${many <= TARGET_MS ? 'met' : 'missed'}` : '']
  }
  const rows = [
    row('werk --version', () => ['--version']),
    row('next', () => ['roadmap', 'next'], true),
    row('board', () => ['roadmap', 'board'], true),
    row('update learn', (round) => ['roadmap', 'update', 'learn', 'p0', `fact ${round}`]),
  ]
  return [
    `roadmap: median of ${ROUNDS} interleaved runs. Each step has two criteria and depends on the one before it.`,
    ...table([['', '41 nodes', '2,001 nodes', 'target'], ...rows]),
  ]
}

export function roadmapOf(dir: string, phases: number): Place {
  const place = repoOf(dir, 20, {})
  writeFileSync(join(dir, 'plan.json'), JSON.stringify(planOf(phases, ['npm test', 'npm run lint'], 'lib/**')))
  time([WERK, 'roadmap', 'accept', '--file', join(dir, 'plan.json')], {...place, stdio: 'ignore'})
  return place
}

export function planOf(phases: number, checks: readonly string[], scope: string): object {
  const criteria = checks.map((check) => ({criterion: `${check} passes`, check}))
  const stepsOf = (phase: number): object[] =>
    Array.from({length: STEPS_IN_A_PHASE}, (_, at) => ({
      ...{id: `s${phase}-${at}`, goal: PROSE, criteria, estimate: 'an hour', scope: [scope]},
      dependsOn: at === 0 ? [] : [`s${phase}-${at - 1}`],
    }))
  return {
    goal: PROSE,
    phases: Array.from({length: phases}, (_, at) => ({
      id: `p${at}`,
      title: `Phase ${at}`,
      exit: PROSE,
      criteria,
      steps: stepsOf(at),
    })),
  }
}
