import {findProgram} from '../process/environment.ts'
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

/** Each is a command, or a venv of the user's to copy. */
export type InstallSteps = (string | {readonly venv: string} | undefined)[]

/** How a stack's dependencies get into a fresh checkout. */
export interface Dependencies {
  /** The names of the files that decide what is installed. `*` stands for anything. */
  readonly inputs: readonly string[]
  /** Below the root, only a project in which the user has one of these is installed. */
  readonly folders: readonly string[]
  /** Matches the name of all that an install writes. */
  readonly written: RegExp
  /** `usersOwn` is the same folder in the user's checkout. */
  install(folder: Folder, usersOwn: string): InstallSteps
  copiesLocalPackages?(root: Folder): boolean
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
  /** For a test runner that exits 0 in silence when it finds no tests: what it prints when it has run some. */
  readonly ranTests?: RegExp
  readonly dependencies?: Dependencies
  /** Its commands share a build folder or a lock. */
  readonly oneAtATime?: boolean
  /** With the next two, its installed toolchain: when one of them changes, a pass has to be earned again. */
  readonly programs: readonly string[]
  readonly variables?: readonly string[]
  /** Paths from the project's folder or from `~`, in which `*` stands for part of one name. */
  readonly installed?: readonly string[]
}

/** An install command, if the project calls for it. Without the program, its environment was made some other way. */
export function installWith(why: string | undefined, program: string, command: string): string | undefined {
  return why !== undefined && findProgram(program) !== undefined ? command : undefined
}

/** A proposal, if there is a reason for it. */
export function when(why: string | undefined | false, stage: string, command: string): Proposal | undefined {
  return why ? {stage, command, why} : undefined
}
