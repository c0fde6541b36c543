import {isGateInstalled} from '../engine/gate/install/marker.ts'
import {enforcedLedger, type LedgerPlace} from '../engine/ledger/place.ts'
import {RUNS_FOLDER} from '../engine/plan/record/folder.ts'
import {findIn, type Project, projectsAround} from '../engine/project/project.ts'
import {ROADMAP_FOLDER} from '../engine/project/roadmap-folder.ts'
import {isSwitchedOff, pausedUntil} from '../engine/project/switches.ts'
import {DECLARATION} from '../engine/takt/declaration.ts'
import {folderOf, type Write} from './write.ts'

const RUN_LOCK = `${RUNS_FOLDER}/run_scope.json`

/** A project that has opted in to a guard which is not switched off. */
export interface Site extends Project {
  readonly hasBeats: boolean
  /** The lock of a run that arbeitsplan has opened. */
  readonly lock: string | undefined
  readonly hasRuns: boolean
  readonly hasRoadmap: boolean
  /** It is a checkout, and its gate is installed. */
  readonly hasGate: boolean
  /** The andon ledger that is enforced here. */
  readonly ledger: LedgerPlace | undefined
  /** During a pause, the site has none of the above. Only the pause itself is still guarded. */
  readonly isPaused: boolean
}

/** Finds the sites that a call touches, and remembers them. */
export class Watch {
  /** Whether a site has been seen where an error must deny. Keeping run records is too little to opt in to that. */
  failsClosed = false
  private readonly byFolder = new Map<string, Site[]>()
  private readonly byRoot = new Map<string, Site | undefined>()

  constructor(private readonly env: NodeJS.ProcessEnv) {}

  /** Nearest first. `folder` is free of links. */
  around(folder: string): Site[] {
    const sites = this.byFolder.get(folder) ?? projectsAround(folder).flatMap((project) => this.siteOf(project) ?? [])
    this.byFolder.set(folder, sites)
    return sites
  }

  holding(write: Write): Site[] {
    const folder = write.effect === 'remove-folder' ? write.path : folderOf(write)
    return folder?.startsWith('/') ? this.around(folder) : []
  }

  /** Every site found so far. */
  get sites(): Site[] {
    return [...this.byRoot.values()].filter((site) => site !== undefined)
  }

  private siteOf(project: Project): Site | undefined {
    if (!this.byRoot.has(project.root)) this.byRoot.set(project.root, this.inspect(project))
    return this.byRoot.get(project.root)
  }

  private inspect(project: Project): Site | undefined {
    const hasBeats = !isSwitchedOff('takt', this.env) && findIn(project, DECLARATION) !== undefined
    const hasRuns = !isSwitchedOff('run', this.env) && findIn(project, RUNS_FOLDER) !== undefined
    const hasRoadmap = !isSwitchedOff('run', this.env) && findIn(project, ROADMAP_FOLDER) !== undefined
    const hasGate = !isSwitchedOff('gate', this.env) && isGateInstalled(project)
    const ledger = isSwitchedOff('andon', this.env) ? undefined : enforcedLedger(project)
    if (!hasBeats && !hasRuns && !hasRoadmap && !hasGate && ledger === undefined) return undefined
    const lock = hasRuns ? findIn(project, RUN_LOCK) : undefined
    const before = this.failsClosed
    // Set first, because a damaged record of pauses throws.
    this.failsClosed ||= hasBeats || hasGate || lock !== undefined || ledger !== undefined
    if (pausedUntil(project) === undefined)
      return {...project, hasBeats, lock, hasRuns, hasRoadmap, hasGate, ledger, isPaused: false}
    this.failsClosed = before
    return {
      ...project,
      hasBeats: false,
      lock: undefined,
      hasRuns: false,
      hasRoadmap: false,
      hasGate: false,
      ledger: undefined,
      isPaused: true,
    }
  }
}
