// Times every command as text, as JSON and on a terminal, on a project of the usual size and one ten times as large.
import {COMMANDS} from '../src/cli/registry.ts'
import {table} from '../src/ui/text.ts'
import {type Cost, MODES, type Mode} from './commands/measure.ts'
import {projectOf, sizeAt, USUAL} from './commands/project.ts'
import {TOPICS} from './commands/topics.ts'
import {type Timing, Tour} from './commands/tour.ts'
import {ms, scratchDir} from './support.ts'

const TIMES = 10
const READ_TARGET_MS = 100

export async function benchCommands(): Promise<string[]> {
  const tours: ReadonlyMap<string, Timing>[] = []
  for (const scale of [1, TIMES]) for (const mode of MODES) tours.push(await takeTour(scale, mode))
  const steps = [...(tours[0] ?? [])]
  const untimed = Object.keys(COMMANDS).filter((id) => !steps.some(([name]) => name.startsWith(id.replace(':', ' '))))
  if (untimed.length > 0) throw new Error(`The tour leaves out ${untimed.join(', ')}`)

  const rows = steps.map(([name, {onlyReads}]) => {
    const costs = tours.map((tour) => tour.get(name)?.cost)
    const [usual, large] = [costs.slice(0, MODES.length), costs.slice(MODES.length)]
    const slowest = Math.max(...usual.map((cost) => cost?.ms ?? 0))
    const verdict = onlyReads ? (slowest <= READ_TARGET_MS ? 'met' : 'missed') : ''
    return [name, ...cells(usual), ...cells(large), verdict]
  })
  const heads = [...MODES, 'peak']
  return [
    `Every command. The usual size is ${JSON.stringify(USUAL)}. Agents and checks answer at once.`,
    ...table([['', ...heads, ...heads.map((head) => `${head} ${TIMES}x`), `${READ_TARGET_MS} ms`], ...rows]),
  ]
}

function cells(costs: readonly (Cost | undefined)[]): string[] {
  const peak = Math.max(...costs.map((cost) => cost?.megabytes ?? 0))
  return [...costs.map((cost) => (cost ? ms(cost.ms) : '')), `${peak} MB`]
}

async function takeTour(scale: number, mode: Mode): Promise<ReadonlyMap<string, Timing>> {
  using scratch = scratchDir()
  const size = sizeAt(scale)
  const tour = new Tour(projectOf(scratch.dir, size), size, mode)
  for (const topic of TOPICS) {
    await topic(tour)
    tour.sh('git add -A; git commit -qm next --allow-empty')
  }
  return tour.timings
}
