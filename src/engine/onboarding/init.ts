import {join} from 'node:path'
import {loadSettings, SETTINGS_FILE, settingsFileIn} from '../config/settings.ts'
import {filesIn} from '../git/files.ts'
import type {Repo} from '../git/repo.ts'
import {installsOfCheckout} from '../slots/setup.ts'
import {writeOnce} from '../store/files.ts'

export interface Initialized {
  readonly file: string
  /** False if there was one already, which is left as it is. */
  readonly created: boolean
  readonly setup: readonly string[]
  readonly next: string
}

/** Writes a werk.yaml that changes nothing: each setting is there as a comment, to be switched on. */
export async function initRepo(repo: Repo): Promise<Initialized> {
  const setup = installsOfCheckout(repo, loadSettings(repo), await filesIn(repo))
  const file = join(repo.root, settingsFileIn(repo) ?? SETTINGS_FILE)
  return {file, created: writeOnce(file, template(setup)), setup, next: 'werk doctor'}
}

function template(setup: readonly string[]): string {
  const detected =
    setup.length > 0 ? setup.map((step) => `#   ${JSON.stringify(step)}`).join('\n') : '#   nothing to install'
  return `# Settings for werk. All are optional. To use one, take the "# " off its lines.

# agents:                         # "claude" needs no entry
#   quick: {use: claude, model: haiku}
#   codemod: {command: ./scripts/fix.sh}

# plan:                           # defaults for "werk plan compile"
#   agents: [claude]
#   referee: claude               # or none
#   candidates: 3
#   budgetUsd: 10
#   minutes: 30

# checks:
#   timeoutSeconds: 600

# How dependencies get into a slot. Without "setup", werk follows the lockfiles, and found here:
${detected}
# setup: npm ci
`
}
