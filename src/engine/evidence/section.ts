// The VERIFICATION section of a pull request. Text from a repository or a model is only ever shown as code.
import {fenced} from '../agents/brief.ts'
import {describeInspection, type Inspection} from '../browser/inspection.ts'
import type {Receipt} from '../gate/receipts.ts'
import type {StageResult} from '../gate/verdict.ts'
import {describeCounts, describeSurvivors, diffOf, groupSkipped} from '../mutation/describe.ts'
import type {Mutation} from '../mutation/mutate.ts'
import {runsMutation} from '../mutation/trials/trial.ts'
import {maskSecrets} from '../secrets.ts'
import {clip, count, lastLines, someOf} from '../words.ts'
import type {Proof} from './proof.ts'
import type {Evidence} from './records.ts'

const MOST_MARKS_SHOWN = 20

export interface Facts {
  readonly tree: string
  /** Paths below these two are shortened, since they would name the user's home folder. */
  readonly root: string
  readonly slots: string
  readonly gate: Pick<Receipt, 'mode' | 'stages'> | null
  readonly records: readonly Evidence[]
  /** The lines of a log in which the test runner counted its tests. */
  readonly tallyOf: (log: string) => readonly string[]
}

export function sectionOf({tree, root, slots, gate, records, tallyOf}: Facts): string {
  const orElse = (parts: readonly string[], none: string): readonly string[] => (parts.length > 0 ? parts : [none])
  const paragraphs = [
    '## VERIFICATION',
    `Measured by werk on tree ${code(tree)}.`,
    ...(gate === null ? ['**Gate**: NOT VERIFIED. No pass is on record for this tree.'] : gateParts(gate, tallyOf)),
    ...orElse(
      records.flatMap((each) => (each.kind === 'change' ? proofParts(each.proof, each.attempts) : [])),
      '**Test written first**: SKIP (not on record)',
    ),
    ...orElse(
      records.flatMap((each) => (each.kind === 'mutation' ? mutationParts(each) : [])),
      mutationStage(gate, tallyOf),
    ),
    ...orElse(
      records.flatMap((each) => (each.kind === 'browser' ? browserParts(each) : [])),
      '**Browser verification**: SKIP (no page was given)',
    ),
  ]
  return maskSecrets(paragraphs.join('\n\n'))
    .replaceAll(`${root}/`, '')
    .replace(new RegExp(`${RegExp.escape(slots)}/measure-\\d+/[^/]+/`, 'g'), '')
    .replace(/\/[^\s'"(]*\/slots\/[^/\s]+\/measure-\d+\/[^/\s]+\//g, '')
}

function gateParts({mode, stages}: NonNullable<Facts['gate']>, tallyOf: Facts['tallyOf']): string[] {
  const suites = stages.filter(({name}) => name === 'unit' || name === 'e2e').flatMap(({commands}) => commands)
  const tallies = suites.flatMap(({command, log}) => {
    const lines = log === undefined ? [] : tallyOf(log)
    return [`$ ${command}`, ...(lines.length > 0 ? lines : ['(it passed; no counts are on record)'])]
  })
  return [
    `**Gate**: PASS (\`werk gate verify\`, exit 0, ${mode === 'clean' ? 'in a clean checkout' : 'in place'})`,
    fenced(stages.map(stageLine).join('\n')),
    ...(suites.length > 0 ? ['**Suite**', fenced(tallies.join('\n'))] : ['**Suite**: SKIP (the gate ran no tests)']),
  ]
}

/** A stage that ran in a slot kept its record there, so its log is all there is. */
function mutationStage(gate: Facts['gate'], tallyOf: Facts['tallyOf']): string {
  const run = gate?.stages.flatMap(({commands}) => commands).find(({command}) => runsMutation(command))
  if (run?.status === 'skip') return '**Mutation**: SKIP (nothing to mutate)'
  if (run?.status !== 'pass') return '**Mutation**: SKIP (not run on this tree)'
  const counts = run.log === undefined ? undefined : tallyOf(run.log).at(-1)
  return counts === undefined
    ? '**Mutation**: SKIP (the gate has it as a stage, but no mutant is on record)'
    : `**Mutation**: PASS as a stage of the gate: ${code(counts)}`
}

function stageLine({name, status, reason, commands}: StageResult): string {
  const run = commands.map(({folder, command}) => clip(folder === '.' ? command : `in ${folder}: ${command}`, 100))
  return `${name.padEnd(10)} ${status.toUpperCase()} (${status === 'pass' ? someOf(run) : reason})`
}

function proofParts(proof: Proof, attempts: number): string[] {
  const lead = `**Test written first**: ${proof.tests.map(code).join(', ') || 'none was needed'}.`
  const end = `The change passed at attempt ${attempts}.`
  if (proof.how === 'red')
    return [`${lead} Before the change, ${code(proof.command)} failed. ${end}`, fenced(lastLines(proof.output, 15))]
  if (proof.how === 'covered')
    return [
      `${lead} Before the change, the earlier tests caught all ${count(proof.caught, 'mutant')} of ${proof.sources.map(code).join(', ')}. ${end}`,
    ]
  const {file, line} = proof.mutant
  return [
    `${lead} It passed before the change, and failed on this mutant of ${code(`${file}:${line}`)}, which the earlier tests let through. ${end}`,
    fenced(diffOf(proof.mutant).join('\n'), 'diff'),
    fenced(proof.output),
  ]
}

function mutationParts(mutation: Mutation): string[] {
  const {verdict, scope, tests, mutants, equivalent, skipped} = mutation
  const caught = mutants.find(({status}) => status === 'caught')
  const marks = [
    ...new Set(
      equivalent.map(
        ({file, line, reason}) => `- Marked as equivalent, not tried: ${code(`${file}:${line} ${reason}`)}`,
      ),
    ),
  ]
  const notes = [
    ...groupSkipped(skipped).map(({reason, files}) => `- Not mutated, ${reason}: ${code(someOf(files))}`),
    ...marks.slice(0, MOST_MARKS_SHOWN),
    ...(marks.length > MOST_MARKS_SHOWN ? [`- and ${marks.length - MOST_MARKS_SHOWN} more marks`] : []),
  ]
  const how =
    mutants.length > 0
      ? `, with ${tests.map(code).join(', ')}. They ran in a separate checkout, so no file had to be restored.`
      : ''
  const head =
    verdict === 'nothing-to-mutate'
      ? `**Mutation**: SKIP (nothing to mutate in ${code(scope)})`
      : `**Mutation**: ${verdict.toUpperCase()} (${describeCounts(mutation)}) on ${code(scope)}${how}`
  const example = caught
    ? [
        `One that was caught, in ${code(`${caught.file}:${caught.line}`)}:`,
        fenced(diffOf(caught).join('\n'), 'diff'),
        fenced(caught.output ?? ''),
      ]
    : []
  return [
    head,
    ...(verdict === 'fail' ? [fenced(describeSurvivors(mutants), 'diff')] : example),
    notes.join('\n'),
  ].filter(Boolean)
}

function browserParts(inspection: Inspection): string[] {
  const {verdict, page, start, reason = ''} = inspection
  const head = `**Browser verification**: ${verdict.toUpperCase()} for ${code(page)}`
  if (verdict === 'unmeasured') return [`${head}: ${code(reason)}`]
  const server =
    start === undefined ? 'from a server that was already running' : `served from this tree by ${code(start)}`
  return [`${head}, ${server}`, fenced(describeInspection(inspection).join('\n'))]
}

/** A code span that nothing in the text can end. */
function code(text: string): string {
  const ticks = '`'.repeat(Math.max(0, ...(text.match(/`+/g) ?? []).map(({length}) => length)) + 1)
  const pad = text.includes('`') ? ' ' : ''
  return `${ticks}${pad}${clip(text.replace(/\s+/g, ' ').trim(), 300)}${pad}${ticks}`
}
