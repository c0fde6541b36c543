// What the few programs print that agents use to build a path.
import {basename, dirname, join} from 'node:path'
import {findRepo} from '../../engine/git/repo.ts'
import {UNKNOWN} from '../../engine/globs.ts'
import {isFolder} from '../../engine/store/links.ts'
import {locate} from '../write.ts'
import type {Disk} from './disk.ts'
import {Find, ignoredFile} from './find.ts'
import {MOST_PASSED_ON} from './limits.ts'
import {type Arguments, readArguments} from './options.ts'
import {SOME_NUMBER} from './scope.ts'

type Printer = (args: readonly string[], disk: Disk, tempFolder: string) => readonly string[] | undefined

export const PRINTERS: ReadonlyMap<string, Printer> = new Map(
  Object.entries({
    pwd: (_, {folder}) => [folder],
    dirname: ofOnePath(({operands: [path = '']}) => dirname(path)),
    basename: ofOnePath(({operands: [path = '', suffix]}) => basename(path, suffix)),
    realpath: ofOnePath(({operands: [path = '']}, {folder}) => locate(folder, path)),
    date: (args) => {
      const format = args.find((arg) => /^\+(?:%[FHMNSTYdmsy]|[\w.:-])+$/.test(arg))
      return format === undefined ? undefined : [format.slice(1).replace(/%./g, SOME_NUMBER)]
    },
    mktemp: (args, _, tempFolder) => {
      const {option, operands} = readArguments(args, {valued: 'p suffix'})
      const isInTemp = operands.length === 0 || option('t', 'tmpdir') !== undefined
      const folder = option('p', 'tmpdir') || (isInTemp ? tempFolder : '')
      return [join(folder, operands[0] ?? 'tmp.XXXXXX') + (option('suffix') ?? '')]
    },
    git: (args, disk) => {
      const [verb, ...pathspecs] = args.filter((arg) => arg !== '-z')
      if (verb === 'ls-files' && arePlain(pathspecs) && disk.watches('.') && isFolder(disk.folder))
        return passedOn(disk.listed(['--cached'], pathspecs))
      const isRoot = args.join(' ') === 'rev-parse --show-toplevel' && isFolder(disk.folder)
      const root = isRoot && findRepo(disk.folder)?.root
      return root ? [root] : undefined
    },
    find: (args, disk) => passedOn(new Find(args).printed(disk)),
    grep: (args, disk) => passedOn(searchedBy(args, disk)),
    ls: (args, disk) =>
      args.length > 0 && arePlain(args) && args.every((path) => disk.folderAt(path) === false)
        ? passedOn(args)
        : undefined,
  } satisfies Record<string, Printer>),
)

function ofOnePath(print: (args: Arguments, disk: Disk) => string): Printer {
  return (args, disk) => (arePlain(args) ? [print(readArguments(args), disk)] : undefined)
}

function arePlain(args: readonly string[]): boolean {
  return args.every((arg) => !arg.startsWith('-') && !arg.includes(UNKNOWN))
}

/** The files that `grep -l` may name. What is in them is not looked at. */
function searchedBy(args: readonly string[], disk: Disk): string[] | undefined {
  const {option, operands} = readArguments(args, {valued: 'e regexp f file m A B C include exclude exclude-dir'})
  const starts = operands.slice(option('e', 'regexp', 'f', 'file') === undefined ? 1 : 0)
  if (option('l', 'files-with-matches') === undefined || starts.length === 0) return undefined
  const names = args.flatMap((arg, index) =>
    args[index - 1] === '--include' ? arg : (/^--include=(.*)/.exec(arg)?.[1] ?? []),
  )
  const tests = names.flatMap((name) => ['-o', '-name', name]).slice(1)
  return new Find([...starts, '-type', 'f', '(', ...tests, ')']).printed(disk)
}

function passedOn(paths: readonly string[] | undefined): readonly string[] | undefined {
  if (paths === undefined || paths.length > MOST_PASSED_ON) return undefined
  return paths.length > 0 ? paths : [ignoredFile()]
}
