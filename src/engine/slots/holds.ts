import {join} from 'node:path'
import {readText, remove, writeAtomically} from '../store/files.ts'

// A lease ends with its process. A hold outlasts a crash: while a slot has work in it that is not saved yet, it is
// handed to nobody else.

export function holdSlot(slotDir: string, holder: string): void {
  writeAtomically(holdFile(slotDir), holder)
}

export function holderOf(slotDir: string): string | undefined {
  return readText(holdFile(slotDir))
}

export function releaseHold(slotDir: string): void {
  remove(holdFile(slotDir))
}

function holdFile(slotDir: string): string {
  return join(slotDir, '.control', 'held-for')
}
