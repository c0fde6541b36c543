// The programs that run another command, named in their arguments.
import {UNKNOWN} from '../../engine/globs.ts'
import type {Disk} from './disk.ts'
import {Find} from './find.ts'
import {programName, readArguments} from './options.ts'
import {WRITERS} from './writers.ts'

export interface InnerCommand {
  readonly words: readonly string[]
  readonly folder?: string | undefined
  /** `NAME=value` words that came before it. */
  readonly assignments?: readonly string[]
}

/** `piped` are the paths on its standard input, where they can be told. */
export type Runner = (args: readonly string[], disk: Disk, piped?: readonly string[]) => InnerCommand[]

export const SHELLS: ReadonlySet<string> = new Set(['sh', 'bash', 'dash', 'zsh', 'ksh'])

const npx: Runner = (args) => {
  const [program = '', ...rest] = readArguments(args, {valued: 'p package', stopsAtOperand: true}).operands
  return [{words: [program.replace(/(?<=.)@.*/, ''), ...rest]}]
}
const packageManager: Runner = (args, disk) => {
  const {operands} = readArguments(args, {valued: 'F filter prefix workspace', stopsAtOperand: true})
  return after(['exec', 'dlx', 'x'], npx)(operands, disk)
}
const python: Runner = (args) => {
  const start = args.findIndex((arg) => !/^-[a-zA-Z]$/.test(arg))
  return args[start - 1] === '-m' ? [{words: args.slice(start)}] : []
}

export const RUNNERS: ReadonlyMap<string, Runner> = new Map(
  Object.entries({
    env: prefix('u unset C chdir'),
    sudo: prefix('u user g group p prompt'),
    doas: prefix('u'),
    builtin: prefix(''),
    exec: prefix('a'),
    nohup: prefix(''),
    setsid: prefix(''),
    nice: prefix('n adjustment'),
    stdbuf: prefix('i o e'),
    time: prefix('f format o output'),
    timeout: prefix('s signal k kill-after', {ownOperands: 1}),
    watch: prefix('n interval'),
    flock: prefix('w timeout E', {ownOperands: 1}),
    python,
    python3: python,
    command: (args, disk) => (/^-[vV]/.test(args[0] ?? '') ? [] : prefix('')(args, disk)),
    npx,
    bunx: npx,
    npm: packageManager,
    pnpm: packageManager,
    yarn: packageManager,
    bun: packageManager,
    uv: after(['run'], prefix('with p python project')),
    poetry: after(['run'], prefix('')),
    bundle: after(['exec'], prefix('')),
    xargs: (args, _, piped = [UNKNOWN]) => {
      const {option, operands} = readArguments(args, {valued: 'a d E I L n P s', glued: 'i', stopsAtOperand: true})
      const items = option('a') === undefined ? piped : [UNKNOWN]
      const placeholder = option('I') ?? (option('i') === undefined ? undefined : option('i') || '{}')
      if (placeholder) return items.map((item) => filledIn(operands, placeholder, item))
      return [{words: [...operands, ...items]}]
    },
    find,
  } satisfies Record<string, Runner>),
)

export function mayWrite(program: string): boolean {
  return [WRITERS, SHELLS, RUNNERS].some((known) => known.has(programName(program)))
}

function after(verbs: readonly string[], runner: Runner): Runner {
  return ([verb = '', ...rest], disk) => (verbs.includes(verb) ? runner(rest, disk) : [])
}

function prefix(valued: string, {ownOperands = 0} = {}): Runner {
  return (args) => {
    const {option, operands} = readArguments(args, {valued, stopsAtOperand: true})
    const start = operands.findIndex((word, index) => index >= ownOperands && !/^\w+=/.test(word))
    if (start === -1) return []
    return [
      {words: operands.slice(start), assignments: operands.slice(ownOperands, start), folder: option('C', 'chdir')},
    ]
  }
}

/** `-delete` and `-exec`, once for each file that may get that far. */
function find(args: readonly string[], disk: Disk): InnerCommand[] {
  const search = new Find(args)
  return search.actions().flatMap(({primary, words}) => {
    const files = mayWrite(words[0] ?? '') ? search.reaching([primary], disk) : [UNKNOWN]
    return files.map((file) => filledIn(words, '{}', file))
  })
}

function filledIn(words: readonly string[], placeholder: string, item: string): InnerCommand {
  return {words: words.map((word) => word.replaceAll(placeholder, () => item))}
}
