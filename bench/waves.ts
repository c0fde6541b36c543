// Times the validation of large designs, and a wave of eight rows against its slowest row.
import {writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {designFrom, type Table, tableSchema} from '../src/engine/waves/draft/table.ts'
import {table} from '../src/ui/text.ts'
import {median, ms, type Place, repoOf, scratchDir, time, WERK} from './support.ts'

const ROUNDS = 11
const SLOWEST_ROW_SECONDS = 20

// A row named r-N takes N seconds.
const SETTINGS = `plan: {agents: [sleeper]}
agents:
  sleeper:
    command: sleep \${WERK_NODE##*-} && mkdir $WERK_NODE && echo done > $WERK_NODE/out
`

type Row = Table['waves'][number]['rows'][number]

export function benchWaves(): string[] {
  using scratch = scratchDir()
  const place = repoOf(scratch.dir, 1000, {'werk.yaml': SETTINGS})
  time(['git', 'branch', '-M', 'main'], place)
  const rowsOf = (amount: number, name: string): Row[] =>
    Array.from({length: amount}, (_, at) => rowOf(`${name}r${at}-0`))
  // With the preflight, the gates and the smoke node, each has 500 nodes.
  const shapes = {
    'one wave of 497 rows': [rowsOf(497, 'a')],
    '83 waves of 5 rows': Array.from({length: 83}, (_, at) => rowsOf(5, `w${at}`)),
  }
  const compiles = Object.entries(shapes).map(([shape, waves], at) => {
    const file = writeDesign(scratch.dir, `large${at}`, waves)
    const times = Array.from({length: ROUNDS}, () => time([WERK, 'plan', 'compile', '--spec', file], place))
    return [`500 nodes, ${shape}`, ms(median(times))]
  })

  const wave = (name: string, seconds: readonly number[]): number =>
    timeRun(place, writeDesign(scratch.dir, name, [seconds.map((each, at) => rowOf(`${name}${at}-${each}`))]))
  const seconds = Array.from({length: 8}, (_, at) => (SLOWEST_ROW_SECONDS * (at + 1)) / 8)
  const [cold, warm, alone] = [wave('cold', seconds), wave('warm', seconds), wave('alone', [SLOWEST_ROW_SECONDS])]
  return [
    `werk plan compile --spec, the whole command: median of ${ROUNDS} runs (target: 200 ms)`,
    ...table(compiles),
    `werk plan run on 1000 files: the slowest builder takes ${SLOWEST_ROW_SECONDS} s, and all eight ${seconds.reduce((sum, each) => sum + each)} s`,
    ...table([
      ['the slowest row alone', ms(alone)],
      ['eight rows, new slots', ms(cold), `${(cold / alone).toFixed(2)}x`],
      ['eight rows, warm slots', ms(warm), `${(warm / alone).toFixed(2)}x`],
    ]),
  ]
}

export function rowOf(id: string): Row {
  const acceptance = [{runtime: 'shell', command: `sh -c 'test -s ${id}/out'`}]
  return {id, goal: `Write ${id}`, writeScope: [`${id}/**`, `docs/${id}.md`], acceptance}
}

export function writeDesign(dir: string, name: string, waves: readonly Row[][]): string {
  const gates = [{id: 'test', runtime: 'shell', command: 'sh -c true'}]
  const drafted = tableSchema.parse({name, gates, waves: waves.map((rows) => ({rows})), review: false})
  const file = join(dir, `${name}.json`)
  const frame = {runId: name, statement: 'A large change', problemRef: 'problem.md', target: 'main'}
  writeFileSync(file, JSON.stringify(designFrom(drafted, frame), null, 2))
  return file
}

function timeRun(place: Place, file: string): number {
  time([WERK, 'plan', 'compile', '--spec', file], place)
  time([WERK, 'plan', 'approve'], place)
  return time([WERK, 'plan', 'run'], place)
}
