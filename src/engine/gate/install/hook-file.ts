// Decides how the gate gets into the pre-push hook that git runs, and out again.
import {lstatSync, readFileSync} from 'node:fs'
import {basename, dirname, join} from 'node:path'
import {WerkError} from '../../errors.ts'
import {statOf} from '../../store/links.ts'
import type {Edit} from './edits.ts'
import {CHAINING_HOOK, EMPTY_HOOK, isShellScript, NEW_HOOK, NEXT_HOOK, withBlock, withoutBlock} from './hook-script.ts'

/** The file to edit. husky 9 generates the folder that git looks in, and runs the user's scripts from one above. */
export function hookFileIn(hooksDir: string): {path: string; isHusky: boolean} {
  const isHusky = basename(hooksDir) === '_' && entryAt(join(hooksDir, 'h')) !== undefined
  return {path: join(isHusky ? dirname(hooksDir) : hooksDir, 'pre-push'), isHusky}
}

export function addingEdits(hooksDir: string, options: {readonly isShared: boolean}): Edit[] {
  const {path, isHusky} = hookFileIn(hooksDir)
  const write = (script: string): Edit => ({path, text: withBlock(script, options), isExecutable: !isHusky})
  const entry = entryAt(path)
  if (entry === undefined) return [write(NEW_HOOK)]
  const script = entry.isFile() ? readFileSync(path, 'utf8') : undefined
  // Git passes over a hook that is not executable. That is how people switch one off, and it stays off.
  const isOn = isHusky || (entry.mode & 0o100) !== 0
  if (script !== undefined && isOn && isShellScript(script) && !script.includes('\ufffd')) return [write(script)]

  // Another language, or a link to a script that is not werk's to change.
  const next = join(dirname(path), NEXT_HOOK)
  if (entryAt(next) !== undefined) {
    const hint = 'Remove the one that you no longer use, then run the same command again.'
    throw new WerkError(`Both ${path} and ${next} are hooks of yours`, {code: 'hook-in-the-way', hint})
  }
  return [{path: next, from: path}, write(isOn ? CHAINING_HOOK : NEW_HOOK)]
}

export function removingEdits(hooksDir: string): Edit[] {
  const {path} = hookFileIn(hooksDir)
  const script = entryAt(path)?.isFile() ? readFileSync(path, 'utf8') : ''
  const rest = withoutBlock(script)
  if (rest === script) return []
  if (![NEW_HOOK, CHAINING_HOOK, EMPTY_HOOK].includes(rest)) return [{path, text: rest}]
  const next = join(dirname(path), NEXT_HOOK)
  return [entryAt(next) === undefined ? {path, text: undefined} : {path, from: next}]
}

function entryAt(path: string): ReturnType<typeof statOf> {
  return statOf(path, lstatSync)
}
