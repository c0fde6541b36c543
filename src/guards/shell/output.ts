// What the few programs print that agents use to build a path.
import {basename, dirname, join} from 'node:path'
import {findRepo} from '../../engine/git/repo.ts'
import {UNKNOWN} from '../../engine/globs.ts'
import {isFolder} from '../../engine/project/links.ts'
import {locate} from '../write.ts'
import type {Disk} from './disk.ts'
import {Find} from './find.ts'
import {MOST_PASSED_ON} from './limits.ts'
import {type Arguments, readArguments} from './options.ts'

/** Stands for a number that differs from run to run. No glob that a person writes depends on which it is. */
export const SOME_NUMBER = '0'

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
    git: (args, {folder}) => {
      const root = args.join(' ') === 'rev-parse --show-toplevel' && isFolder(folder) && findRepo(folder)?.root
      return root ? [root] : undefined
    },
    find: (args, disk) => {
      const paths = new Find(args).printed(disk)
      if (paths === undefined || paths.length > MOST_PASSED_ON) return undefined
      // It may still find files that git ignores, so what is done with them has to be read once.
      return paths.length > 0 ? paths : ['/dev/null']
    },
  } satisfies Record<string, Printer>),
)

function ofOnePath(print: (args: Arguments, disk: Disk) => string): Printer {
  return (args, disk) => {
    const isPlain = args.every((arg) => !arg.startsWith('-') && !arg.includes(UNKNOWN))
    return isPlain ? [print(readArguments(args), disk)] : undefined
  }
}
