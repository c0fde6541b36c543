// Times the hook and the board on small and large ledgers, beside the least that a Python hook must spend.
import {appendFileSync} from 'node:fs'
import {join} from 'node:path'
import {setTimeout as sleep} from 'node:timers/promises'
import {TreeContent} from '../src/engine/andon/record/content.ts'
import {openRepo} from '../src/engine/git/repo.ts'
import {formatDoc} from '../src/engine/ledger/frontmatter.ts'
import {DEFAULT_LEDGER} from '../src/engine/ledger/settings.ts'
import {wiresOf} from '../src/engine/ledger/stream.ts'
import {timestamp} from '../src/engine/ledger/terms.ts'
import {writeAtomically} from '../src/engine/store/files.ts'
import {table} from '../src/ui/text.ts'
import {type Argv, BASELINE, fastestPython, median, ms, type Place, repoOf, scratchDir, time, WERK} from './support.ts'

const ROUNDS = 41
const SOURCE_FILES = 1000
// The hook keeps no ruling on files that changed a moment ago.
const SETTLING_MS = 3000
const STAGES = [0, 1, 2, 3, 4].map((at) => ({title: `stage${at}`, paths: [`lib/p0/m${at}`]}))
const PROSE = 'What was measured, on which tree, and what the command printed.\n'.repeat(8)
const HOOK: Argv = [WERK, 'hook', 'pretooluse']
const EDIT = {tool_name: 'Edit', tool_input: {file_path: 'lib/p0/m0/f0.ts'}}
const BASH = {tool_name: 'Bash', tool_input: {command: 'sed -i s/a/b/ lib/p0/m0/f0.ts && npm test'}}

export async function benchAndon(): Promise<string[]> {
  using scratch = scratchDir()
  const python = fastestPython()
  const [small, large] = [await ledgerOf(join(scratch.dir, 'a'), 20), await ledgerOf(join(scratch.dir, 'b'), 2000)]
  await sleep(SETTLING_MS)

  const hook = (name: string, place: Place, call: object, target?: number, before = (): void => {}): string[] => {
    const options = {...place, input: JSON.stringify({cwd: place.cwd, ...call})}
    const rounds = Array.from({length: ROUNDS}, () => {
      before()
      return {werk: time(HOOK, options), python: time([python, '-c', BASELINE], options)}
    })
    const [werkMs, pythonMs] = [median(rounds.map(({werk}) => werk)), median(rounds.map((each) => each.python))]
    const faster = pythonMs / werkMs
    const verdict = target === undefined ? '' : `${target}x, ${faster >= target ? 'met' : 'missed'}`
    return [name, ms(werkMs), ms(pythonMs), `${faster.toFixed(1)}x`, verdict]
  }
  const status = (name: string, place: Place, targetMs?: number): string[] => {
    const took = median(Array.from({length: ROUNDS}, () => time([WERK, 'andon', 'status'], place)))
    return [
      name,
      ms(took),
      '',
      '',
      targetMs === undefined ? '' : `${ms(targetMs)}, ${took <= targetMs ? 'met' : 'missed'}`,
    ]
  }
  const touch = (): void => appendFileSync(join(large.cwd, DEFAULT_LEDGER, 'evidence/e0.md'), '\n')

  const rows = [
    hook('hook, 20 docs, Edit', small, EDIT, 1.5),
    hook('hook, 20 docs, Bash', small, BASH),
    hook('hook, 2,000 docs, Edit', large, EDIT, 1),
    hook('hook, 2,000 docs, Bash', large, BASH),
    hook('hook, 2,000 docs, one just changed', large, EDIT, undefined, touch),
    status('status, 20 docs', small),
    status('status, 2,000 docs', large, 150),
  ]
  return [
    `andon: median of ${ROUNDS} interleaved runs; the baseline is ${python}`,
    `Nothing stops the line, and status compares each wire's evidence with a checkout of ${SOURCE_FILES} files.`,
    ...table([['', 'werk', 'Python', 'faster', 'target'], ...rows]),
  ]
}

export async function ledgerOf(dir: string, docs: number): Promise<Place> {
  const place = repoOf(dir, SOURCE_FILES, {})
  await writeLedger(place, STAGES, docs)
  return place
}

/** The stages, and for the rest pairs of a closed gap and the green evidence that closed it, each with its pass. */
export async function writeLedger(place: Place, stages: typeof STAGES, docs: number): Promise<void> {
  const content = await TreeContent.ofCheckout(openRepo(place.cwd), {ledgerDir: DEFAULT_LEDGER})
  const write = (name: string, text: string): void => writeAtomically(join(place.cwd, DEFAULT_LEDGER, name), text)
  for (const [order, stage] of stages.entries())
    write(`stages/${stage.title}.md`, formatDoc({type: 'stage', ...stage, order, confidence: 'heuristic'}, PROSE))

  const wires = wiresOf(stages).map(({id, from, to}) => ({
    wire: id,
    stage: from.title,
    content: content.fingerprint(from, to),
  }))
  const log = ['# andon OKF log\n']
  for (let at = 0; at < docs - stages.length; at++) {
    const {wire, stage, content} = wires[(at >> 1) % wires.length] ?? {}
    const shared = {title: `Number ${at}`, timestamp: timestamp(at * 1000)}
    const evidence = {type: 'evidence', ...shared, wire, strategy: 'f', verdict: 'green', content, tags: ['strategy:f']}
    const gap = {type: 'gap', ...shared, stage, kind: 'bug', status: 'closed', resolved_by: `[[evidence/e${at - 1}]]`}
    if (at % 2 === 0) write(`evidence/e${at}.md`, formatDoc(evidence, PROSE))
    else write(`gaps/g${at}.md`, formatDoc({...gap, blast_radius: 'local+reversible', tags: ['kind:bug']}, PROSE))
    if (at % 2 === 1)
      log.push(`### Pass ${(at + 1) / 2} (cycle 1)\n- stage: ${stage}\n- wire: ${wire}\n- verdict: green\n`)
  }
  write('log.md', log.join('\n'))
}
