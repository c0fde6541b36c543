// A step that does not exist yet is written by an agent that only reads, and runs only as the text that was verified.
import {dirname, join} from 'node:path'
import * as z from 'zod'
import {fenced, fillBrief} from '../../agents/brief.ts'
import type {Role} from '../../agents/role.ts'
import {freshLog} from '../../contest/site.ts'
import type {Revision} from '../../git/trees.ts'
import {runScript} from '../../scripts/run-script.ts'
import {staysInside} from '../../slots/included-files.ts'
import type {Slot} from '../../slots/pool.ts'
import {readText, remove, writeAtomically} from '../../store/files.ts'
import {sha256} from '../../store/hash.ts'
import {count} from '../../words.ts'
import type {Node} from '../design/design.ts'
import {invocationOf} from '../design/languages.ts'
import {entryOf, type State} from '../record/state.ts'
import {earlierCopy, pinnedText, projectsOwn, type StepFile, stepFileOf} from '../record/step-files.ts'
import template from './author.md' with {type: 'text'}
import {ask} from './reader.ts'
import {Halted, type Session} from './session.ts'
import {inSlot, poolFor} from './workplace.ts'

const AUTHOR: Role<{source: string}> = {name: 'author', access: 'read', answer: z.object({source: z.string().min(1)})}

/** The verified text of a node's step. It is written, or verified again after an edit, if need be. */
export async function authoredStep(session: Session, node: Node, base: () => Promise<Revision>): Promise<string> {
  const {run} = session
  const step = stepFileOf(run, node)
  if (step === undefined) throw new Error(`${node.id} has no author`)
  const {file, contract} = step
  const known = entryOf(run.state.steps, node.id)
  const own = projectsOwn(run, step)
  const isOwnNew = own !== undefined && sha256(own) !== known?.own
  const pinned = pinnedText(run, node)
  if (pinned !== undefined && !isOwnNew) return pinned

  let record: State['steps'][string] = known?.contract === contract ? known : {contract, tries: 0}
  const note = (change: Partial<typeof record>): void => {
    record = {...record, ...change}
    session.save({steps: {...run.state.steps, [node.id]: record}})
  }
  const put = (text: string | undefined): void => {
    const old = readText(file)
    // It may be a person's.
    if (old !== undefined) writeAtomically(earlierCopy(file, old), old)
    if (text === undefined) remove(file)
    else writeAtomically(file, text)
  }
  if (isOwnNew) put(own)
  else if (known !== undefined && known !== record) put(undefined)
  note({own: own && sha256(own)})

  const tip = await base()
  for (;;) {
    const text = readText(file)
    if (text !== undefined && sha256(text) !== record.sha256) {
      session.onProgress(node.id, 'verifying its step')
      note({problem: await problemOf(session, node, step, text, tip), sha256: sha256(text)})
    }
    if (text !== undefined && record.problem === undefined) return text
    if (record.tries > (node.retries ?? 0)) break
    session.onProgress(node.id, 'writing its step')
    const {source} = await ask(session, node, tip, AUTHOR, briefFor(node, step, text, record.problem))
    put(source)
    note({tries: record.tries + 1})
  }
  const [problem = 'its file is gone', ...tail] = record.problem?.split('\n') ?? []
  const reason = `AUTHOR CONTRACT: after ${count(record.tries, 'try', 'tries')}, ${problem}.`
  const hint = `Mend ${file} yourself, or raise the node's "retries".`
  throw new Halted({kind: 'contract', reason, tail: tail.join('\n'), hint})
}

export function placeStep({root}: Slot, {path}: StepFile, text: string): void {
  const file = join(root, path)
  if (!staysInside(dirname(file))) throw new Halted({kind: 'contract', reason: `A link is in the way of ${path}.`})
  writeAtomically(file, text)
}

function sampleCommandOf({script}: Node): string {
  const {interpreter, options, file} = invocationOf(script?.command ?? '')
  return [interpreter, ...options, file, ...(script?.author?.sample.args ?? [])].join(' ')
}

/** Why a text will not do, with the output that shows it on further lines. */
function problemOf(
  session: Session,
  node: Node,
  step: StepFile,
  text: string,
  tip: Revision,
): Promise<string | undefined> {
  const {id, script} = node
  const trials = [
    {
      what: 'syntax',
      command: step.language.syntaxCheck(invocationOf(script?.command ?? '').interpreter, step.path),
      expectExit: [0],
    },
    {
      what: 'sample',
      command: sampleCommandOf(node),
      expectExit: script?.author?.sample.expectExit ?? [],
      schema: script?.parse === 'exit-only' ? undefined : node.output_schema,
    },
  ]
  const place = {name: id, revision: tip, commands: [sampleCommandOf(node)], pool: poolFor(session, node)}
  return inSlot(session, place, async (slot) => {
    placeStep(slot, step, text)
    for (const {what, ...trial} of trials) {
      const {status, reason, check} = await runScript(slot, {
        ...trial,
        log: freshLog(session, `${id}.${what}`),
        signal: session.signal,
      })
      if (status === 'passed') continue
      // The toolchain has been probed, so a program or a timeout that it runs into is the step's own doing.
      if (check.finding === 'no-service' || check.finding === 'not-prepared')
        throw new Halted({
          kind: 'environment',
          reason: `Its step could not be tried: ${reason}.`,
          tail: check.tail,
          log: check.log,
        })
      return `its ${what} check failed: ${reason}\n${check.tail}`
    }
    return readText(join(slot.root, step.path)) === text ? undefined : 'its sample changed the step itself'
  })
}

function briefFor(node: Node, {language}: StepFile, rejected: string | undefined, problem: string | undefined): string {
  const {command = '', expectExit = [], parse, author} = node.script ?? {}
  const schema = fenced(JSON.stringify(node.output_schema), 'json')
  return fillBrief(template, {
    ...{language: language.title, purpose: fenced(author?.purpose ?? ''), command: fenced(command)},
    ...{exits: expectExit.join(' or '), sampleExits: author?.sample.expectExit.join(' or ') ?? ''},
    output: parse === 'exit-only' ? 'Only its exit counts.' : `Its stdout is one JSON object that fits:\n\n${schema}`,
    sample: fenced(sampleCommandOf(node)),
    earlier: rejected && problem ? `\n## A try that was rejected\n\n${fenced(rejected)}\n\n${fenced(problem)}\n` : '',
  })
}
