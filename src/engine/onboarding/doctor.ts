import {defaultAgent, describeAgent, resolveAgent} from '../agents/agent.ts'
import {CLIS, checkReady, installedClis, shellOf} from '../agents/built-in.ts'
import {loadSettings, parseSettings, type Settings, settingsFileIn} from '../config/settings.ts'
import {asWerkError} from '../errors.ts'
import {filesIn} from '../git/files.ts'
import {gitVersion, settledHead} from '../git/head.ts'
import {findRepo, openRepo, type Repo} from '../git/repo.ts'
import {isNoReferee} from '../plan/workflow/cast.ts'
import {findSandbox, type Sandbox} from '../process/confine.ts'
import {makePoolDir} from '../slots/cache.ts'
import {diskUse, IDLE_DAYS, pooledSlots} from '../slots/inventory.ts'
import {installsOfCheckout} from '../slots/setup.ts'
import {count, megabytes} from '../words.ts'

export interface Diagnosis {
  readonly name: string
  readonly status: 'ok' | 'warning' | 'problem'
  readonly detail: string
  readonly hint?: string | undefined
}

type Finding = Omit<Diagnosis, 'name'>

const SANDBOX_HINT = 'Install bubblewrap and socat, and allow unprivileged user namespaces.'

/** Looks at everything that a run depends on. It calls no model and runs none of the project's commands. */
export async function examine(folder: string): Promise<Diagnosis[]> {
  const repo = findRepo(folder)
  const sandbox = await findSandbox()
  let settings = parseSettings('')
  const settingsCheck = await diagnose('settings', async () => {
    if (repo !== undefined) settings = loadSettings(repo)
    return ok((repo && settingsFileIn(repo)) ?? 'no werk.yaml, so the defaults apply')
  })

  const {agents = [defaultAgent()], referee = defaultAgent()} = settings.plan
  const used = [...agents, ...(isNoReferee(referee) ? [] : [referee])]
  return Promise.all([
    diagnose('git', async () => ok(await gitVersion(folder))),
    diagnose('repository', async () =>
      ok(`${openRepo(folder).root} at ${(await settledHead(openRepo(folder))).slice(0, 12)}`),
    ),
    settingsCheck,
    ...[...new Set([...used, ...installedClis(), ...Object.keys(settings.agents)])].map(async (name) => {
      const diagnosis = await diagnose(`agent ${name}`, () => examineAgent(name, settings, sandbox))
      // An agent that nothing uses by default stops no run.
      return diagnosis.status === 'problem' && !used.includes(name)
        ? {...diagnosis, status: 'warning' as const}
        : diagnosis
    }),
    diagnose('checks', async () => examineConfinement(settings, sandbox)),
    ...(repo === undefined
      ? []
      : [diagnose('setup', () => examineSetup(repo, settings)), diagnose('slots', () => examineSlots(repo))]),
  ])
}

export async function diagnose(name: string, look: () => Promise<Finding>): Promise<Diagnosis> {
  try {
    return {name, ...(await look())}
  } catch (error) {
    const {message, reason, hint} = asWerkError(error)
    return {name, status: 'problem', detail: [message, reason].filter(Boolean).join('\n'), hint}
  }
}

function ok(detail: string): Finding {
  return {status: 'ok', detail}
}

async function examineAgent(name: string, settings: Settings, sandbox: Sandbox | undefined): Promise<Finding> {
  const agent = resolveAgent(name, settings)
  if (agent.kind === 'command') return ok(`command: ${agent.command}`)
  const detail = `${describeAgent(agent)}, login: ${await checkReady(agent)}${CLIS[agent.kind].countsDollars ? '' : ', cost: not reported'}`
  const shell = shellOf(agent, sandbox)
  if (shell !== 'checks-only') return ok(`${detail}, shell: ${shell}`)
  return {status: 'warning', detail: `${detail}. Without a sandbox it may run only the checks.`, hint: SANDBOX_HINT}
}

function examineConfinement({checks}: Settings, sandbox: Sandbox | undefined): Finding {
  if (checks.confine && sandbox !== undefined) return ok(`confined by ${sandbox.name}`)
  const hint = checks.confine ? SANDBOX_HINT : 'Remove "confine: false" from werk.yaml.'
  return {status: 'warning', detail: "they run a model's code with your rights", hint}
}

async function examineSetup(repo: Repo, settings: Settings): Promise<Finding> {
  return ok(installsOfCheckout(repo, settings, await filesIn(repo)).join('\n') || 'nothing to install')
}

async function examineSlots(repo: Repo): Promise<Finding> {
  const dir = makePoolDir(repo)
  const slots = count(pooledSlots(dir).length, 'slot')
  return ok(
    `${slots}, ${megabytes(await diskUse([dir]))}, in ${dir}\nIdle ones go after ${IDLE_DAYS} days, or with: werk plan sweep --apply`,
  )
}
