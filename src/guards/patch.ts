// The files that a patch in the format of Codex's apply_patch changes.
import type {Tool} from '../engine/takt/beat.ts'
import type {Effect} from './write.ts'

// Codex ends a line only at "\n", and trims a header. A line of the patch's content starts with "+" or "-".
const HEADER = /(?:^|\n)(?:[^\S\n]|\x85)*\*\*\* (Add File|Update File|Delete File|Move to): ([^\n]+)/g

export interface PatchedFile {
  readonly path: string
  readonly effect: Effect
  readonly tool: Tool
}

export function* filesOfPatch(patch: string): Generator<PatchedFile> {
  for (const [, action, typed = ''] of patch.matchAll(HEADER)) {
    let end = typed.length
    while (end > 0 && /[\s\x85]/.test(typed.charAt(end - 1))) end -= 1
    const tool = action === 'Add File' || action === 'Move to' ? 'Write' : 'Edit'
    yield {path: typed.slice(0, end).trimStart(), effect: action === 'Delete File' ? 'remove' : 'write', tool}
  }
}
