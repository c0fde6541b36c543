import {join} from 'node:path'
import type {Agent} from './payload.ts'

/** `local` is for this user in one project, `shared` is meant to be committed, `user` is for every project. */
export const LEVELS = ['local', 'shared', 'user'] as const
export type Level = (typeof LEVELS)[number]

const FOLDER_VARIABLES: Partial<Record<Agent, string>> = {claude: 'CLAUDE_CONFIG_DIR', codex: 'CODEX_HOME'}

/** The file from which an agent reads hooks. Only Claude Code has a separate one for `local`. */
export function settingsFile(agent: Agent, level: Level, root: string, env: NodeJS.ProcessEnv): string {
  const name =
    agent === 'codex' ? 'hooks.json' : agent === 'claude' && level === 'local' ? 'settings.local.json' : 'settings.json'
  if (level !== 'user') return join(root, `.${agent}`, name)
  const home = env.HOME ?? process.getBuiltinModule('node:os').homedir()
  return join(env[FOLDER_VARIABLES[agent] ?? ''] || join(home, `.${agent}`), name)
}
