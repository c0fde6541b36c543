// Times each report and weighs its file, at a usual size and at the largest that it has to stay readable at.
import {statSync} from 'node:fs'
import {join} from 'node:path'
import {DECLARATION} from '../src/engine/takt/declaration.ts'
import {table} from '../src/ui/text.ts'
import {ledgerOf} from './andon.ts'
import {compileArgv} from './plan.ts'
import {roadmapOf} from './roadmap.ts'
import {median, ms, type Place, repoOf, scratchDir, time, WERK} from './support.ts'
import {rowOf, writeDesign} from './waves.ts'

const ROUNDS = 11
const MOST_MS = 1000
const MOST_USUAL_KB = 300

/** Each candidate writes 150 lines of its own, in five files. */
const WRITER = `agents:
  instant:
    command: echo $WERK_CANDIDATE > src/value.txt; for f in 1 2 3 4 5; do seq -f "export const $WERK_CANDIDATE%g = computeTheValueOf(input, options)" 30 > src/f$f.ts; done
`

interface Subject {
  readonly topic: string
  readonly unit: string
  readonly sizes: readonly [usual: number, largest: number]
  readonly make: (dir: string, size: number) => Place | Promise<Place>
}

const SUBJECTS: readonly Subject[] = [
  {topic: 'plan', unit: 'candidates', sizes: [4, 16], make: runOf},
  {topic: 'plan', unit: 'rows of a design', sizes: [12, 200], make: designOf},
  {topic: 'takt', unit: 'beats', sizes: [6, 200], make: beatsOf},
  {topic: 'andon', unit: 'docs', sizes: [50, 2000], make: ledgerOf},
  {topic: 'roadmap', unit: 'nodes', sizes: [41, 2001], make: (dir, nodes) => roadmapOf(dir, (nodes - 1) / 40)},
]

export async function benchReports(): Promise<string[]> {
  using scratch = scratchDir()
  const out = join(scratch.dir, 'report.html')
  const rows: string[][] = []
  for (const {topic, unit, sizes, make} of SUBJECTS) {
    for (const size of sizes) {
      const place = await make(join(scratch.dir, `${unit}-${size}`), size)
      const took = median(Array.from({length: ROUNDS}, () => time([WERK, topic, 'report', '--out', out], place)))
      const kilobytes = Math.ceil(statSync(out).size / 1000)
      const isUsual = size === sizes[0]
      const isMet = took <= MOST_MS && (!isUsual || kilobytes < MOST_USUAL_KB)
      const target = `${ms(MOST_MS)}${isUsual ? ` and ${MOST_USUAL_KB} kB` : ''}, ${isMet ? 'met' : 'missed'}`
      rows.push([`${topic} report, ${size} ${unit}`, ms(took), `${kilobytes} kB`, target])
    }
  }
  return [`reports: median of ${ROUNDS} runs`, ...table([['', 'time', 'size', 'target'], ...rows])]
}

function runOf(dir: string, candidates: number): Place {
  const place = repoOf(dir, 20, {'werk.yaml': WRITER, 'src/value.txt': 'nothing\n'})
  time(compileArgv(candidates), place)
  time([WERK, 'plan', 'run'], place)
  return place
}

/** In four waves. */
function designOf(dir: string, rows: number): Place {
  const place = repoOf(dir, 20, {})
  const waves = [1, 2, 3, 4].map((wave) => Array.from({length: rows / 4}, (_, at) => rowOf(`w${wave}r${at}`)))
  time([WERK, 'plan', 'compile', '--spec', writeDesign(dir, 'design', waves)], place)
  return place
}

function beatsOf(dir: string, count: number): Place {
  const beats = Array.from({length: count}, (_, at) => ({
    id: `beat-${at}`,
    paths: [`lib/p0/m${at}/**`],
    require: `.takt/step-${at >> 1}`,
    reason: 'The review comes before the code.',
  }))
  return repoOf(dir, 20, {[DECLARATION]: `\`\`\`json\n${JSON.stringify({beats})}\n\`\`\`\n`, '.takt/step-0': ''})
}
