// Keeps an agent from lifting its own guard without a person's word.

import {existsSync} from 'node:fs'
import {basename, dirname, join} from 'node:path'
import {UNKNOWN} from '../engine/globs.ts'
import {CONTRACTS_FOLDER, LOG} from '../engine/ledger/place.ts'
import {ANDON_SETTINGS} from '../engine/ledger/settings.ts'
import {RUNS_FOLDER} from '../engine/plan/record/folder.ts'
import {placesOf} from '../engine/project/project.ts'
import {ROADMAP_FOLDER} from '../engine/project/roadmap-folder.ts'
import {BUILDER_VARIABLE, SWITCHES} from '../engine/project/switches.ts'
import {namesIn} from '../engine/store/files.ts'
import {resolveLinks} from '../engine/store/links.ts'
import {DECLARATION} from '../engine/takt/declaration.ts'
import {AGENTS} from './payload.ts'
import {LEVELS, settingsFile} from './settings-files.ts'
import type {ToolCall} from './tool-call.ts'
import type {Site} from './watch.ts'
import {reaches, type Write} from './write.ts'

/** A werk command that is a person's decision, perhaps only with a flag. */
type Decision = readonly [command: string, flag?: string]

const PAUSE: Decision = ['hook pause']
const DECISIONS: readonly Decision[] = [
  PAUSE,
  ['hook install'],
  ['gate install', '--remove'],
  ['plan approve'],
  ['plan beats', '--write'],
  ['plan compile', '--write-beats'],
  ['plan land', '--vouch'],
  ...['override', 'defer', 'open', 'settle', 'revoke', 'retire', 'answer'].map((verb): Decision => [`andon ${verb}`]),
  ['andon loop', '--yes'],
  ['andon loop', '--vouch'],
  ['roadmap accept'],
  ['roadmap update'],
  ...['--yes', '--apply', '--skip'].map((flag): Decision => ['roadmap recalibrate', flag]),
]

/** A file or folder that decides what the guards do. */
export interface Control {
  readonly place: string
  readonly what: string
}

export function controlsOf(sites: readonly Site[], env: NodeJS.ProcessEnv): Control[] {
  const controls = new Map<string, string>()
  for (const site of sites) {
    controls.set(site.stateDir, "werk's own record")
    if (site.isPaused) continue
    controls.set(process.execPath, 'the guard itself')
    if (site.hasBeats)
      for (const place of placesOf(site, DECLARATION)) controls.set(place, 'the declaration of the beats')
    for (const [place, what] of ledgerControls(site)) controls.set(place, what)
    if (site.hasRoadmap) for (const place of placesOf(site, ROADMAP_FOLDER)) controls.set(place, 'the roadmap')
    for (const place of recordsOf(site)) controls.set(place, "a run's record")
    for (const place of site.roots.flatMap((root) => settingsOf(root, env)))
      controls.set(place, "an agent's hook settings")
  }
  // Settings, or their folders, are often links into a repository of dotfiles.
  for (const [place, what] of [...controls]) controls.set(realPlace(place), what)
  return [...controls].map(([place, what]) => ({place, what}))
}

/** Where a file is, or would be made. A loop of links leads nowhere, and must not deny every call. */
function realPlace(place: string): string {
  return existsSync(place) ? resolveLinks(place).path : join(realPlace(dirname(place)), basename(place))
}

export function controlReached(write: Write, controls: readonly Control[]): Control | undefined {
  return controls.find(({place}) => reaches(write, place))
}

/** What the call does that only a person may decide, as a clause. */
export function decisionIn({commands, variables}: ToolCall, {isPaused = false} = {}): string | undefined {
  const variable = [...Object.values(SWITCHES), BUILDER_VARIABLE].find((name) => variables.includes(name))
  if (variable !== undefined && !isPaused) return `sets ${variable}, which switches a guard off`
  for (const args of commands.map(werkArguments)) {
    if (args === undefined || args.includes('--help') || args.includes('-h')) continue
    const [topic = '', verb = ''] = args.filter((arg) => !arg.startsWith('-')).flatMap((arg) => arg.split(':'))
    const decision = (isPaused ? [PAUSE] : DECISIONS).find(([command, flag]) => {
      const isIt =
        command === `${topic} ${verb}` || topic === UNKNOWN || (verb === UNKNOWN && command.startsWith(`${topic} `))
      return isIt && (flag === undefined || args.some((arg) => arg.split('=')[0] === flag))
    })
    if (decision !== undefined) return `runs "werk ${decision.join(' ')}", which is a person's decision`
  }
  return undefined
}

/** Undefined if the command is not werk. */
export function werkArguments([program = '', ...args]: readonly string[]): string[] | undefined {
  return /(?:^|\/)werk$/.test(program) || program === process.execPath ? args : undefined
}

function settingsOf(root: string, env: NodeJS.ProcessEnv): string[] {
  return AGENTS.flatMap((agent) =>
    LEVELS.flatMap((level) => {
      const file = settingsFile(agent, level, root, env)
      // Codex keeps in its config whether hooks run at all.
      return agent === 'codex' ? [file, join(dirname(file), 'config.toml')] : file
    }),
  )
}

function ledgerControls({ledger}: Site): [place: string, what: string][] {
  if (ledger === undefined) return []
  return [
    [join(ledger.dir, LOG), "andon's log"],
    [join(ledger.dir, 'evidence'), "andon's verdicts"],
    [join(ledger.dir, 'stages'), "which code andon's wires are about"],
    [join(ledger.root, ledger.settings.outputDir, CONTRACTS_FOLDER), "what andon's wires have to prove"],
    [join(ledger.root, ANDON_SETTINGS), "andon's settings"],
  ]
}

/** While a lock is open, all that it rests on. Otherwise each run that has begun: a plan's draft is no record yet. */
function recordsOf(site: Site): string[] {
  if (!site.hasRuns) return []
  if (site.lock !== undefined) return placesOf(site, RUNS_FOLDER)
  return placesOf(site, RUNS_FOLDER)
    .flatMap((runs) => namesIn(runs).map((name) => join(runs, name)))
    .filter((run) => ['state.json', 'run.jsonl'].some((file) => existsSync(join(run, file))))
}
