import {mkdirSync, readFileSync} from 'node:fs'
import {join, resolve} from 'node:path'
import {stripVTControlCharacters} from 'node:util'
import {describeReading, type Finding, readEnding} from '../checks/finding.ts'
import {WerkError} from '../errors.ts'
import {childEnv} from '../process/environment.ts'
import {runProcess} from '../process/run-process.ts'
import {remove, writeOnce} from '../store/files.ts'
import {sha256} from '../store/hash.ts'
import {isWithin, statOf} from '../store/links.ts'
import {suggestion} from '../suggest.ts'
import {isObject, tryJson} from '../values.ts'
import {lastLines, someOf} from '../words.ts'
import type {Beat} from './beat.ts'
import {decide, explain} from './decide.ts'
import {type Declaration, declarationsAround, noDeclaration} from './declaration.ts'
import {markerState, stateOf} from './state.ts'

const TAIL_LINES = 20
const AUTHOR = 'werk takt mark'
const MAX_RECEIPT_BYTES = 64 * 1024
// A proof that ends in one of these was never fairly tried.
const UNMEASURED: readonly Finding[] = ['timeout', 'no-tests', 'missing-tool', 'no-service']

export interface MarkRequest {
  readonly folder: string
  readonly id: string
  readonly timeoutMs: number
  readonly signal?: AbortSignal
  readonly onProof?: (command: string) => void
}

interface ProofRun {
  readonly command: string
  readonly finding: Finding
  readonly summary: string
  readonly exit: number
  readonly ms: number
  readonly log: string
  readonly tail: string
}

export interface Marking {
  readonly beat: string
  readonly marker: string
  readonly outcome: 'marked' | 'refused' | 'unmeasured'
  readonly reason?: string
  readonly proofs: readonly ProofRun[]
}

interface Declared {
  readonly beat: Beat
  readonly declaration: Declaration
  /** Absolute. */
  readonly marker: string
}

/** Creates a beat's marker, once every proof that guards that marker has passed. */
export async function markBeat(request: MarkRequest): Promise<Marking> {
  const all = declarationsAround(request.folder).flatMap((declaration) =>
    declaration.beats.map((beat) => ({beat, declaration, marker: resolve(declaration.project.root, beat.marker)})),
  )
  const chosen = choose(all, request)
  const {beat, declaration, marker} = chosen
  const {project} = declaration
  const result = {beat: beat.id, marker}
  const refusal = decide(declaration, [{kind: 'path', tool: 'Bash', name: beat.marker}], (each) =>
    stateOf(each, project),
  )
  if (refusal !== undefined) return {...result, outcome: 'refused', reason: explain(refusal), proofs: []}

  // Beats may share a marker, and one without a proof must not be the way around one that has it.
  const guarding = all.filter((each) => each.beat.proof !== undefined && isWithin(marker, each.marker))
  const proofs: ProofRun[] = []
  for (const [command = '', {declaration}] of new Map(guarding.map((each) => [each.beat.proof, each]))) {
    const proof = await runProof(command, declaration, request)
    proofs.push(proof)
    if (proof.finding === 'passed') continue
    if (UNMEASURED.includes(proof.finding))
      return {...result, outcome: 'unmeasured', reason: `The proof was not measured: ${proof.summary}.`, proofs}
    withdrawReceipt(marker)
    return {...result, outcome: 'refused', reason: `The proof failed: ${proof.summary}.`, proofs}
  }
  createMarker(chosen, proofs)
  return {...result, outcome: 'marked', proofs}
}

function choose(all: readonly Declared[], {id, folder}: MarkRequest): Declared {
  if (all.length === 0) throw noDeclaration(folder)
  const named = all.filter(({beat}) => beat.id === id)
  const chosen = named.find(({beat, declaration}) => stateOf(beat, declaration.project).state === 'blocked') ?? named[0]
  if (chosen !== undefined) return chosen
  const ids = all.map(({beat}) => beat.id)
  const hint = suggestion(id, ids) ?? `The beats are: ${someOf(ids, 20)}`
  throw new WerkError(`There is no beat "${id}"`, {code: 'unknown-beat', hint})
}

async function runProof(
  command: string,
  {project}: Declaration,
  {timeoutMs, signal, onProof}: MarkRequest,
): Promise<ProofRun> {
  onProof?.(command)
  const log = join(project.stateDir, 'proofs', `${sha256(`${project.root}\0${command}`).slice(0, 12)}.log`)
  const {exit, ending, output, ms} = await runProcess({
    argv: ['sh', '-c', command],
    cwd: project.root,
    env: childEnv(),
    log,
    timeoutMs,
    signal,
  })
  signal?.throwIfAborted()
  const reading = readEnding({exit, timedOut: ending === 'timeout', output})
  const tail = lastLines(stripVTControlCharacters(output), TAIL_LINES)
  return {command, finding: reading.finding, summary: describeReading(reading, exit), exit, ms, log, tail}
}

function createMarker({beat, declaration, marker}: Declared, proofs: readonly ProofRun[]): void {
  // A marker that is there may be the step's own output, so it is never replaced.
  if (statOf(marker) === undefined && beat.requireKind === 'dir') mkdirSync(marker, {recursive: true})
  else if (statOf(marker) === undefined) {
    const receipt = {version: 1, writtenBy: AUTHOR, beat: beat.id, at: new Date().toISOString()}
    writeOnce(marker, `${JSON.stringify({...receipt, proofs: proofs.map(({command}) => command)})}\n`)
  }
  if (markerState(beat, declaration.project).state === 'satisfied') return
  throw new WerkError(`${marker} exists, but "requireKind" is "${beat.requireKind}"`, {
    code: 'wrong-marker-kind',
    hint: 'Move it out of the way, then run the same command again.',
  })
}

/** A proof that fails now takes back what it showed earlier. Only a file that werk wrote is removed. */
function withdrawReceipt(marker: string): void {
  const stats = statOf(marker)
  const receipt = stats?.isFile() && stats.size < MAX_RECEIPT_BYTES && tryJson(readFileSync(marker, 'utf8'))
  if (isObject(receipt) && receipt.writtenBy === AUTHOR) remove(marker)
}
