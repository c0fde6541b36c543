import {join} from 'node:path'
import * as z from 'zod'
import {WerkError} from '../errors.ts'
import type {Repo} from '../git/repo.ts'
import {namesIn, readText} from '../store/files.ts'
import {gateSchema} from './gate.ts'
import {MOST_CANDIDATES} from './limits.ts'
import {parseTypedYaml, typedObject} from './typed-file.ts'
import {command, listOf, name, word} from './values.ts'

export const SETTINGS_FILE = 'werk.yaml'
export const SETTINGS_NAME = /^werk\.ya?ml$/i

const agent = typedObject({
  use: word('claude', 'codex', 'gemini').optional(),
  model: name.optional(),
  shell: word('confined', 'unconfined').optional(),
  silenceSeconds: z.number().positive().optional(),
  command: command.optional(),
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

const settingsSchema = typedObject({
  agents: z.record(z.string(), agent).default({}),
  plan: typedObject({
    agents: listOf(name).optional(),
    referee: name.optional(),
    candidates: z.int().min(1).max(MOST_CANDIDATES).optional(),
    budgetUsd: z.number().positive().optional(),
    minutes: z.int().positive().optional(),
  }).prefault({}),
  setup: z.union([z.literal(false), command], {error: 'expected a command, or false for none'}).optional(),
  env: z.record(z.string().regex(/^\w+$/), z.string()).default({}),
  browser: name.optional(),
  before: command.optional(),
  after: command.optional(),
  checks: typedObject({
    timeoutSeconds: z.number().positive().default(600),
    parallel: z.boolean().optional(),
    confine: z.boolean().default(true),
    writable: listOf(name).default([]),
    passEnv: listOf(name).default([]),
  }).prefault({}),
  gate: gateSchema,
})

export type Settings = z.output<typeof settingsSchema>

/** The repository's werk.yaml, or the defaults if it has none. */
export function loadSettings(repo: Pick<Repo, 'root'>): Settings {
  const file = settingsFileIn(repo) ?? SETTINGS_FILE
  return parseSettings(readText(join(repo.root, file), {maxMegabytes: 1}) ?? '', file)
}

export function parseSettings(text: string, file = SETTINGS_FILE): Settings {
  return parseTypedYaml(text, file, settingsSchema, `Correct ${file}. Every key is described in docs/configuration.md.`)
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
