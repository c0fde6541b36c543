// The programs whose arguments say which files they change.
import {basename} from 'node:path'
import {UNKNOWN} from '../../engine/globs.ts'
import type {Disk} from './disk.ts'
import {type Arguments, type OptionSyntax, readArguments} from './options.ts'

export type Writer = (args: readonly string[], disk: Disk) => void

const COPY_OPTIONS = 't target-directory S suffix'

const sed = writer({valued: 'e expression f file l line-length', glued: 'iI'}, ({option, operands}, disk) => {
  if (option('i', 'I', 'in-place') === undefined) return
  // BSD sed takes the suffix as a word of its own, mostly an empty one.
  const words = operands.filter((word, index) => index > 0 || !/^(?:|\.bak|\.orig)$/.test(word))
  disk.note('write', words.slice(option('e', 'expression', 'f', 'file') === undefined ? 1 : 0))
})

export const WRITERS: ReadonlyMap<string, Writer> = new Map(
  Object.entries({
    tee: writesOperands(''),
    sponge: writesOperands(''),
    touch: writesOperands('d date t r reference'),
    truncate: writesOperands('s size r reference'),
    sort: writesOption('o output', 'k t T S'),
    curl: writesOption('o output', 'A b c d e F H m T u w X'),
    wget: writesOption('O output-document', 'e o P t T U'),
    dd: (args, disk) =>
      disk.note(
        'write',
        args.map((arg) => /^of=(.+)/s.exec(arg)?.[1]),
      ),
    sed,
    gsed: sed,
    perl: writer({valued: 'e E', glued: 'iIMmFx'}, ({option, operands}, disk) => {
      if (option('i') !== undefined) disk.note('write', operands.slice(option('e', 'E') === undefined ? 1 : 0))
    }),
    mkdir: writer({valued: 'm mode'}, ({operands}, disk) => disk.note('make-folder', operands)),
    rmdir: writer({}, ({operands}, disk) => disk.note('remove-folder', operands)),
    unlink: writer({}, ({operands}, disk) => disk.note('remove', operands)),
    rm: writer({}, ({option, operands}, disk) => {
      for (const path of operands) disk.remove(path, {recursive: option('r', 'R', 'recursive') !== undefined})
    }),
    cp: writer({valued: COPY_OPTIONS}, copy),
    mv: writer({valued: COPY_OPTIONS}, move),
    install: writer({valued: `${COPY_OPTIONS} m mode o owner g group`}, (args, disk) => {
      if (args.option('d', 'directory') === undefined) copy(args, disk)
      else disk.note('make-folder', args.operands)
    }),
    rsync: writer({valued: 'e rsh f filter exclude include'}, ({option, operands}, disk) => {
      const destination = operands.at(-1) ?? ''
      if (option('n', 'dry-run') !== undefined || /^[^/]*:/.test(destination)) return
      disk.copy(
        operands.slice(0, -1).map((source) => source.replace(/\/$/, '/.')),
        destination,
        {into: undefined},
      )
    }),
    ln: writer({valued: COPY_OPTIONS}, (args, disk) => {
      const {sources, destination, into} = endsOf(
        args.operands.length === 1 && !args.option('t') ? {...args, operands: [...args.operands, '.']} : args,
      )
      const isInto = into ?? (args.option('n') === undefined && disk.isFolder(destination))
      disk.note('write', isInto ? sources.map((source) => `${destination}/${basename(source)}`) : [destination])
    }),
    git: writer(
      {valued: 'C c git-dir work-tree', stopsAtOperand: true},
      ({option, operands: [verb = '', ...args]}, disk) => {
        GIT_WRITERS.get(verb)?.(args, disk.at(option('C') ?? '.'))
      },
    ),
  } satisfies Record<string, Writer>),
)

const GIT_WRITERS: ReadonlyMap<string, Writer> = new Map(
  Object.entries({
    mv: writer({}, (args, disk) => {
      if (args.option('n', 'dry-run') === undefined) move(args, disk)
    }),
    rm: writer({}, ({option, operands}, disk) => {
      if (option('n', 'dry-run', 'cached') === undefined) disk.note('remove', named(operands, ['--cached'], disk))
    }),
    restore: writer({valued: 's source'}, ({option, operands}, disk) => {
      if (option('S', 'staged') !== undefined && option('W', 'worktree') === undefined) return
      disk.note('write', named(operands, [option('s', 'source') ? '--cached' : '--modified'], disk))
    }),
    // Without "--", a word may as well be a branch. It counts if it is also the name of a changed file.
    checkout: (args, disk) => {
      const split = args.indexOf('--')
      const {operands} = readArguments(args.slice(split + 1), {valued: 'b B orphan'})
      if (split !== -1) disk.note('write', named(operands, [split > 0 ? '--cached' : '--modified'], disk))
      else if (operands.length > 0) disk.note('write', disk.listed(['--modified'], operands))
    },
    clean: writer({valued: 'e exclude'}, ({option, operands}, disk) => {
      if (option('n', 'dry-run') !== undefined) return
      const select =
        option('X') !== undefined
          ? ['--ignored', '--exclude-standard']
          : option('x') === undefined
            ? ['--exclude-standard']
            : []
      // With ignored files in it, a folder is named whole: node_modules would be too many to list.
      const whole = option('x', 'X') !== undefined ? ['--directory'] : []
      for (const path of disk.listed(['--others', ...select, ...whole], operands)) disk.remove(path, {recursive: true})
    }),
  } satisfies Record<string, Writer>),
)

function writer(syntax: OptionSyntax, act: (args: Arguments, disk: Disk) => void): Writer {
  return (args, disk) => act(readArguments(args, syntax), disk)
}

function writesOperands(valued: string): Writer {
  return writer({valued}, ({operands}, disk) => disk.note('write', operands))
}

function writesOption(names: string, otherValued: string): Writer {
  return writer({valued: `${names} ${otherValued}`}, ({option}, disk) => {
    const path = option(...names.split(' '))
    if (path !== '-') disk.note('write', [path])
  })
}

function copy(args: Arguments, disk: Disk): void {
  const {sources, destination, into} = endsOf(args)
  disk.copy(sources, destination, {into})
}

function move(args: Arguments, disk: Disk): void {
  for (const source of endsOf(args).sources) disk.remove(source, {recursive: true})
  copy(args, disk)
}

function endsOf({option, operands}: Arguments): {
  sources: readonly string[]
  destination: string
  into: boolean | undefined
} {
  const folder = option('t', 'target-directory')
  if (folder) return {sources: operands, destination: folder, into: true}
  const into = option('T', 'no-target-directory') === undefined ? undefined : false
  return {sources: operands.slice(0, -1), destination: operands.at(-1) ?? '', into}
}

/** The files that pathspecs stand for: a plain file as it is named, and for the rest what git selects. */
function named(pathspecs: readonly string[], select: readonly string[], disk: Disk): string[] {
  const isPlain = (path: string): boolean => path.includes(UNKNOWN) || !(/^:|[*?]/.test(path) || disk.isFolder(path))
  const wide = pathspecs.filter((path) => !isPlain(path))
  return [...pathspecs.filter(isPlain), ...(wide.length > 0 ? disk.listed(select, wide) : [])]
}
