// Times the hook from start to exit, beside the least that a Python hook and that any Bun executable must spend.
import {execFileSync, spawnSync} from 'node:child_process'
import {existsSync, mkdtempSync, realpathSync} from 'node:fs'
import {tmpdir} from 'node:os'
import {join, resolve} from 'node:path'
import {remove, writeAtomically} from '../src/engine/store/files.ts'
import {DECLARATION} from '../src/engine/takt/declaration.ts'
import {table} from '../src/ui/text.ts'

const WERK = resolve(import.meta.dirname, '../dist/werk')
const ROUNDS = 61
const BASELINE = 'import json,os,sys,fnmatch;json.load(sys.stdin)'

interface Scenario {
  readonly name: string
  readonly beats: number
  readonly tool: string
  readonly input: object
  readonly exit?: number
}

type Argv = readonly [string, ...string[]]

const EDIT = {tool: 'Edit', input: {file_path: 'src/api/orders.ts', old_string: 'a', new_string: 'b'}}
const BASH = {
  tool: 'Bash',
  input: {command: 'cd src && sed -i s/a/b/ api/orders.ts && npm test 2>&1 | tee /tmp/test.log'},
}
const SCENARIOS: readonly Scenario[] = [
  {name: 'inert, Edit', beats: 0, ...EDIT},
  {name: 'inert, Bash', beats: 0, ...BASH},
  {name: '10 beats, Edit', beats: 10, ...EDIT},
  {name: '10 beats, Bash', beats: 10, ...BASH},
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

export async function benchHook(): Promise<string[]> {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'werk-bench-')))
  try {
    const python = fastestPython()
    const empty = buildEmptyExecutable(dir)
    const rows = SCENARIOS.map((scenario, index) => measure(scenario, join(dir, `project${index}`), python, empty))
    return [
      `werk hook pretooluse: median of ${ROUNDS} interleaved runs; the baseline is ${python}`,
      ...table([['', 'werk', 'Python', 'faster', 'empty Bun', 'peak memory'], ...rows]),
    ]
  } finally {
    remove(dir)
  }
}

function measure({name, beats, tool, input, exit = 0}: Scenario, cwd: string, python: string, empty: string): string[] {
  writeAtomically(join(cwd, 'src/api/orders.ts'), 'a\n')
  execFileSync('git', ['init', '-q'], {cwd})
  if (beats > 0) writeAtomically(join(cwd, DECLARATION), declarationOf(beats))
  const options = {cwd, env: {HOME: cwd}, input: JSON.stringify({cwd, tool_name: tool, tool_input: input})}
  const time = ([program, ...args]: Argv, expected = 0): number => {
    const start = performance.now()
    const {status, stderr} = spawnSync(program, args, options)
    if (status !== expected) throw new Error(`${name}: ${program} exited ${status}: ${stderr}`)
    return performance.now() - start
  }

  const hook: Argv = [WERK, 'hook', 'pretooluse']
  const rounds = Array.from({length: ROUNDS}, () => [time(hook, exit), time([python, '-c', BASELINE]), time([empty])])
  const [werkMs = 0, pythonMs = 0, emptyMs = 0] = [0, 1, 2].map((column) =>
    median(rounds.map((round) => round[column] ?? 0)),
  )
  const ms = (value: number): string => `${value.toFixed(1)} ms`
  return [name, ms(werkMs), ms(pythonMs), `${(pythonMs / werkMs).toFixed(1)}x`, ms(emptyMs), peakMemory(hook, options)]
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

/** The system's own, if there is one: a version manager's shim or site packages would flatter werk. */
function fastestPython(): string {
  if (existsSync('/usr/bin/python3')) return '/usr/bin/python3'
  return execFileSync('python3', ['-c', 'import sys;print(sys.executable)'], {encoding: 'utf8'}).trim()
}

function buildEmptyExecutable(dir: string): string {
  writeAtomically(join(dir, 'empty.ts'), '')
  execFileSync(process.execPath, ['build', 'empty.ts', '--compile', '--bytecode', '--outfile=empty'], {cwd: dir})
  return join(dir, 'empty')
}

function peakMemory(argv: Argv, options: object): string {
  const isMac = process.platform === 'darwin'
  const {stderr} = spawnSync('/usr/bin/time', [isMac ? '-l' : '-v', ...argv], options)
  const [, kilobytes, bytes] = /resident set size \(kbytes\): (\d+)|(\d+) +maximum resident/.exec(String(stderr)) ?? []
  if (kilobytes === undefined && bytes === undefined) return 'needs /usr/bin/time'
  return `${Math.round(Number(kilobytes ?? Number(bytes) / 1024) / 1024)} MB`
}

function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0
}
