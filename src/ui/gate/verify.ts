import type {Explanation} from '../../engine/gate/explain.ts'
import type {JudgedRef, PushJudgement} from '../../engine/gate/push/judge.ts'
import {WORK_IN_PROGRESS} from '../../engine/gate/push/updates.ts'
import type {CommandResult, Listener, StageResult, Verification} from '../../engine/gate/verdict.ts'
import {clip, count, duration, someOf} from '../../engine/words.ts'
import {oneLine, paint, plain, print, shortPath, type Tone, table} from '../text.ts'

const NAME_WIDTH = 10
const LONGEST_COMMAND = 80
/** What werk puts before a script's own text. It would fill the line. */
const SCRIPT_PATH = /^export PATH="\$PWD\/[^"]*\/\.bin:\$PATH"; /
const TONES: Record<StageResult['status'], Tone> = {
  pass: 'green',
  fail: 'red',
  unmeasured: 'yellow',
  skip: 'dim',
  'not-run': 'dim',
}

/** Prints each stage's line to `results` as it ends, and what is running to stderr. */
export function stageLines(results: 'stdout' | 'stderr'): Listener {
  const say = (stream: typeof results, line: string): void => print(`${line}\n`, process[stream])
  return {
    onStart: ({directory, commit}) =>
      say(results, `verify: gate for ${oneLine(directory)}${commit ? ` at ${commit.slice(0, 7)}` : ''}\n`),
    onStep: (step) => say('stderr', `${step} …`),
    onJob: (job) => say('stderr', `${job.stage.padEnd(NAME_WIDTH)} RUN  (${label(job)})`),
    onStage: (stage) => {
      const status = paint(TONES[stage.status], stage.status.toUpperCase(), process[results])
      say(results, `${stage.name.padEnd(NAME_WIDTH)} ${status} (${oneLine(detailOf(stage))})`)
    },
  }
}

/** What follows the stage lines. The verdict is the last line. */
export function renderVerification(verification: Verification): string {
  const {stages, note} = verification
  const troubled = stages
    .flatMap(({commands}) => commands)
    .filter(({status}) => status === 'fail' || status === 'unmeasured')
  const unmeasured = stages.find(({status}) => status === 'unmeasured')?.name
  const notes = [
    ...(note === undefined ? [] : [`${plain(note.reason)}\nHint: ${plain(note.hint)}`]),
    ...(unmeasured === undefined
      ? []
      : [`Hint: Put that right, or give "gate.${unmeasured}" in werk.yaml another command, a timeout or false.`]),
  ]
  return [
    '',
    ...[...troubled.map(renderTrouble), ...notes].map((part) => `${part}\n`),
    `verify: ${conclusionOf(verification)}`,
  ].join('\n')
}

export function renderPush({verdict, refs}: PushJudgement): string {
  const lines = refs.map(renderRef)
  const last = refs.at(-1)
  if (last === undefined || (verdict !== 'fail' && verdict !== 'unmeasured')) return lines.join('\n')
  const wayOut = `To share unfinished work, push it to a branch whose name starts with ${WORK_IN_PROGRESS}`
  return [...lines, `werk: the push of ${oneLine(last.ref)} is refused. ${wayOut}`].join('\n')
}

export function renderExplanation({directory, projects, passedOver, stages}: Explanation): string {
  const found = projects.map(({stack, folder}) => (folder === '.' ? stack : `${stack} in ${oneLine(folder)}`))
  const rows = stages.flatMap(({name, commands, isSwitchedOff}) =>
    commands.length === 0
      ? [[name, '–', isSwitchedOff ? 'switched off in werk.yaml' : 'not configured']]
      : commands.map((each, at) => [at === 0 ? name : '', label(each), oneLine(each.why)]),
  )
  return [
    `Gate for ${oneLine(directory)}`,
    `Found: ${found.join(', ') || 'no project that werk knows'}`,
    ...(passedOver.length > 0
      ? [`Passed over, unless a command below reaches them: ${oneLine(someOf(passedOver))}`]
      : []),
    '',
    ...table(rows, ''),
  ].join('\n')
}

function renderRef(judged: JudgedRef): string {
  if ('ungated' in judged) return `werk: ${oneLine(judged.ref)} is not verified: ${oneLine(judged.ungated)}`
  return renderVerification(judged.verification)
}

function conclusionOf({verdict, stages, cached, receipt, tree}: Verification): string {
  const stopped = stages.find(({status}) => status === verdict)
  const where = stopped === undefined ? '' : ` at stage '${stopped.name}'`
  if (verdict === 'fail') return `FAIL${where}`
  if (verdict === 'unmeasured') return `UNMEASURED${where}${stopped?.reason ? `: ${oneLine(stopped.reason)}` : ''}`
  if (verdict === 'nothing-to-verify')
    return 'nothing was verified: no stage is configured. Name one under "gate" in werk.yaml'
  if (receipt === null) return 'PASS'
  return `PASS (${cached ? 'remembered' : 'receipt'} for tree ${tree?.slice(0, 7)}, ${receipt === 'clean' ? 'clean' : 'in place'})`
}

function detailOf({status, reason, cached, commands, ms}: StageResult): string {
  if (status !== 'pass') return reason ?? ''
  if (cached) return 'remembered'
  const remembered = commands.filter((each) => each.cached).length
  const [only] = commands
  const what = only !== undefined && commands.length === 1 ? label(only) : count(commands.length, 'command')
  return [what, ...(remembered > 0 ? [`${remembered} remembered`] : []), duration(ms)].join(', ')
}

function renderTrouble(result: CommandResult): string {
  const output = result.tail ? plain(result.tail).replace(/^/gm, '  ') : undefined
  const log = result.log && `Full output: ${shortPath(result.log)}`
  return [`${label(result)}: ${oneLine(result.reason ?? '')}`, output, log].filter(Boolean).join('\n')
}

function label({command, folder}: Pick<CommandResult, 'command' | 'folder'>): string {
  const shown = command.replace(SCRIPT_PATH, '')
  return (folder === '.' ? '' : `in ${oneLine(folder)}: `) + clip(oneLine(shown), LONGEST_COMMAND)
}
