// The programs whose arguments say which files they change.
import {basename} from 'node:path'
import type {Disk} from './disk.ts'
import {git} from './git.ts'
import type {Arguments} from './options.ts'
import {copy, endsOf, move, type Writer, writer} from './writer.ts'

const COPY_OPTIONS = 't target-directory S suffix'
// The modes of chmod that take nothing from the owner.
const KEEPS_ACCESS = /^(?:0?7[0-7]{2}|(?:(?:[ugoa]*\+|[go]+[-=])[rwxXst]*(?:,|$))+)$/

const sed = writer({valued: 'e expression f file l line-length', glued: 'iI'}, ({option, operands}, disk) => {
  if (option('i', 'I', 'in-place') === undefined) return
  // BSD sed takes the suffix as a word of its own, mostly an empty one.
  const words = operands.filter((word, index) => index > 0 || !/^(?:|\.bak|\.orig)$/.test(word))
  const files = words.slice(option('e', 'expression', 'f', 'file') === undefined ? 1 : 0)
  editInPlace(files, option('i', 'I', 'in-place'), disk)
})

const awk = writer({valued: 'i f v F'}, ({option, operands}, disk) => {
  if (option('i') === 'inplace') disk.note('write', operands.slice(option('f') === undefined ? 1 : 0))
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
    awk,
    gawk: awk,
    perl: writer({valued: 'e E', glued: 'iIMmFx'}, ({option, operands}, disk) => {
      if (option('i') !== undefined)
        editInPlace(operands.slice(option('e', 'E') === undefined ? 1 : 0), option('i'), disk)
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
        {into: undefined, recursive: true},
      )
    }),
    ln: writer({valued: COPY_OPTIONS}, link),
    chmod: (args, disk) => {
      // A mode may look like an option: `chmod -r file`.
      const [mode = '', ...paths] = args.filter((arg) => !/^-(?:[Rcfv]+|-|-(?!reference).+)$/.test(arg))
      if (!KEEPS_ACCESS.test(mode)) disk.note('lock', paths)
    },
    chown: writer({}, ({operands}, disk) => disk.note('lock', operands.slice(1))),
    setfacl: writer({valued: 'm M x X'}, ({operands}, disk) => disk.note('lock', operands)),
    git,
    werk: writer({valued: 'out'}, ({option, operands}, disk) => {
      const out = option('out')
      if (out && option('help', 'h') === undefined)
        disk.note('write', [operands.includes('matrix') ? `${out}/sweep.json` : out])
    }),
  } satisfies Record<string, Writer>),
)

/** With a suffix, each file's old content is kept beside it. */
function editInPlace(files: readonly string[], suffix: string | undefined, disk: Disk): void {
  disk.note('write', suffix ? files.flatMap((file) => [file, file + suffix]) : files)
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

function link(args: Arguments, disk: Disk): void {
  const isHere = args.operands.length === 1 && args.option('t') === undefined
  const {sources, destination, into} = endsOf(isHere ? {...args, operands: [...args.operands, '.']} : args)
  const isInto = into ?? (args.option('n') === undefined ? disk.folderAt(destination) : false)
  if (isInto !== false)
    disk.note(
      'write',
      sources.map((source) => `${destination}/${basename(source)}`),
    )
  if (isInto !== true) disk.note('write', [destination])
}
