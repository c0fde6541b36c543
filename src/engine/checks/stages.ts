// Decides what the gate runs, from what was detected and what werk.yaml says.
import type {GateSettings, StageSettings} from '../config/gate.ts'
import {WerkError} from '../errors.ts'
import {didYouMean} from '../suggest.ts'
import type {Detection} from '../toolchains/detect.ts'
import {type Proposal, STAGES, type Stack} from '../toolchains/stack.ts'
import {MARKETPLACE_STAGES} from '../toolchains/stacks/marketplace.ts'
import {madeToCheckOnce} from '../toolchains/stacks/node-scripts.ts'

/** One command of one stage. */
export interface Job extends Proposal {
  readonly folder: string
  /** Absent for a command from werk.yaml. */
  readonly stack?: Stack
}

export interface Stage {
  readonly name: string
  readonly jobs: readonly Job[]
  readonly isSwitchedOff: boolean
  readonly isRequired: boolean
  readonly timeoutSeconds: number | undefined
  /** The only files that its result depends on. */
  readonly inputs: readonly string[] | undefined
}

export function planStages({root, commands}: Detection, gate: GateSettings): Stage[] {
  const isMarketplace = commands.some(({stage}) => MARKETPLACE_STAGES.includes(stage))
  const names = [...new Set([...STAGES, ...(isMarketplace ? MARKETPLACE_STAGES : []), ...gate.stages.keys()])]
  const unknown = gate.require.find((name) => !names.includes(name))
  if (unknown !== undefined) throw unknownStage(`gate.require names "${unknown}", which is no stage`, unknown, names)

  return names.map((name) => {
    const given = gate.stages.get(name)
    const {run, timeout, inputs}: StageSettings = given || {}
    const detected = commands.filter(({stage}) => stage === name)
    if (given && run === undefined && ![...STAGES, ...MARKETPLACE_STAGES].includes(name))
      throw unknownStage(`gate.${name} has no "run", and is not a stage that werk detects`, name, STAGES)
    const jobs =
      run?.map((command) => ({...madeToCheckOnce({stage: name, command, why: 'werk.yaml'}, root), folder: '.'})) ??
      detected
    return {
      name,
      jobs: given === false ? [] : jobs,
      isSwitchedOff: given === false,
      isRequired: gate.require.includes(name),
      timeoutSeconds: timeout,
      inputs,
    }
  })
}

function unknownStage(problem: string, name: string, known: readonly string[]): WerkError {
  const guess = didYouMean(name, known)
  const hint = guess === undefined ? `The stages are ${known.join(', ')}.` : `Did you mean "${guess}"?`
  return new WerkError(`werk.yaml: ${problem}`, {code: 'invalid-config', hint})
}
