import {asWerkError, messageOf, WerkError} from '../engine/errors.ts'
import {BUILDER_VARIABLE, isSwitchedOff, type Switch, wayOut} from '../engine/project/switches.ts'
import {resolveLinks} from '../engine/store/links.ts'
import {recallDeclaration} from '../engine/takt/recall.ts'
import {Budget} from './budget.ts'
import type {Case, HookRequest, Objection} from './case.ts'
import {describeCall} from './describe-call.ts'
import {type Payload, parsePayload} from './payload.ts'
import {type Publication, publicationsIn} from './publications.ts'
import {controlReached, controlsOf, decisionIn, werkArguments} from './self-guard.ts'
import {guardBeats, guardProofs} from './takt-guard.ts'
import {lacksPath, type ToolCall} from './tool-call.ts'
import {type Site, Watch} from './watch.ts'
import type {Write} from './write.ts'

/** Answers an agent that is about to use a tool. It never throws: once a project has opted in, an error denies. */
export async function judgeToolCall(request: HookRequest): Promise<Objection | undefined> {
  const {env} = request
  const builderRules = env[BUILDER_VARIABLE]
  const watch = new Watch(env)
  let payload: Payload | undefined
  try {
    payload = parsePayload(request.readInput(), request.cwd)
    if (!builderRules) return await judgeInSession(payload, watch, request)
    if (isSwitchedOff('run', env)) return undefined
    return await (await import('./run/builder.ts')).guardBuilder(payload, builderRules, request)
  } catch (error) {
    const failsClosed = builderRules ? !isSwitchedOff('run', env) : hasOptedIn(watch, payload?.cwd, request)
    if (!failsClosed) return undefined
    return failure(error, builderRules ? 'run' : guardOf(watch.sites))
  }
}

async function judgeInSession(payload: Payload, watch: Watch, request: HookRequest): Promise<Objection | undefined> {
  const {env, isDryRun = false} = request
  const budget = new Budget()
  const call = await describeCall(payload, {env, budget, isWatched: (folder) => watch.around(folder).length > 0})
  if (call === undefined) return undefined
  const home = homeSites(watch, call.cwd, env)
  for (const write of call.writes) {
    budget.keepTime()
    watch.holding(write)
  }
  const publications = publicationsIn(call).filter(({folder}) => watch.around(folder).some((site) => site.hasGate))
  if (watch.sites.length === 0) return undefined

  // What only a person may allow is theirs alone to judge. That is how a broken declaration can still be repaired.
  const controls = call.writes.length > 0 ? controlsOf(watch.sites, env) : []
  const reached = call.writes.map((write) => {
    budget.keepTime()
    return controlReached(write, controls)
  })
  const ordinary = call.writes.filter(({effect}, index) => reached[index] === undefined && effect !== 'lock')
  const control = reached.find((each) => each !== undefined)
  let concern =
    control === undefined
      ? decisionIn(call, {isPaused: watch.sites.every((site) => site.isPaused)})
      : `changes ${control.what}, ${control.place}`

  let denial: Objection | undefined
  try {
    const given = {call, writes: ordinary, home, watch, budget, env, isDryRun}
    const line = await judgeLines(given)
    if (line?.kind === 'ask') concern ??= line.reason
    // The run guard is last: it counts a dispatch, and one that a beat refuses must not be counted.
    denial =
      (line?.kind === 'deny' ? line : undefined) ??
      judgeBeats(given) ??
      (await judgePublications(publications, budget)) ??
      (await judgeRuns(given))
  } catch (error) {
    const isRepair = ordinary.every(isDiscarded) && (concern !== undefined || onlyAsksWerk(call))
    if (!isRepair) throw error
  }
  return denial ?? (concern === undefined ? undefined : askPerson(concern, payload))
}

async function judgeLines(given: Case): Promise<Objection | undefined> {
  const sites = given.watch.sites.filter(({ledger}) => ledger !== undefined)
  if (sites.length === 0 || (given.writes.length === 0 && !lacksPath(given.call))) return undefined
  const {guardLine} = await import('./andon-guard.ts')
  const objections = sites.map((site) => guardLine(site, given))
  return objections.find((each) => each?.kind === 'deny') ?? objections.find((each) => each !== undefined)
}

function judgeBeats({call, writes, home, watch, budget}: Case): Objection | undefined {
  for (const site of watch.sites.filter(({hasBeats}) => hasBeats)) {
    // A file is judged by the projects that hold it, wherever the agent stands. If none does, by the agent's own.
    const judges = (write: Write): boolean => {
      const holders = watch.holding(write).filter(({hasBeats, isPaused}) => hasBeats || isPaused)
      return (holders.length > 0 ? holders : home).includes(site)
    }
    const declaration = recallDeclaration(site)
    const share = {writes: writes.filter(judges), isHome: home.includes(site)}
    const denial = guardProofs(declaration, writes, budget) ?? guardBeats(declaration, call, share, budget)
    if (denial !== undefined) return denial
  }
  return undefined
}

async function judgePublications(publications: readonly Publication[], budget: Budget): Promise<Objection | undefined> {
  for (const publication of publications) {
    const denial = await (await import('./push-guard.ts')).guardPublication(publication, budget)
    if (denial !== undefined) return denial
  }
  return undefined
}

async function judgeRuns(given: Case): Promise<Objection | undefined> {
  for (const [lock, stateDir] of new Map(given.watch.sites.map((site) => [site.lock, site.stateDir]))) {
    const denial = lock && (await (await import('./run/open-run.ts')).guardOpenRun(lock, stateDir, given))
    if (denial) return denial
  }
  return undefined
}

/** The sites where the agent works. In a repository nested in its project, that is where it was started. */
function homeSites(watch: Watch, cwd: string, env: NodeJS.ProcessEnv): Site[] {
  const sites = watch.around(cwd)
  const started = env.CLAUDE_PROJECT_DIR
  if (sites.length > 0 || !started?.startsWith('/')) return sites
  const folder = resolveLinks(started).path
  return cwd.startsWith(`${folder}/`) ? watch.around(folder) : sites
}

/** Where the payload names no folder that can be looked at, the agent is taken to work where the hook runs. */
function hasOptedIn(watch: Watch, named: string | undefined, {cwd, env}: HookRequest): boolean {
  const looksAt = (folder: string): boolean => {
    try {
      homeSites(watch, resolveLinks(folder).path, env)
      return true
    } catch {
      // What was found up to the failure is all there is to go by.
      return false
    }
  }
  if (named === undefined || !looksAt(named)) for (const folder of [cwd, env.CLAUDE_PROJECT_DIR || cwd]) looksAt(folder)
  return watch.failsClosed
}

/** The guard to name when a call cannot be checked. */
function guardOf(sites: readonly Site[]): Switch {
  if (sites.some(({hasBeats}) => hasBeats)) return 'takt'
  if (sites.some(({ledger}) => ledger !== undefined)) return 'andon'
  return sites.some(({hasGate, lock}) => hasGate && lock === undefined) ? 'gate' : 'run'
}

function isDiscarded({path}: Write): boolean {
  return path === '/dev/null'
}

/** `werk takt check` has to get through, since every error points to it, and so does a look at the broken file. */
function onlyAsksWerk({commands}: ToolCall): boolean {
  const looks = /^(?:cd|cat|echo|grep|head|ls|nl|tail)$/
  return (
    commands.length > 0 && commands.every((words) => looks.test(words[0] ?? '') || werkArguments(words) !== undefined)
  )
}

function askPerson(concern: string, {agent}: Payload): Objection {
  const reason = `werk: this call ${concern}.`
  if (agent === 'claude') return {kind: 'ask', reason: `${reason} A person has to allow it.`}
  return {kind: 'deny', reason: `${reason} Ask a person to do it. ${wayOut('all')}`}
}

function failure(thrown: unknown, guard: Switch): Objection {
  const {message, reason, hint} =
    thrown instanceof WerkError ? thrown : {...asWerkError(thrown), message: messageOf(thrown), reason: undefined}
  const cause = [message, reason].filter(Boolean).join('\n')
  return {
    kind: 'deny',
    reason: `${guard === 'takt' ? 'takt' : 'werk'}: this call cannot be checked, so it is denied.\n${cause}\n${hint}\n${wayOut(guard)}`,
  }
}
