import {chmodSync} from 'node:fs'
import {join, relative} from 'node:path'
import {WerkError} from '../../engine/errors.ts'
import {openRepo, type Repo} from '../../engine/git/repo.ts'
import {mainCheckout} from '../../engine/project/project.ts'
import {readText, remove, writeAtomically} from '../../engine/store/files.ts'
import {resolveLinks, statOf} from '../../engine/store/links.ts'
import {ignoredByGit, listedByGit} from '../ask-git.ts'
import type {Agent} from '../payload.ts'
import {type Level, settingsFile} from '../settings-files.ts'
import {DIALECTS, type HookName, hookGroup} from './entries.ts'
import {SettingsText} from './settings-text.ts'

const HOOK_NAMES: readonly HookName[] = ['pretooluse', 'stop']
const EXCLUDE_NOTE = '# Has the path of werk on this machine'

/** What a person still has to do before an agent runs a new hook. */
export const AFTER_INSTALL: Readonly<Record<Agent, string>> = {
  claude: 'Restart Claude Code, or review the hook in /hooks.',
  codex: 'Codex skips a hook until you trust it: start Codex, trust the project, and review the hook in /hooks.',
  gemini:
    'Restart Gemini CLI. It runs the hooks of a project only in a folder that you trust, and not under --skip-trust.',
}

export interface InstallRequest {
  readonly agents: readonly Agent[]
  readonly level: Level
  readonly uninstall: boolean
  readonly folder: string
  /** The absolute path of werk. */
  readonly executable: string
  readonly env: NodeJS.ProcessEnv
}

export interface Installation {
  readonly agent: Agent
  readonly level: Level
  readonly file: string
  readonly outcome: 'installed' | 'removed' | 'unchanged'
  readonly next?: string | undefined
}

/** Adds werk's hooks to each agent's settings, or takes them out. One file that cannot be used changes none. */
export function installHooks(request: InstallRequest): Installation[] {
  const repo = request.level === 'user' ? undefined : openRepo(request.folder)
  const steps = [...new Set(request.agents)].map((agent) => prepare(agent, repo, request))
  return steps.map((apply) => apply())
}

/** Claude Code reads the main checkout's local settings in every worktree. */
export function settingsRoot(agent: Agent, level: Level, repo: Repo): string {
  return agent === 'claude' && level === 'local' ? mainCheckout(repo) : repo.root
}

function prepare(agent: Agent, repo: Repo | undefined, request: InstallRequest): () => Installation {
  const {level, uninstall, executable, env} = request
  const root = repo === undefined ? '' : settingsRoot(agent, level, repo)
  const file = settingsFile(agent, level, root, env)
  const inRepo = relative(root, file)
  const isPrivate = level === 'local' && !uninstall
  if (isPrivate && listedByGit(root, ['--', inRepo])?.length) {
    throw new WerkError(`${file} is tracked by git, so the path of werk on this machine would be committed`, {
      code: 'settings-tracked',
      hint: 'Add --shared for the form that is meant to be committed, or --user for all your projects.',
    })
  }

  const settings = new SettingsText(file, readText(file))
  const before = settings.text
  for (const name of HOOK_NAMES) {
    const event = DIALECTS[agent].events[name]
    if (uninstall) settings.drop(event)
    else settings.put(event, hookGroup(agent, name, level === 'shared' ? undefined : executable))
  }

  return () => {
    if (repo !== undefined) keepOutOfGit(repo, root, inRepo, isPrivate)
    if (settings.text === before) return {agent, level, file, outcome: 'unchanged'}
    save(file, settings.text)
    return {
      agent,
      level,
      file,
      ...(uninstall ? {outcome: 'removed'} : {outcome: 'installed', next: AFTER_INSTALL[agent]}),
    }
  }
}

/** Writes through a link, and keeps the mode: settings may hold keys. */
function save(file: string, text: string): void {
  const {path} = resolveLinks(file)
  if (path === file && /^\s*\{\s*\}\s*$/.test(text)) remove(file)
  else {
    const mode = statOf(path)?.mode
    writeAtomically(path, text)
    if (mode !== undefined) chmodSync(path, mode)
  }
}

/** Uses the repository's own exclude file, which is not committed either. */
function keepOutOfGit(repo: Repo, root: string, path: string, isPrivate: boolean): void {
  const file = join(repo.commonDir, 'info/exclude')
  const text = readText(file) ?? ''
  const entry = `${EXCLUDE_NOTE}\n/${path}\n`
  if (isPrivate && ignoredByGit(root, [path]).length === 0)
    writeAtomically(file, text.replace(/(?<=[^\n])$/, '\n') + entry)
  // Claude Code's local settings stay private with or without the hook.
  else if (!isPrivate && !path.endsWith('.local.json') && text.includes(entry))
    writeAtomically(file, text.replace(entry, ''))
}
