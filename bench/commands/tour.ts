import {execFileSync} from 'node:child_process'
import {join} from 'node:path'
import {writeAtomically} from '../../src/engine/store/files.ts'
import {median, type Place, WERK} from '../support.ts'
import {type Call, type Cost, type Mode, measure} from './measure.ts'
import type {Size} from './project.ts'

const ROUNDS = 5

export interface Timing {
  readonly onlyReads: boolean
  readonly cost: Cost
}

interface Options extends Omit<Call, 'args'> {
  /** Arguments that the row's name leaves out. */
  readonly more?: readonly string[]
  /** Tells the row from another of the same command. */
  readonly note?: string
  readonly modes?: readonly Mode[]
}

/** A walk through every command on one project, in one mode. */
export class Tour {
  readonly timings = new Map<string, Timing>()

  constructor(
    readonly place: Place,
    readonly size: Size,
    private readonly mode: Mode,
  ) {}

  reads(command: string, options: Options = {}): Promise<void> {
    return this.step(command, options, true)
  }

  does(command: string, options: Options = {}): Promise<void> {
    return this.step(command, options, false)
  }

  /** Runs a script that is not timed, and returns what it printed. */
  sh(script: string): string {
    const args = ['-ec', `werk() { "$0" "$@"; }\n${script}`, WERK]
    return execFileSync('sh', args, {...this.place, stdio: 'pipe', encoding: 'utf8'}).trim()
  }

  write(path: string, content: string | object): void {
    writeAtomically(join(this.place.cwd, path), typeof content === 'string' ? content : JSON.stringify(content))
  }

  /** Sets what the agent does in a role: a script, or its answer. */
  play(role: string, part: string | object): void {
    this.write(`../home/${role}.sh`, typeof part === 'string' ? part : `cat <<'END'\n${JSON.stringify(part)}\nEND`)
  }

  private async step(command: string, {more = [], note, modes, ...call}: Options, onlyReads: boolean): Promise<void> {
    const hasMode = modes?.includes(this.mode) ?? true
    const args = [...command.split(' '), ...more]
    const costs: Cost[] = []
    for (let round = 0; round < (onlyReads && hasMode ? ROUNDS : 1); round++) {
      costs.push(await measure({args, ...call}, hasMode ? this.mode : 'text', this.place))
    }
    const cost = {ms: median(costs.map(({ms}) => ms)), megabytes: Math.max(...costs.map(({megabytes}) => megabytes))}
    if (hasMode) this.timings.set(note ? `${command} (${note})` : command, {onlyReads, cost})
  }
}
