import {join} from 'node:path'
import * as z from 'zod'
import {quoted} from '../../agents/brief.ts'
import type {Role} from '../../agents/role.ts'
import {gateCommands} from '../../checks/project-commands.ts'
import {readGap, type Stage} from '../../ledger/docs.ts'
import {globsOf, type Wire, wireOfGap} from '../../ledger/stream.ts'
import {GAP_KINDS, wireId} from '../../ledger/terms.ts'
import {maskSecrets} from '../../secrets.ts'
import {namesIn, readText} from '../../store/files.ts'
import {count} from '../../words.ts'
import {quotedOrNone} from '../propose/propose.ts'
import type {NewGap} from '../record/schemas.ts'
import {describeContract, requestFor, type Survey} from '../site.ts'
import {readBrief} from '../topology/brief.ts'
import {ask} from '../verify/panel/ask.ts'
import type {ProofRequest} from '../verify/proof.ts'
import {Rig} from '../verify/rig.ts'
import {TreeFiles} from '../verify/tree-files.ts'
import {type Halt, setBack} from './halt.ts'
import template from './scanner.md' with {type: 'text'}
import type {Session} from './session.ts'

const MOST_GAPS = 5
const MOST_KNOWN_SHOWN = 200
const MOST_USD = 2

const findingsSchema = z.object({
  gaps: z.array(
    z.object({title: z.string().trim().min(1).max(300), kind: z.enum(GAP_KINDS), file: z.string(), detail: z.string()}),
  ),
})
const SCANNER: Role<z.infer<typeof findingsSchema>> = {name: 'scanner', access: 'read', answer: findingsSchema}

/** A stage is scanned again only once it has changed. */
export function isScanDue(session: Session, seen: Survey, stage: Stage): boolean {
  if (session.place.settings.gapSource === 'befund-brief')
    return unfiled(session, seen, fromBrief(session, stage)).length > 0
  const {scanned, terms} = session.state
  const fingerprint = seen.content.fingerprint(stage)
  return (
    session.agent !== undefined &&
    terms.scan !== false &&
    fingerprint !== undefined &&
    scanned[stage.title] !== fingerprint
  )
}

export async function scan(session: Session, seen: Survey, stage: Stage): Promise<Halt | undefined> {
  session.onProgress(`${stage.title}: scanning`)
  const found =
    session.place.settings.gapSource === 'befund-brief'
      ? fromBrief(session, stage)
      : await fromScanner(session, seen, stage)
  if ('state' in found) return found
  const slugs = unfiled(session, seen, found).map((gap) => session.writer.addGap(gap))
  session.hasMeasured = true
  session.save({scanned: {...session.state.scanned, [stage.title]: seen.content.fingerprint(stage) ?? ''}})
  session.onProgress(
    `${stage.title}: ${count(slugs.length, 'new gap')}${slugs.length > 0 ? `: ${slugs.join(', ')}` : ''}`,
  )
  return undefined
}

function fromBrief({place}: Session, stage: Stage): NewGap[] {
  return readBrief(place).gaps.filter((gap) => gap.stage === stage.title)
}

async function fromScanner(session: Session, seen: Survey, stage: Stage): Promise<NewGap[] | Halt> {
  const lone: Wire = {id: wireId(stage.title, stage.title), from: stage, to: stage}
  const request = requestFor(
    session,
    seen,
    wireOfGap(seen.ledger.stages, {stage: stage.title, wire: undefined}) ?? lone,
  )
  const asked = await ask(request, {
    role: SCANNER,
    template,
    values: {
      stage: quoted(`${stage.title}: ${globsOf(stage).join(', ')}\n${stage.body.trim()}`),
      contract: quoted(describeContract(request.contract)),
      failures: quotedOrNone(await failingChecks(session, seen, request)),
      known: quotedOrNone(knownTitles(session, seen).slice(-MOST_KNOWN_SHOWN).join('\n')),
    },
    prose: ({gaps}) => gaps.flatMap(({title, detail}) => [title, detail]),
    shares: Math.max(1, session.budget.freeUsd / MOST_USD),
  })
  if ('setback' in asked)
    return setBack(`${stage.title} could not be scanned (--no-scan leaves that out)`, asked.setback)
  // A finding that points to no file of this stage is made up, or is another stage's.
  const files = new Set(seen.content.filesOf(stage))
  return asked.answer.gaps
    .filter(({file}) => files.has(file.replace(/^\.\/|(?::\d+)+$/g, '')))
    .slice(0, MOST_GAPS)
    .map(({title, kind, file, detail}) => ({title, kind, stage: stage.title, body: `In ${file}:\n\n${quoted(detail)}`}))
}

/** The scanner cannot run anything, so werk runs the project's checks for it, once for each state of the code. */
async function failingChecks(
  {repo, pool, checked}: Session,
  {content}: Survey,
  request: ProofRequest,
): Promise<string> {
  const everything = {title: '', paths: ['.']}
  const key = content.fingerprint(everything) ?? ''
  if (checked.has(key)) return checked.get(key) ?? ''
  using rig = new Rig(request, await TreeFiles.of(pool.store, request.revision.tree))
  const failures: string[] = []
  for (const command of gateCommands({root: repo.root, files: content.filesOf(everything)}, pool.settings)) {
    request.onProgress?.(`running ${command}`)
    const {run, finding} = await rig.run(command)
    if (finding === 'failed') failures.push(`$ ${run.command}\n${run.output}`)
  }
  checked.set(key, failures.join('\n\n'))
  return failures.join('\n\n')
}

function unfiled(session: Session, seen: Survey, gaps: readonly NewGap[]): NewGap[] {
  const keyOf = (title: string): string =>
    maskSecrets(title)
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, ' ')
      .trim()
  const known = new Set(knownTitles(session, seen).map(keyOf))
  return gaps.filter(({title}) => !known.has(keyOf(title)) && known.add(keyOf(title)))
}

/** A gap that a person has retired stays so. */
function knownTitles({place}: Session, {ledger}: Survey): string[] {
  const folder = join(place.dir, 'retired/gaps')
  const retired = namesIn(folder).flatMap(
    (name) => (name.endsWith('.md') && readGap(name, readText(join(folder, name)) ?? '')) || [],
  )
  return [...retired, ...ledger.gaps].map(({title}) => title)
}
