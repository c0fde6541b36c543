import type {Installation} from '../../engine/gate/install/install.ts'
import {MERGE_RULE} from '../../engine/gate/install/merge-rule.ts'
import {prompt} from '../prompt.ts'
import {shortPath} from '../text.ts'

export interface InstallReport extends Installation {
  /** The files that the merge rule was added to, and those that it is on offer for. */
  readonly rule: {readonly added: readonly string[]; readonly offered: readonly string[]}
}

export function renderInstallation({installed, hook, changed, toCommit, rule}: InstallReport): string {
  const commit = toCommit.length > 0 && `Commit ${list(toCommit)}, so that colleagues get the change.`
  if (!installed)
    return [changed.length > 0 ? `Took the gate out of ${list(changed)}.` : 'The gate is not installed here.', commit]
      .filter(Boolean)
      .join('\n')
  return [
    `${changed.length > 0 ? 'Added the gate to' : 'The gate is already in'} ${shortPath(hook)}. Each push now needs a pass.`,
    commit,
    'To have an agent refused at once, before its push has to wait for the gate, run: werk hook install',
    rule.added.length > 0 && `Added the merge rule to ${list(rule.added)}.`,
    rule.offered.length > 0 && `\n${quotedRule()}\nTo add this to ${list(rule.offered)}, run: werk gate install --yes`,
  ]
    .filter(Boolean)
    .join('\n')
}

/** Shows the merge rule to the person at the terminal, and asks. */
export async function askToAddRule(files: readonly string[]): Promise<boolean> {
  return /^y/i.test((await prompt(`${quotedRule()}\nAdd this to ${list(files)}? [y/N] `)) ?? '')
}

function quotedRule(): string {
  return MERGE_RULE.replace(/^(?=.)/gm, '  ')
}

function list(paths: readonly string[]): string {
  return paths.map(shortPath).join(' and ')
}
