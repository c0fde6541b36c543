import * as z from 'zod/mini'
import {WerkError} from '../errors.ts'
import {BUILDER_VARIABLE} from '../project/switches.ts'
import {remove, writeAtomically} from '../store/files.ts'
import {readStored} from '../store/stored.ts'

const RulesFile = z.object({
  version: z.literal(1),
  runId: z.string(),
  candidate: z.string(),
  /** The builder's slot. */
  root: z.string(),
  /** The user's working tree. */
  checkout: z.string(),
  scope: z.readonly(z.array(z.string())),
  protect: z.readonly(z.array(z.string())),
  ignoreCase: z.boolean(),
  /** How many skills and subagents the builder may start. Unlimited if absent. */
  dispatches: z.optional(z.int()),
})

export type BuilderRules = z.infer<typeof RulesFile>

/** Writes the rules for one attempt of one builder, outside its slot. Returns the variables to start it with. */
export function writeBuilderRules(file: string, rules: Omit<BuilderRules, 'version'>): {[BUILDER_VARIABLE]: string} {
  remove(ledgerBeside(file))
  writeAtomically(file, `${JSON.stringify({version: 1, ...rules}, null, 2)}\n`)
  return {[BUILDER_VARIABLE]: file}
}

export function readBuilderRules(file: string): BuilderRules {
  const hint = 'werk sets WERK_RUN_GUARD for the builders that it starts. Anywhere else, unset it.'
  const rules = readStored(file, RulesFile, hint)
  if (rules === undefined) throw new WerkError(`${file} does not exist`, {code: 'damaged-record', hint})
  return rules
}

export function ledgerBeside(file: string): string {
  return `${file}.dispatch`
}
