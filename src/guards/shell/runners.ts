// The programs that run another command, named in their arguments.
import {basename, dirname} from 'node:path'
import {UNKNOWN} from '../../engine/globs.ts'
import type {Disk} from './disk.ts'
import {Find} from './find.ts'
import {programName, readArguments} from './options.ts'
import {WRITERS} from './writers.ts'

interface InnerCommand {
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
    env: (args, disk) => {
      const at = args.findIndex((arg) => !arg.startsWith('-') || arg === '-S')
      if (args[at] === '-S') return [inShell(args.slice(at + 1))]
      return prefix('u unset C chdir')(args[0] === '-' ? args.slice(1) : args, disk)
    },
    busybox: prefix(''),
    ionice: prefix('c n'),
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
    watch: (args, disk) =>
      prefix('n interval')(args, disk).map(({words}) => (words.length > 1 ? {words} : inShell(words))),
    flock: (args, disk) =>
      prefix('w timeout E', {ownOperands: 1})(args, disk).map((inner) =>
        inner.words[0] === '-c' ? inShell(inner.words.slice(1)) : inner,
      ),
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
    xargs: (args, disk, piped = [UNKNOWN]) => {
      const {option, operands} = readArguments(args, {valued: 'a d E I L n P s', glued: 'i', stopsAtOperand: true})
      const items = option('a') === undefined ? piped : [UNKNOWN]
      const placeholder = option('I') ?? (option('i') === undefined ? undefined : option('i') || '{}')
      // `xargs sh -c` runs what comes down the pipe.
      const script = SHELLS.has(programName(operands[0] ?? '')) && operands[1] === '-c' && (operands[2] ?? placeholder)
      if (script === placeholder) disk.note('write', [UNKNOWN])
      if (placeholder) return items.map((item) => filledIn(operands, placeholder, item, disk))
      const words =
        option('0', 'null', 'd') === undefined
          ? items.flatMap((item) => [...new Set([item, ...item.split(/\s+/)])])
          : items
      // One at a time, each of them is the last argument.
      const isSingly = option('n', 'L') === '1'
      return isSingly ? words.map((word) => ({words: [...operands, word]})) : [{words: [...operands, ...words]}]
    },
    find,
  } satisfies Record<string, Runner>),
)

export function mayWrite(program: string): boolean {
  return [WRITERS, SHELLS, RUNNERS].some((known) => known.has(programName(program)))
}

function inShell(words: readonly string[]): InnerCommand {
  return {words: ['sh', '-c', words.join(' ')]}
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
    if (!primary[0]?.endsWith('dir')) return files.map((file) => filledIn(words, '{}', file, disk))
    return files.map((file) => ({
      ...filledIn(words, '{}', `./${basename(file)}`, disk),
      folder: file.includes(UNKNOWN) ? file : dirname(file),
    }))
  })
}

function filledIn(words: readonly string[], placeholder: string, item: string, {budget}: Disk): InnerCommand {
  for (const word of words)
    budget.spend('characters once expanded', word.length + word.split(placeholder).length * item.length)
  return {words: words.map((word) => word.replaceAll(placeholder, () => item))}
}
