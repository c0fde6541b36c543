// The run guard for a builder that werk has started. It only warns early: the builder's diff is judged afterwards.

import {dirname, join, resolve} from 'node:path'
import {type BuilderRules, ledgerBeside, readBuilderRules} from '../../engine/agents/builder-rules.ts'
import {UNKNOWN} from '../../engine/globs.ts'
import {isWithin, resolveLinks} from '../../engine/store/links.ts'
import {Budget} from '../budget.ts'
import type {HookRequest, Objection} from '../case.ts'
import {describeCall} from '../describe-call.ts'
import type {Payload} from '../payload.ts'
import {decisionIn} from '../self-guard.ts'
import {lacksPath, type ToolCall} from '../tool-call.ts'
import {isFolderChange} from '../write.ts'
import {breachesIn, exceptIgnored, exceptTidying, explainBreach, isScratch, quoted} from './scope.ts'

export async function guardBuilder(
  payload: Payload,
  file: string,
  {env, isDryRun}: HookRequest,
): Promise<Objection | undefined> {
  const stored = readBuilderRules(file)
  const rules = {...stored, root: resolveLinks(stored.root).path, checkout: resolveLinks(stored.checkout).path}
  const call = await describeCall(payload, {
    env,
    budget: new Budget(),
    isWatched: (folder) => isWithin(folder, rules.root),
  })
  if (call === undefined) return undefined

  let problem: string | undefined
  if (call.dispatch === undefined) problem = writeProblem(call, rules, resolveLinks(file).path, env)
  else {
    const folder = ledgerBeside(file)
    const log = {
      folder,
      lock: join(folder, 'lock'),
      phase: rules.candidate,
      budget: rules.dispatches ?? Number.POSITIVE_INFINITY,
    }
    problem = await (await import('./dispatch-log.ts')).claimDispatch(log, call, {isDryRun})
  }
  if (problem === undefined) return undefined
  // Nobody is there to ask, and the builder is not told of a switch that it has no business with.
  const wayOut = 'If the change cannot be made within these rules, stop and say why.'
  return {kind: 'deny', reason: `werk: run '${rules.runId}', candidate '${rules.candidate}': ${problem} ${wayOut}`}
}

function writeProblem(call: ToolCall, rules: BuilderRules, file: string, env: NodeJS.ProcessEnv): string | undefined {
  if (lacksPath(call)) return 'this call names no file path, so it cannot be checked. Name one.'
  const decision = decisionIn({...call, variables: []})
  if (decision !== undefined) return `this call ${decision}.`

  const {root, checkout} = rules
  const slots = resolve(root, '../../..')
  const known = call.writes.filter(({path, effect}) => !path.includes(UNKNOWN) && effect !== 'lock')
  const elsewhere = `Write in ${quoted(root)} or in the temp folder.`
  for (const {path} of known.filter((write) => !isWithin(write.path, root))) {
    if (isWithin(path, checkout)) return `${quoted(path)} is in the user's checkout, the shared tree. ${elsewhere}`
    if (slots.endsWith('/slots') && isWithin(path, slots) && !isWithin(path, dirname(root)))
      return `${quoted(path)} is in a sibling's slot. ${elsewhere}`
    if (path.startsWith(file) || !isScratch(path, env)) return `${quoted(path)} is outside your slot. ${elsewhere}`
  }
  const files = known.filter((write) => isWithin(write.path, root) && !isFolderChange(write))
  const [breach] = exceptTidying(root, exceptIgnored(root, breachesIn(root, files, rules)))
  return breach && explainBreach(breach, rules)
}
