import {dirname} from 'node:path'
import type {Disk} from './disk.ts'
import {type Arguments, type OptionSyntax, readArguments} from './options.ts'

/** Notes on `disk` what one program would change, given its arguments. */
export type Writer = (args: readonly string[], disk: Disk) => void

export function writer(syntax: OptionSyntax, act: (args: Arguments, disk: Disk) => void): Writer {
  return (args, disk) => act(readArguments(args, syntax), disk)
}

export function copy(args: Arguments, disk: Disk): void {
  const {sources, destination, into} = endsOf(args)
  const recursive = args.option('r', 'R', 'a', 'recursive', 'archive') !== undefined
  if (args.option('parents') === undefined) disk.copy(sources, destination, {into, recursive})
  else for (const source of sources) disk.copy([source], `${destination}/${dirname(source)}`, {into: true, recursive})
}

export function move(args: Arguments, disk: Disk): void {
  copy(args, disk)
  for (const source of endsOf(args).sources) disk.remove(source, {recursive: true})
}

/** The two ends of `cp`, `mv` and `ln`. `into` is undefined where only the disk can tell. */
export function endsOf({option, operands}: Arguments): {
  sources: readonly string[]
  destination: string
  into: boolean | undefined
} {
  const folder = option('t', 'target-directory')
  if (folder) return {sources: operands, destination: folder, into: true}
  const into = option('T', 'no-target-directory') === undefined ? undefined : false
  return {sources: operands.slice(0, -1), destination: operands.at(-1) ?? '', into}
}
