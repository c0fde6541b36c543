import {isDeepStrictEqual} from 'node:util'
import pLimit from 'p-limit'
import {checkAgents} from '../../agents/agent.ts'
import type {Limits} from '../../agents/budget.ts'
import {runCheck} from '../../checks/run-check.ts'
import {MOST_CANDIDATES} from '../../config/limits.ts'
import {loadSettings} from '../../config/settings.ts'
import {freshLog} from '../../contest/site.ts'
import {asWerkError, EXIT, WerkError} from '../../errors.ts'
import {git} from '../../git/git.ts'
import type {Revision} from '../../git/trees.ts'
import {schedule, type Work} from '../../scheduler.ts'
import {defined} from '../../values.ts'
import {type Job, jobOf, type Node} from '../design/design.ts'
import {missingSkill, readSkill} from '../design/skills.ts'
import {probeToolchains, type ToolchainProbe} from '../design/toolchains.ts'
import {castOf} from '../record/cast.ts'
import {type DesignRun, requireWaves, resultOf, saveState} from '../record/runs.ts'
import {entryOf, type Halt, type Result, type State} from '../record/state.ts'
import {type DesignView, viewOf} from '../view/view.ts'
import {authoredStep} from './author.ts'
import {integrate, openIntegration, targetRevision} from './integration.ts'
import {finishMove} from './move-branch.ts'
import {finish, isHandled, mergeNode} from './promote.ts'
import {readNode} from './reader.ts'
import {buildNode, type Retry} from './row.ts'
import {preflightNode, scriptNode} from './script.ts'
import {Halted, openSession, type Session, type Watcher} from './session.ts'
import {smokeNode} from './smoke.ts'
import {inSlot} from './workplace.ts'

export interface RunRequest extends Watcher, Retry {
  readonly casting: State['casting']
  readonly limits: Partial<Limits>
}

/** Takes an approved design as far as it can go. What is finished is never done again. */
export async function runDesign(run: DesignRun, request: RunRequest): Promise<DesignView> {
  requireWaves(run)
  const {state} = viewOf(run, false)
  if (state === 'unapproved' || state === 'done') return viewOf(run, false)
  const settings = loadSettings(run.repo)
  const casting = {...run.state.casting, ...defined(request.casting)}
  const due = run.design.nodes.filter(({id}) => resultOf(run, id) === undefined)
  await checkAgents(due.flatMap(castOf(settings, casting).allOf))
  saveState(run, {
    ...{status: 'running', launched: run.sha256, halt: undefined, casting},
    limits: {...run.state.limits, ...defined(request.limits)},
    results: Object.fromEntries(Object.entries(run.state.results).filter(([id]) => resultOf(run, id))),
  })

  using session = await openSession(run, settings, request)
  const halt = await haltOf(session, async () => {
    await finishMove(session)
    await checkGround(session, due)
    await openIntegration(session)
    const halt = await schedule(workOf(session, request))
    if (halt !== undefined) throw new Halted(halt)
    await finish(session, (node, work) => asNode(session, node, work))
  })
  session.save({status: halt === undefined ? 'done' : 'halted', halt})
  return viewOf(run, false)
}

/** Finds what is missing before anything is paid for. */
async function checkGround(session: Session, due: readonly Node[]): Promise<void> {
  const {run} = session
  const skill = due.flatMap(({skills = []}) => skills).find((name) => !readSkill(run.repo, name))
  if (skill !== undefined)
    throw new Halted({kind: 'environment', reason: `A node cannot start: ${missingSkill(skill)}.`})
  const [probes] = await Promise.all([
    probeToolchains(run.repo, {...run.design, nodes: [...due]}),
    git(['var', 'GIT_COMMITTER_IDENT'], {cwd: run.repo.root}),
  ])
  for (const probe of probes) {
    if (probe.status === 'present' || (probe.status === 'not-probed' && (await passesInSlot(session, probe)))) continue
    const reason = `The toolchain ${probe.name} is missing: "${probe.command}" fails.`
    throw new Halted({kind: 'environment', reason, hint: 'Install it, or give it another probe under "toolchains".'})
  }
}

/** A design's own probe may be a model's command, so it is confined like a check. */
async function passesInSlot(session: Session, {name, command}: ToolchainProbe): Promise<boolean> {
  const place = {name: `toolchain.${name}`, revision: await targetRevision(session), commands: [command]}
  const request = {command, log: freshLog(session, place.name), signal: session.signal}
  return (await inSlot(session, place, (slot) => runCheck(slot, request))).exit === 0
}

function workOf(session: Session, retry: Retry): Work<Halt>[] {
  const {run, graph} = session
  const inWaves = pLimit(MOST_CANDIDATES)
  // Nothing has shown the scopes of nodes outside the waves to be disjoint.
  const outsideWaves = pLimit(1)
  const piece = (id: string, after: readonly string[], node: Node, work: () => Promise<unknown>): Work<Halt> => ({
    id,
    after,
    run: async () => (resultOf(run, node.id) ? undefined : haltOf(session, () => asNode(session, node, work))),
  })
  return graph.sorted.flatMap((node) => {
    const limit = node.wave === undefined && node.writeScope?.length ? outsideWaves : inWaves
    const take = (): Promise<void> => limit(() => takeNode(session, node, retry))
    if (!node.script?.author) return piece(node.id, node.depends_on, node, take)
    // A step is written early, so that one that cannot be is known before most rows are paid for.
    const consents = graph.sorted.filter((each) => each.kind === 'human-gate' && graph.descends(node, each))
    const write = (): Promise<string> => authoredStep(session, node, () => integrate(session, []))
    const authoring = piece(
      `${node.id} author`,
      consents.map(({id}) => id),
      node,
      write,
    )
    return [authoring, piece(node.id, [...node.depends_on, authoring.id], node, take)]
  })
}

async function takeNode(session: Session, node: Node, retry: Retry): Promise<void> {
  const {run, signal} = session
  const {id, when} = node
  const key = run.keys.get(id) ?? ''
  signal.throwIfAborted()
  const jobs: Record<Job, () => Promise<Omit<Result, 'key'>>> = {
    human: async () => {
      if (entryOf(run.state.consents, id) === key) return {status: 'done', summary: 'approved'}
      throw new Halted({kind: 'pause', reason: node.goal, asks: key})
    },
    merge: () => mergeNode(session, node),
    preflight: async () => preflightNode(session, node, await baseOf(session, node)),
    script: async () => scriptNode(session, node, await baseOf(session, node)),
    smoke: async () => smokeNode(session, node, await baseOf(session, node), isHandled(session, node, 'passed', false)),
    read: async () => readNode(session, node, await baseOf(session, node)),
    write: async () => buildNode(session, node, await baseOf(session, node), retry),
  }
  const isOff = when !== undefined && !isDeepStrictEqual(resultOf(run, when.node)?.output?.[when.field], when.equals)
  const result = isOff
    ? ({status: 'skipped', summary: `${when.node}.${when.field} is not ${JSON.stringify(when.equals)}`} as const)
    : await jobs[jobOf(node)]()
  session.save({results: {...run.state.results, [id]: {...result, key}}})
  session.onProgress(id, `${result.status}: ${result.summary}`)
}

/** The integration branch with the work of all that a node comes after. Rows that come after the same share it. */
function baseOf(session: Session, node: Node): Promise<Revision> {
  const {run, graph, bases} = session
  const before = graph.sorted.filter((each) => graph.descends(node, each) && resultOf(run, each.id)?.work)
  if (node.wave === undefined) return integrate(session, before)
  const key = [node.wave, ...before.map(({id}) => id)].join(' ')
  const base = bases.get(key) ?? integrate(session, before)
  bases.set(key, base)
  return base
}

/** Names the node in whatever stops its work. */
async function asNode<T>(session: Session, {id}: Node, work: () => Promise<T>): Promise<T> {
  try {
    return await work()
  } catch (error) {
    const halt = asHalt(session, error)
    throw new Halted({...halt, node: halt.node ?? id})
  }
}

function haltOf(session: Session, work: () => Promise<unknown>): Promise<Halt | undefined> {
  return work().then(
    () => undefined,
    (error: unknown) => asHalt(session, error),
  )
}

function asHalt({signal, budget}: Session, error: unknown): Halt {
  if (signal.aborted) {
    return budget.outOfTime
      ? {kind: 'budget', reason: `It is not finished, and ${budget.outOfTime.reason}.`}
      : {kind: 'interrupted', reason: 'Interrupted. What was finished is kept.'}
  }
  if (error instanceof Halted) return error.halt
  const {message, reason, hint, exit, code} = asWerkError(error)
  if (code === 'bug' && !(error instanceof WerkError)) throw error
  return {kind: exit === EXIT.refused ? 'contract' : 'environment', reason: `${message}.`, tail: reason, hint}
}
