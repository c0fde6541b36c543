// Times the hook from start to exit, beside the least that a Python hook and that any Bun executable must spend.
import {execFileSync} from 'node:child_process'
import {join} from 'node:path'
import {writeAtomically} from '../src/engine/store/files.ts'
import {DECLARATION} from '../src/engine/takt/declaration.ts'
import {table} from '../src/ui/text.ts'
import {type Argv, BASELINE, fastestPython, median, ms, peakMemory, scratchDir, time, WERK} from './support.ts'

const ROUNDS = 61

interface Scenario {
  readonly name: string
  readonly beats: number
  readonly tool: string
  readonly input: object
  readonly exit?: number
  /** How many times as fast as the baseline it is meant to be. */
  readonly target?: number
}

const EDIT = {tool: 'Edit', input: {file_path: 'src/api/orders.ts', old_string: 'a', new_string: 'b'}}
const BASH = {
  tool: 'Bash',
  input: {command: 'cd src && sed -i s/a/b/ api/orders.ts && npm test 2>&1 | tee /tmp/test.log'},
}
const SCENARIOS: readonly Scenario[] = [
  {name: 'inert, Edit', beats: 0, target: 2, ...EDIT},
  {name: 'inert, Bash', beats: 0, target: 2, ...BASH},
  {name: '10 beats, Edit', beats: 10, target: 1.5, ...EDIT},
  {name: '10 beats, Bash', beats: 10, target: 1.5, ...BASH},
  {name: '10 beats, Edit denied', beats: 10, tool: 'Edit', input: {file_path: 'src/area9/a.ts'}, exit: 2},
  {
    name: '10 beats, 5 MB Write',
    beats: 10,
    tool: 'Write',
    input: {file_path: 'a.txt', content: 'a line of text.\n'.repeat(327_680)},
  },
  {name: '500 beats, Edit', beats: 500, ...EDIT},
  {name: '500 beats, Bash', beats: 500, ...BASH},
]

export function benchHook(): string[] {
  using scratch = scratchDir()
  const python = fastestPython()
  const empty = buildEmptyExecutable(scratch.dir)
  const rows = SCENARIOS.map((scenario, index) =>
    measure(scenario, join(scratch.dir, `project${index}`), python, empty),
  )
  return [
    `werk hook pretooluse: median of ${ROUNDS} interleaved runs; the baseline is ${python}`,
    ...table([['', 'werk', 'Python', 'faster', 'target', 'empty Bun', 'peak memory (target: under 50 MB)'], ...rows]),
  ]
}

function measure(scenario: Scenario, cwd: string, python: string, empty: string): string[] {
  const {name, beats, tool, input, exit = 0, target} = scenario
  writeAtomically(join(cwd, 'src/api/orders.ts'), 'a\n')
  execFileSync('git', ['init', '-q'], {cwd})
  if (beats > 0) writeAtomically(join(cwd, DECLARATION), declarationOf(beats))
  const options = {cwd, env: {HOME: cwd}, input: JSON.stringify({cwd, tool_name: tool, tool_input: input})}
  const hook: Argv = [WERK, 'hook', 'pretooluse']
  const rounds = Array.from({length: ROUNDS}, () => [
    time(hook, options, exit),
    time([python, '-c', BASELINE], options),
    time([empty], options),
  ])
  const [werkMs = 0, pythonMs = 0, emptyMs = 0] = [0, 1, 2].map((column) =>
    median(rounds.map((round) => round[column] ?? 0)),
  )
  const faster = pythonMs / werkMs
  const verdict = target === undefined ? '' : `${target}x, ${faster >= target ? 'met' : 'missed'}`
  return [name, ms(werkMs), ms(pythonMs), `${faster.toFixed(1)}x`, verdict, ms(emptyMs), peakMemory(hook, options)]
}

/** No beat is met, so that none can be passed over early. */
function declarationOf(count: number): string {
  const beats = Array.from({length: count}, (_, index) => ({
    id: `beat-${index}`,
    paths: [`src/area${index}/**/*.ts`, `*.ext${index}`],
    commands: [`deploy${index} *`],
    require: `.takt/step-${index}`,
    reason: 'That step comes first.',
  }))
  return `\`\`\`json\n${JSON.stringify({beats}, null, 2)}\n\`\`\`\n`
}

function buildEmptyExecutable(dir: string): string {
  writeAtomically(join(dir, 'empty.ts'), '')
  execFileSync(process.execPath, ['build', 'empty.ts', '--compile', '--aot', '--outfile=empty'], {cwd: dir})
  return join(dir, 'empty')
}
