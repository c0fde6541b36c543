import {dirname, join} from 'node:path'
import {parse as parseToml} from 'smol-toml'
import {messageOf} from '../../engine/errors.ts'
import {findRepo} from '../../engine/git/repo.ts'
import {childEnv} from '../../engine/process/environment.ts'
import {runProcess} from '../../engine/process/run-process.ts'
import {rootProject} from '../../engine/project/project.ts'
import {BUILDER_VARIABLE, pausedUntil, SWITCHES} from '../../engine/project/switches.ts'
import {readText, remove, writeAtomically} from '../../engine/store/files.ts'
import {makeTempDir} from '../../engine/store/temp.ts'
import {DECLARATION} from '../../engine/takt/declaration.ts'
import {isObject, isText, type JsonObject, listOf} from '../../engine/values.ts'
import {lastLines} from '../../engine/words.ts'
import {AGENTS, type Agent} from '../payload.ts'
import {LEVELS, type Level, settingsFile} from '../settings-files.ts'
import {commandLineOf, DIALECTS, hookGroup, isPlainHookCommand, isWerkHandler, MISSING} from './entries.ts'
import {AFTER_INSTALL, settingsRoot} from './install.ts'
import {SettingsText} from './settings-text.ts'

const TIMEOUT_MS = 10_000
const PROBE_BEAT = {id: 'werk-probe', paths: ['gated'], require: '.takt/never'}

export interface HookProbe {
  readonly agent: Agent
  readonly file: string
  /** The hook ran, refused a gated call, passed another, and nothing is known to keep it from running. */
  readonly live: boolean
  /** Why it is not live, and what to do. */
  readonly problem?: string | undefined
  /** What werk cannot see from here. */
  readonly caveat?: string | undefined
}

interface Source {
  readonly agent: Agent
  readonly level: Level
  readonly file: string
}

/** Finds each installed hook that applies in `folder`, and runs it as its agent would. Empty if there is none. */
export async function probeHooks(folder: string): Promise<HookProbe[]> {
  const {env} = process
  const repo = findRepo(folder)
  const paused = repo && pausedUntil(rootProject(repo))
  const variable = Object.values(SWITCHES).find((name) => env[name] === '1')
  const off = paused
    ? `The guards are paused until ${paused}. To end that, run: werk hook pause --minutes 0`
    : variable && `${variable}=1 switches a guard off. Unset it.`

  const probes: HookProbe[] = []
  for (const agent of AGENTS) {
    const sources = LEVELS.flatMap((level) => {
      if (repo === undefined && level !== 'user') return []
      return {
        agent,
        level,
        file: settingsFile(agent, level, repo === undefined ? '' : settingsRoot(agent, level, repo), env),
      }
    })
    // Where two levels share a file, only its content could tell them apart.
    const distinct = sources.filter(({file}, at) => sources.findIndex((each) => each.file === file) === at)
    probes.push(...(await probeAgent(distinct, off)))
  }
  return probes
}

/** `sources` are one agent's settings files, the one that wins first. */
async function probeAgent(sources: readonly Source[], switchedOff: string | undefined): Promise<HookProbe[]> {
  const probes: HookProbe[] = []
  let disabledBy: string | null | undefined
  let hasPlugin: boolean | undefined
  const found: [Source, JsonObject][] = []
  for (const source of sources) {
    const {agent, file} = source
    try {
      const settings = new SettingsText(file, readText(file))
      const {disableAllHooks} = settings.value
      if (disabledBy === undefined && disableAllHooks !== undefined) disabledBy = disableAllHooks ? file : null
      if (hasPlugin === undefined) {
        const plugins = pluginsBeside(source, settings.value)
        hasPlugin = pluginSwitchIn(plugins.switches)
        if (hasPlugin) found.push([{...source, file: plugins.file}, {...hookGroup(agent, 'pretooluse', undefined)}])
      }
      for (const [, group] of settings.werkGroups(DIALECTS[agent].events.pretooluse)) found.push([source, group])
    } catch (error) {
      probes.push({agent, file, live: false, problem: messageOf(error)})
    }
  }
  for (const [source, group] of found) {
    const {agent, file} = source
    const problem =
      (disabledBy && `"disableAllHooks" is set in ${disabledBy}. Remove it.`) ||
      switchedOff ||
      (await groupProblem(source, group))
    const twice =
      found.length > 1 && agent === 'gemini'
        ? 'It is installed more than once, so the run guard may take a dispatch for a repeat.'
        : undefined
    probes.push({
      agent,
      file,
      live: !problem,
      problem,
      caveat: twice ?? (agent === 'codex' ? AFTER_INSTALL.codex : undefined),
    })
  }
  return probes
}

/** Where an agent lists its plugins, and whether each is on. Codex keeps that in its config. */
function pluginsBeside({agent, file}: Source, settings: JsonObject): {file: string; switches: [string, unknown][]} {
  const entriesOf = (value: unknown): [string, unknown][] => Object.entries(isObject(value) ? value : {})
  if (agent !== 'codex') return {file, switches: entriesOf(settings.enabledPlugins)}
  const config = join(dirname(file), 'config.toml')
  try {
    const plugins = entriesOf(parseToml(readText(config) ?? '').plugins)
    return {file: config, switches: plugins.map(([id, plugin]) => [id, isObject(plugin) && plugin.enabled !== false])}
  } catch {
    // Codex does not start with such a config, and says why.
    return {file: config, switches: []}
  }
}

/** Whether werk's plugin is turned on or off. It brings the shared form of the hook. */
function pluginSwitchIn(switches: readonly [string, unknown][]): boolean | undefined {
  const entries = switches.filter(([id]) => id.startsWith('werk@'))
  return entries.length === 0 ? undefined : entries.some(([, isOn]) => isOn === true)
}

async function groupProblem({agent, level}: Source, {matcher, hooks}: JsonObject): Promise<string | undefined> {
  const reinstall = `Run "werk hook install --agent ${agent}${level === 'local' ? '' : ` --${level}`}" again.`
  const named = isText(matcher) && matcher !== '*' ? matcher.split('|') : undefined
  const missed = DIALECTS[agent].tools.filter((tool) => named?.includes(tool) === false)
  if (missed.length > 0) return `Its matcher leaves out ${missed.join(', ')}. ${reinstall}`

  const command = commandLineOf(listOf(hooks).find(isWerkHandler) ?? {})
  // The file may have come with a clone, and looking at a repository must not run its code.
  if (!isPlainHookCommand(agent, command))
    return `Its command is not one that werk writes, so it was not run. ${reinstall}`
  const root = makeTempDir('werk-probe-')
  try {
    writeAtomically(join(root, DECLARATION), JSON.stringify({beats: [PROBE_BEAT]}))
    const gated = await call(agent, command, root, 'gated')
    if (gated.output.includes(MISSING))
      return `It looks for werk on PATH, finds none, and lets every call pass. Add ${dirname(process.execPath)} to PATH.`
    if (gated.exit !== 2 || !gated.output.includes(PROBE_BEAT.id)) {
      return `It did not refuse a gated write (exit ${gated.exit}): ${lastLines(gated.output, 1) || 'no output'} ${reinstall}`
    }
    const free = await call(agent, command, root, 'free')
    return free.exit === 0
      ? undefined
      : `It refused a write that nothing gates: ${lastLines(free.output, 1)} ${reinstall}`
  } finally {
    remove(root)
  }
}

function call(agent: Agent, command: string, cwd: string, file: string): Promise<{exit: number; output: string}> {
  const payload = {
    cwd,
    hook_event_name: DIALECTS[agent].events.pretooluse,
    tool_name: agent === 'gemini' ? 'run_shell_command' : 'Bash',
    tool_input: {command: `touch ${file}`},
  }
  const env = {...childEnv(), [BUILDER_VARIABLE]: ''}
  return runProcess({
    argv: ['sh', '-c', command],
    cwd,
    env,
    input: JSON.stringify(payload),
    log: join(cwd, `${file}.log`),
    timeoutMs: TIMEOUT_MS,
  })
}
