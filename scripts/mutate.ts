// Mutates werk's own decisions, each against the tables that state its rules. Names choose among them.
import {spawnSync} from 'node:child_process'

const inFolder = (folder: string, names: string): string[] => names.split(' ').map((name) => `src/${folder}/${name}.ts`)

const DECISIONS: Readonly<Record<string, readonly [tests: string, sources: string[]]>> = {
  contest: ['engine/contest/reasons', inFolder('engine/contest', 'standing pick conclusion')],
  plan: ['engine/plan/next', inFolder('engine/plan/view', 'next')],
  roadmap: ['engine/roadmap/next', inFolder('engine/roadmap/next', 'standing next')],
  line: ['engine/ledger/stops', inFolder('engine/ledger', 'wire-status line')],
  takt: ['engine/takt/refusals', inFolder('engine/takt', 'decide')],
  'self-guard': ['guards/decisions/self', inFolder('guards', 'self-guard')],
  'andon-guard': ['guards/decisions/andon', inFolder('guards', 'andon-guard')],
  'push-guard': ['guards/decisions/push', inFolder('guards', 'push-guard')],
  'run-guard': ['guards/decisions/run', inFolder('guards/run', 'scope builder open-run dispatch delegation')],
}

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(DECISIONS)) {
  const [tests, sources] = DECISIONS[name] ?? []
  if (sources === undefined) throw new Error(`"${name}" is none of ${Object.keys(DECISIONS).join(', ')}`)
  const command = `npx bun --bun vitest run test/${tests}.test.ts`
  const {status} = spawnSync('dist/werk', ['gate', 'mutate', '--test', command, ...sources], {stdio: 'inherit'})
  process.exitCode ||= status ?? 1
}
