// The programs that run another command, named in their arguments.
import {basename} from 'node:path'
import {fnmatch} from '../../engine/fnmatch.ts'
import {UNKNOWN} from '../../engine/globs.ts'
import type {Disk} from './disk.ts'
import {programName, readArguments} from './options.ts'
import {WRITERS} from './writers.ts'

export interface InnerCommand {
  readonly words: readonly string[]
  readonly folder?: string | undefined
  /** `NAME=value` words that came before it. */
  readonly assignments?: readonly string[]
}

export type Runner = (args: readonly string[], disk: Disk) => InnerCommand[]

export const SHELLS: ReadonlySet<string> = new Set(['sh', 'bash', 'dash', 'zsh', 'ksh'])
const FIND_ACTIONS = new Set(['-exec', '-execdir', '-ok', '-okdir'])

const npx: Runner = (args) => {
  const [program = '', ...rest] = readArguments(args, {valued: 'p package', stopsAtOperand: true}).operands
  return [{words: [program.replace(/(?<=.)@.*/, ''), ...rest]}]
}
const packageManager = after(['exec', 'dlx', 'x'], npx)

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
    xargs: (args) => {
      const {option, operands} = readArguments(args, {valued: 'a d E I L n P s', stopsAtOperand: true})
      const placeholder = option('I')
      return [
        {words: placeholder ? operands.map((word) => word.replaceAll(placeholder, UNKNOWN)) : [...operands, UNKNOWN]},
      ]
    },
    find,
  } satisfies Record<string, Runner>),
)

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

/** `-delete` and `-exec`, once for each file that is there now and has a wanted name. Other tests are taken to pass. */
function find(args: readonly string[], disk: Disk): InnerCommand[] {
  const actions = args.flatMap((arg, index) => {
    if (arg === '-delete') return [['rm', '{}']]
    if (!FIND_ACTIONS.has(arg)) return []
    const end = args.findIndex((word, at) => at > index && (word === ';' || word === '+'))
    return [args.slice(index + 1, end === -1 ? undefined : end)]
  })
  return actions.flatMap((words) => {
    const program = programName(words[0] ?? '')
    const mayWrite = WRITERS.has(program) || SHELLS.has(program) || RUNNERS.has(program)
    const files = mayWrite ? foundFiles(args, disk) : [UNKNOWN]
    return files.map((file) => ({words: words.map((word) => word.replaceAll('{}', () => file))}))
  })
}

function foundFiles(args: readonly string[], disk: Disk): string[] {
  const rest = args.filter((arg) => !/^-[HLP]$/.test(arg))
  const starts = rest.slice(
    0,
    rest.findIndex((arg) => /^[-(!]/.test(arg)),
  )
  const names = rest.filter(
    (_, index) => /^-i?name$/.test(rest[index - 1] ?? '') && !/^(?:!|-not)$/.test(rest[index - 2] ?? ''),
  )
  const isWanted = (name: string): boolean =>
    name.includes(UNKNOWN) || names.some((glob) => fnmatch(name.toLowerCase(), glob.toLowerCase()))
  // What is found may be a folder, which the action then takes whole.
  const found = (file: string): string[] =>
    names.length === 0
      ? [file]
      : file.split('/').flatMap((_, index, parts) => {
          const path = parts.slice(0, index + 1).join('/')
          return isWanted(basename(path)) ? path : []
        })
  return [...new Set((starts.length > 0 ? starts : ['.']).flatMap((start) => disk.filesBelow(start)).flatMap(found))]
}
