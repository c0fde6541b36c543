// The git commands that change files which can be told beforehand.
import {UNKNOWN} from '../../engine/globs.ts'
import type {Disk} from './disk.ts'
import {readArguments} from './options.ts'
import {move, type Writer, writer} from './writer.ts'

const UNIGNORED = '--exclude-standard'

const VERBS: ReadonlyMap<string, Writer> = new Map(
  Object.entries({
    mv: writer({}, (args, disk) => {
      if (args.option('n', 'dry-run') === undefined) move(args, disk)
    }),
    rm: writer({}, ({option, operands}, disk) => {
      if (option('n', 'dry-run', 'cached') === undefined) disk.note('remove', named(operands, '--cached', disk))
    }),
    restore: writer({valued: 's source'}, ({option, operands}, disk) => {
      const onlyUnstages = option('S', 'staged') !== undefined && option('W', 'worktree') === undefined
      if (!onlyUnstages) checkOut(option('s', 'source'), operands, disk)
    }),
    checkout: (args, disk) => {
      const split = args.indexOf('--')
      const operandsOf = (words: readonly string[]): readonly string[] =>
        readArguments(words, {valued: 'b B orphan'}).operands
      const [first = '', ...rest] = operandsOf(split === -1 ? args : args.slice(0, split))
      if (split !== -1) checkOut(first || undefined, args.slice(split + 1), disk)
      else if (rest.length > 0 && !disk.exists(first)) checkOut(first, rest, disk)
      // One word may as well be a branch. It counts if it is also the name of a changed file.
      else if (first !== '') disk.note('restore', disk.listed(['--modified'], [first, ...rest]))
    },
    clean: writer({valued: 'e exclude'}, ({option, operands}, disk) => {
      if (option('n', 'dry-run') !== undefined) return
      if (option('X') !== undefined) removeUntracked(['--ignored', UNIGNORED], operands, disk)
      else removeUntracked(option('x') === undefined ? [UNIGNORED] : [], operands, disk)
    }),
    stash: writer({valued: 'm message'}, ({option, operands: [verb = 'push', ...paths]}, disk) => {
      if (verb !== 'push' && verb !== 'save') return
      const pathspecs = verb === 'push' ? paths : []
      if (option('a', 'all') !== undefined) removeUntracked([], pathspecs, disk)
      else if (option('u', 'include-untracked') !== undefined) removeUntracked([UNIGNORED], pathspecs, disk)
    }),
  } satisfies Record<string, Writer>),
)

export const git = writer(
  {valued: 'C c git-dir work-tree', stopsAtOperand: true},
  ({option, operands: [verb = '', ...args]}, disk) => {
    VERBS.get(verb)?.(args, disk.at(option('C') ?? '.'))
  },
)

function checkOut(source: string | undefined, pathspecs: readonly string[], disk: Disk): void {
  if (source === undefined || source === 'HEAD') disk.note('restore', named(pathspecs, '--modified', disk))
  else disk.note('write', named(pathspecs, '--cached', disk))
}

function removeUntracked(select: readonly string[], pathspecs: readonly string[], disk: Disk): void {
  // Where ignored files go too, a folder is named whole: node_modules would be too much to list.
  const whole = select[0] === UNIGNORED ? [] : ['--directory']
  for (const path of disk.listed(['--others', ...select, ...whole], pathspecs)) disk.remove(path, {recursive: true})
}

/** The files that pathspecs stand for: a plain file as it is named, and for the rest what git selects. */
function named(pathspecs: readonly string[], select: string, disk: Disk): string[] {
  const isPlain = (path: string): boolean => path.includes(UNKNOWN) || !(/^:|[*?]/.test(path) || disk.folderAt(path))
  const wide = pathspecs.filter((path) => !isPlain(path))
  return [...pathspecs.filter(isPlain), ...(wide.length > 0 ? disk.listed([select], wide) : [])]
}
