import {join} from 'node:path'
import {forEachChild, parse, type SyntaxNode} from 'unbash'
import {planStages, type Stage} from '../checks/stages.ts'
import {loadSettings, type Settings} from '../config/settings.ts'
import {type Detection, detect} from '../toolchains/detect.ts'
import {fingerprint, type Toolchain} from '../toolchains/fingerprint.ts'
import type {Listing} from '../toolchains/folder.ts'

/** The gate of one tree: all that is known about it before anything runs. */
export interface Gate {
  readonly settings: Settings
  readonly detection: Detection
  readonly stages: readonly Stage[]
}

export function gateOf(listing: Listing, settings: Settings = loadSettings(listing)): Gate {
  const detection = detect(listing)
  return {settings, detection, stages: planStages(detection, settings.gate)}
}

/** What the gate's commands need, as it is installed for the user's checkout. `ignored` are further files they read. */
export function toolchainOf({detection, stages}: Gate, checkout: string, ignored: readonly string[]): Toolchain {
  const {projects, members} = detection
  const installed = projects.flatMap(({stack, folder}) => {
    const folders = [folder.path, ...(stack.members ? members.map((member) => member.folder) : [])]
    return folders.flatMap((home) =>
      (stack.installed ?? []).map((path) => (path.startsWith('~') ? path : join(home, path))),
    )
  })
  const written = stages.flatMap(({jobs}) => jobs.filter(({stack}) => stack === undefined))
  const {programs = [], scripts = []} = Object.groupBy(
    written.flatMap(({command}) => programsIn(command)),
    (word) => (word.includes('/') ? 'scripts' : 'programs'),
  )
  return fingerprint(checkout, {
    programs: [...projects.flatMap(({stack}) => stack.programs), ...programs],
    variables: projects.flatMap(({stack}) => stack.variables ?? []),
    paths: [...installed, ...ignored, ...scripts.filter((path) => /^[/~]/.test(path))],
  })
}

/** The first word of each simple command. Git is left out, because it puts itself first on the PATH of its hooks. */
function programsIn(command: string): string[] {
  const programs: string[] = []
  const visit = (node: SyntaxNode): void => {
    if (node.type === 'Command' && node.name !== undefined) programs.push(node.name.value)
    forEachChild(node, visit)
  }
  visit(parse(command))
  return programs.filter((name) => name !== 'git')
}
