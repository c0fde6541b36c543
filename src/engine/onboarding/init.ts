import {join} from 'node:path'
import {defaultAgent} from '../agents/agent.ts'
import {installedClis} from '../agents/built-in.ts'
import {gateCommands} from '../checks/project-commands.ts'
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
  /** The commands that `gate verify` would run. */
  readonly gate: readonly string[]
  /** The built-in agents that are installed. */
  readonly agents: readonly string[]
  readonly next: string
}

/** Writes a werk.yaml that changes nothing: each setting is there as a comment, to be switched on. */
export async function initRepo(repo: Repo): Promise<Initialized> {
  const agents = installedClis()
  const [settings, files] = [loadSettings(repo), await filesIn(repo)]
  const setup = installsOfCheckout(repo, settings, files)
  const gate = gateCommands({root: repo.root, files}, settings)
  const file = join(repo.root, settingsFileIn(repo) ?? SETTINGS_FILE)
  return {file, created: writeOnce(file, template(setup, agents)), setup, gate, agents, next: 'werk doctor'}
}

function template(setup: readonly string[], agents: readonly string[]): string {
  const detected =
    setup.length > 0 ? setup.map((step) => `#   ${JSON.stringify(step)}`).join('\n') : '#   nothing to install'
  return `# Settings for werk. All are optional. To use one, take the "# " off its lines.

# agents:                         # claude, codex and gemini need no entry
#   quick: {use: claude, model: haiku}
#   gpt: {use: codex}             # or gemini. Each takes a "model" of its own
#   codemod: {command: ./scripts/fix.sh}

# plan:                           # defaults for "werk plan compile"
#   agents: [${agents.join(', ') || defaultAgent()}]
#   referee: ${defaultAgent().padEnd(21)}# or none
#   candidates: 3
#   budgetUsd: 10
#   minutes: 30

# gate:                           # in place of what "werk gate verify --explain" shows
#   unit: ./scripts/test.sh

# checks:
#   timeoutSeconds: 600

# How dependencies get into a slot. Without "setup", werk follows the lockfiles, and found here:
${detected}
# setup: npm ci
`
}
