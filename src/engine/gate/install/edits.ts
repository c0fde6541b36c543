import {chmodSync, existsSync, readFileSync, realpathSync, renameSync, statSync} from 'node:fs'
import {remove, writeAtomically} from '../../store/files.ts'

/** One change to one file. */
export type Edit =
  | {
      readonly path: string /** Undefined removes it. */
      readonly text: string | undefined
      readonly isExecutable?: boolean
    }
  | {readonly path: string; readonly from: string}

/** Applies edits in order. Returns the paths that are different for it. */
export function applyEdits(edits: readonly Edit[]): string[] {
  return edits.filter(apply).map(({path}) => path)
}

function apply(edit: Edit): boolean {
  if ('from' in edit) {
    renameSync(edit.from, edit.path)
    return true
  }
  const {text, isExecutable = false} = edit
  const exists = existsSync(edit.path)
  if (text === undefined) {
    remove(edit.path)
    return exists
  }
  // CLAUDE.md is often a link to AGENTS.md, and must stay one.
  const path = exists ? realpathSync(edit.path) : edit.path
  const isSame = exists && readFileSync(path, 'utf8') === text
  const mode = exists ? statSync(path).mode : 0o644
  if (!isSame) writeAtomically(path, text)
  chmodSync(path, isExecutable ? mode | 0o111 : mode)
  return !isSame
}
