import type {Node} from 'web-tree-sitter'
import type {Edit} from './mutant.ts'

/** Proposes mutants of one node of a syntax tree. */
export type Mutator = (node: Node) => Edit[]

/** All that mutation knows about one language. */
export interface Language {
  readonly name: string
  /** The path of its tree-sitter grammar. */
  readonly grammar: string
  /** Names of its files. */
  readonly files: RegExp
  /** First lines of its scripts that have no extension. */
  readonly shebang?: RegExp
  /** The mutators for each type of node. */
  readonly mutators: Readonly<Record<string, readonly Mutator[]>>
  /** Logging, tests, types and the like. Nothing within them is mutated. */
  readonly isOffLimits: (node: Node) => boolean
  /** What a test command prints when the compiler or a linter refused the code, so that no test ran on it. */
  readonly refusal: RegExp
  /**
   * Has the test runner itself stop the tests after some time. It is needed where builds are cached across checkouts:
   * the baseline then compiles nothing, and compiling a mutant would be mistaken for an endless loop.
   */
  readonly withTestTimeout?: (command: string, ms: number) => string
  /** The stacks whose tests may cover it, the likeliest first. */
  readonly stacks: readonly string[]
}
