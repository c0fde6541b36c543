import type {Folder} from './folder.ts'

/** The stages that every project has, in the order they run. */
export const STAGES = ['typecheck', 'lint', 'unit', 'e2e'] as const

/** A command that a project's files call for. */
export interface Proposal {
  readonly stage: string
  readonly command: string
  /** The file or setting that says so. */
  readonly why: string
  /** Where it runs, if not in the folder that was looked at. */
  readonly folder?: string
  /** What a task runner would run for it. Commands that this already covers are dropped. */
  readonly recipe?: string
  /** Set when reading the files has settled it, and nothing needs to run. */
  readonly settled?: {readonly status: 'pass' | 'fail' | 'unmeasured'; readonly reason?: string}
  /** Its result depends on commits and branches, so the same tree may not give the same answer. */
  readonly readsHistory?: boolean
}

/** With a gap wherever a tool is not in use. */
export type Proposals = (Proposal | undefined)[]

/** A package of a workspace. */
export interface Member {
  /** What it is imported as: its own name, and its aliases. */
  readonly names: readonly string[]
  readonly folder: string
  /** The folders of the members that its manifest names. */
  readonly needs: readonly string[]
}

/** One row of the table: all that werk knows about one kind of project. */
export interface Stack {
  readonly name: string
  /** A folder that holds a file of such a name is a project. */
  readonly markers?: RegExp
  /** Needs no marker at the root. */
  readonly isLoose?: boolean
  /** `nested` are the projects of the same stack further down, which are asked in turn. */
  detect(folder: Folder, nested: readonly Folder[]): Proposals
  /** Whether the commands of `parent` take in a project below it. */
  covers?(parent: Folder, child: Folder): boolean
  members?(folder: Folder): Member[]
  /** Why a command that failed with this output had no fair try, if its dependencies were never installed. */
  notInstalled?(folder: Folder, output: string): string | undefined
  /** Its commands share a build folder or a lock. */
  readonly oneAtATime?: boolean
  /** With the next two, its installed toolchain: when one of them changes, a pass has to be earned again. */
  readonly programs: readonly string[]
  readonly variables?: readonly string[]
  /** Paths from the project's folder or from `~`, in which `*` stands for part of one name. */
  readonly installed?: readonly string[]
}

/** A proposal, if there is a reason for it. */
export function when(why: string | undefined | false, stage: string, command: string): Proposal | undefined {
  return why ? {stage, command, why} : undefined
}
