// `npm run bench [NAME…]`. Each benchmark measures werk and its peer in the same run. None is a test.
import {availableParallelism, cpus} from 'node:os'
import {benchAndon} from './andon.ts'
import {benchCommands} from './commands.ts'
import {benchContest} from './contest.ts'
import {benchGate} from './gate.ts'
import {benchHook} from './hook.ts'
import {benchMatrix} from './matrix.ts'
import {benchMutate} from './mutate.ts'
import {benchPlan} from './plan.ts'
import {benchReports} from './reports.ts'
import {benchRoadmap} from './roadmap.ts'
import {benchSlots} from './slots.ts'
import {benchWaves} from './waves.ts'

const BENCHMARKS: Record<string, () => string[] | Promise<string[]>> = {
  andon: benchAndon,
  commands: benchCommands,
  contest: benchContest,
  gate: benchGate,
  hook: benchHook,
  matrix: benchMatrix,
  mutate: benchMutate,
  plan: benchPlan,
  roadmap: benchRoadmap,
  reports: benchReports,
  slots: benchSlots,
  waves: benchWaves,
}

const asked = process.argv.slice(2)
console.log(`${cpus()[0]?.model}, ${availableParallelism()} cores, ${process.platform}`)
for (const name of asked.length > 0 ? asked : Object.keys(BENCHMARKS)) {
  const benchmark = BENCHMARKS[name]
  if (benchmark === undefined) throw new Error(`There is no benchmark "${name}". There are: ${Object.keys(BENCHMARKS)}`)
  console.log(`\n${(await benchmark()).join('\n')}`)
}
