import {renameSync} from 'node:fs'
import {join} from 'node:path'
import {checkAgents, defaultAgent, resolveAgent} from '../../agents/agent.ts'
import {fenced, fillBrief} from '../../agents/brief.ts'
import {Budget, NOTHING_SPENT} from '../../agents/budget.ts'
import type {Role} from '../../agents/role.ts'
import {gateCommandsIn} from '../../checks/project-commands.ts'
import {loadSettings} from '../../config/settings.ts'
import {consult, readingSlot} from '../../contest/consult.ts'
import {badUsage, EXIT, WerkError} from '../../errors.ts'
import {filesIn} from '../../git/files.ts'
import {currentRef, settledHead} from '../../git/head.ts'
import {temporaryStore} from '../../git/object-store.ts'
import type {Repo} from '../../git/repo.ts'
import {treeOf} from '../../git/trees.ts'
import {lockCompile, scoperLogs, scoperStoreName} from '../../plan/compile/workspace.ts'
import {RUNS_FOLDER} from '../../plan/record/folder.ts'
import {keepOutOfGit, newRunId, runDir} from '../../plan/record/runs.ts'
import {describeProblem} from '../../problems.ts'
import {deadline} from '../../process/awake-clock.ts'
import {toolchainsWith} from '../../scripts/toolchains.ts'
import {openPool} from '../../slots/pool.ts'
import {ignoreFolder, writeAtomically} from '../../store/files.ts'
import {recordJson} from '../../store/python-json.ts'
import {type CompiledDesign, compileDesign} from '../compile.ts'
import {DESIGN_FILE} from '../record/folder.ts'
import {validateDesign} from '../rules/validate.ts'
import template from './designer.md' with {type: 'text'}
import {designFrom, type Table, tableSchema} from './table.ts'

const DESIGNER: Role<Table> = {name: 'designer', access: 'read', answer: tableSchema}
// The second dispatch is for mending a table that breaks a rule.
const LIMITS = {dispatches: 2, usd: 4, minutes: 15}

export interface DraftRequest {
  readonly statement: string
  readonly agent?: string | undefined
  readonly model?: string | undefined
  readonly usd?: number | undefined
  readonly signal: AbortSignal
  readonly onProgress: (line: string) => void
}

/** Has a read-only agent draft a design for the branch that is checked out, and compiles it. */
export async function draftDesign(repo: Repo, request: DraftRequest): Promise<CompiledDesign> {
  const statement = request.statement.trim()
  if (statement === '') throw badUsage('The change is blank', 'Say in quotes what should change.')
  const [head, ref] = await Promise.all([settledHead(repo), currentRef(repo)])
  if (ref === 'HEAD') {
    const hint = 'Switch to the branch that the work should end up on.'
    throw new WerkError('No branch is checked out, so the design would have no target', {code: 'detached-head', hint})
  }
  const runId = newRunId(repo)
  const dir = runDir(repo, runId)
  using _alive = await lockCompile(repo, runId)
  const frame = {
    runId,
    statement,
    problemRef: `${RUNS_FOLDER}/${runId}/problem.md`,
    target: ref.slice('refs/heads/'.length),
  }
  const budget = new Budget({...LIMITS, usd: request.usd ?? LIMITS.usd}, NOTHING_SPENT)
  const typed = await askDesigner(repo, {...request, statement}, {runId, head, budget}, (table) =>
    designFrom(table, frame),
  )

  keepOutOfGit(repo)
  ignoreFolder(dir)
  writeAtomically(join(dir, 'problem.md'), `${statement}\n`)
  renameSync(scoperLogs(repo, runId), join(dir, 'logs'))
  const casting = {builders: request.agent === undefined ? undefined : [request.agent]}
  const compiled = await compileDesign(repo, typed, {state: {casting}})
  if (!('problems' in compiled)) return {...compiled, drafting: budget.spent}
  // It was paid for, and a person may mend it.
  writeAtomically(join(dir, DESIGN_FILE), recordJson(typed))
  return {...compiled, draft: join(dir, DESIGN_FILE)}
}

async function askDesigner(
  repo: Repo,
  {statement, onProgress, ...request}: DraftRequest,
  {runId, head, budget}: {readonly runId: string; readonly head: string; readonly budget: Budget},
  expand: (table: Table) => object,
): Promise<object> {
  const settings = loadSettings(repo)
  const agent = resolveAgent(request.agent ?? settings.plan.agents?.[0] ?? defaultAgent(), settings, request.model)
  await checkAgents([agent])
  using store = temporaryStore(repo, scoperStoreName(runId))
  const [tree, pool, files] = await Promise.all([treeOf(store, head), openPool(store, settings), filesIn(repo)])
  using slot = await readingSlot(pool, {commit: head, tree}, request.signal)
  using inTime = deadline(LIMITS.minutes, request.signal)
  const site = {runId, budget, logs: scoperLogs(repo, runId), signal: inTime.signal}
  const toolchains = [...toolchainsWith()].map(([name, {executables}]) => `${name}: ${executables.join(' ')}`)
  const parts = {
    statement: fenced(statement),
    toolchains: fenced(toolchains.join('\n')),
    commands: fenced((await gateCommandsIn(slot, tree)).join('\n') || '(none)'),
  }
  const ask = (repair: string): ReturnType<typeof consult<Table>> => {
    const brief = fillBrief(template, {...parts, repair})
    return consult(site, {name: 'designer', agent, role: DESIGNER, brief, slot, wantedUsd: budget.freeUsd})
  }

  onProgress(`${agent.name} is reading the repository`)
  const first = await ask('')
  request.signal.throwIfAborted()
  if ('setback' in first) {
    throw new WerkError(`${agent.name} did not return a design`, {
      code: `agent-${first.setback.kind}`,
      reason: `${inTime.signal.aborted ? `It took more than ${LIMITS.minutes} minutes` : first.setback.reason}\nIts log is in ${site.logs}`,
      hint: 'Try again, or write the design yourself and give it to: werk plan compile --spec FILE',
      exit: EXIT.unmeasured,
    })
  }
  const validation = validateDesign(expand(first.answer), files)
  if (!('problems' in validation)) return expand(first.answer)

  onProgress(`Its table breaks the rules, so ${agent.name} is mending it`)
  const problems = fenced(validation.problems.map(describeProblem).join('\n'))
  const table = fenced(JSON.stringify(first.answer), 'json')
  const second = await ask(
    `\n## Mend this table\n\nIt was rejected. Answer with all of it again.\n\n${table}\n\n${problems}\n`,
  )
  request.signal.throwIfAborted()
  return expand('answer' in second ? second.answer : first.answer)
}
