import {join} from 'node:path'
import * as z from 'zod'
import {WerkError} from '../errors.ts'
import type {Repo} from '../git/repo.ts'
import {namesIn} from '../store/files.ts'
import {readTyped} from '../typed/file.ts'
import {typedObject} from '../typed/keys.ts'
import {parseTypedYaml} from '../typed/yaml.ts'
import {gateSchema} from './gate.ts'
import {typedAs} from './json-schema.ts'
import {MOST_CANDIDATES} from './limits.ts'
import {roadmapSchema} from './roadmap.ts'
import {command, listOf, name, word} from './values.ts'

export const SETTINGS_FILE = 'werk.yaml'
export const SETTINGS_NAME = /^werk\.ya?ml$/i

const agent = typedObject({
  use: word('claude', 'codex', 'gemini').optional().describe('The agent CLI that it runs in'),
  model: name.optional().describe('Any model name that its CLI takes'),
  shell: word('confined', 'unconfined').optional().describe('unconfined gives a builder a shell with your rights'),
  silenceSeconds: z.number().positive().optional().describe('How long its model may say nothing'),
  command: command.optional().describe('Any program, as an agent. It gets its brief on stdin'),
})
  .refine(
    (entry) =>
      entry.command === undefined || (entry.use ?? entry.model ?? entry.shell ?? entry.silenceSeconds) === undefined,
    {
      message: 'an agent with a "command" takes no "use", "model", "shell" or "silenceSeconds"',
    },
  )
  .refine((entry) => Object.values(entry).some((value) => value !== undefined), {
    // Or a wrongly indented script would quietly become a paid model.
    message: 'an agent needs a "command", or a "use" of claude, codex or gemini',
  })

export const settingsSchema = typedObject({
  agents: z.record(z.string(), agent).default({}).describe('Agents by name. claude, codex and gemini need no entry'),
  plan: typedObject({
    agents: listOf(name).optional().describe('The builders, dealt to c1, c2, … in turn'),
    referee: name.optional().describe('The agent that judges each passing diff, or none'),
    candidates: z.int().min(1).max(MOST_CANDIDATES).optional().describe('How many ways to build a change'),
    budgetUsd: z.number().positive().optional().describe('Most dollars that a run may spend'),
    minutes: z.int().positive().optional().describe('Most minutes that a run may be awake for'),
  })
    .prefault({})
    .describe('Defaults for werk plan compile'),
  setup: z
    .union([z.literal(false), command], {error: 'expected a command, or false for none'})
    .optional()
    .describe('The command that prepares a slot, or false for none. Detected when absent'),
  env: z
    .record(
      z.string().regex(/^\w+$/),
      typedAs(z.string(), () => z.union([z.string(), z.number(), z.boolean()])),
    )
    .default({})
    .describe('Variables for agents, setup and checks'),
  browser: name.optional().describe('The Chromium that measures pages: a path, or a name on PATH'),
  before: command.optional().describe('Runs before each check'),
  after: command.optional().describe('Runs after each check'),
  checks: typedObject({
    timeoutSeconds: z.number().positive().default(600).describe('For each check'),
    parallel: z.boolean().optional().describe('Whether candidates are measured side by side. Detected when absent'),
    confine: z.boolean().default(true).describe('false runs checks with your rights'),
    writable: listOf(name).default([]).describe('Further paths that a confined check may write to'),
    passEnv: listOf(name).default([]).describe('Model credentials that checks may have, by variable name'),
  }).prefault({}),
  gate: gateSchema.describe('The stages of werk gate verify. Detected when absent'),
  roadmap: roadmapSchema.describe('Defaults for werk roadmap'),
})

export type Settings = z.output<typeof settingsSchema>

/** The repository's werk.yaml, or the defaults if it has none. */
export function loadSettings(repo: Pick<Repo, 'root'>): Settings {
  const file = settingsFileIn(repo) ?? SETTINGS_FILE
  return parseSettings(readTyped(join(repo.root, file)) ?? '', file)
}

export function parseSettings(text: string, file = SETTINGS_FILE): Settings {
  const hint = `Correct ${file}. Every key is described in docs/configuration.md.`
  return parseTypedYaml({name: file, text, code: 'invalid-config', hint}, settingsSchema)
}

/** The name that the settings were saved under: `werk.yml` and `Werk.yaml` are not silently passed over. */
export function settingsFileIn(repo: Pick<Repo, 'root'>): string | undefined {
  const names = namesIn(repo.root).filter((each) => SETTINGS_NAME.test(each))
  if (names.length <= 1) return names[0]
  throw new WerkError(`${repo.root} holds both ${names.join(' and ')}`, {
    code: 'invalid-config',
    hint: `Keep one of them, named ${SETTINGS_FILE}.`,
  })
}
