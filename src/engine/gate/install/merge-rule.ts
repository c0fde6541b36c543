import {appendFileSync, existsSync, readFileSync} from 'node:fs'
import {join} from 'node:path'
import {namesIn} from '../../store/files.ts'

export const MERGE_RULE = `## Merge rule

Run \`werk gate verify\` before you push, open a pull request or propose a merge. Go on only if it passes and covers
HEAD. A skipped or unmeasured stage is not a pass, and a CI run that never started is no evidence either way. Put the
stage lines in the pull request, under VERIFICATION.
`

/** The project's instruction files for agents that do not name the gate yet. With none at all, AGENTS.md. */
export function filesLackingRule(root: string): string[] {
  const present = namesIn(root)
    .filter((name) => /^(?:claude|agents)\.md$/i.test(name))
    .sort()
  return (present.length > 0 ? present : ['AGENTS.md']).map((name) => join(root, name)).filter((path) => !hasRule(path))
}

/** Returns the files that it was added to. */
export function addRule(files: readonly string[]): string[] {
  // One by one, because one may be a link to the other.
  return files.flatMap((path) => {
    if (hasRule(path)) return []
    const text = textOf(path)
    const addition = (text === '' ? '' : text.endsWith('\n') ? '\n' : '\n\n') + MERGE_RULE
    appendFileSync(path, text.includes('\r\n') ? addition.replaceAll('\n', '\r\n') : addition)
    return path
  })
}

function hasRule(path: string): boolean {
  return textOf(path).includes('werk gate verify')
}

function textOf(path: string): string {
  return existsSync(path) ? readFileSync(path, 'utf8') : ''
}
