// The commands that only say what they would do. A script may ignore any option, so only known programs count.
import {programName, readArguments} from './options.ts'

interface Rehearsal {
  /** The options that make it one, beside `--help`. */
  readonly flags: string
  /** The options that would take such a flag for their value. */
  readonly valued: string
}

const PUBLISH = {flags: 'dry-run', valued: 'tag access otp registry token p package'}

const BY_VERB: ReadonlyMap<string, Rehearsal> = new Map(
  Object.entries({
    'git push': {flags: 'h n dry-run', valued: 'o push-option repo exec receive-pack'},
    'git commit': {flags: 'h dry-run', valued: 'm message F file C c t author date trailer'},
    'gh pr': {flags: 'h', valued: 'a B b body F H l label m p r T t title subject R'},
    'npm publish': PUBLISH,
    'pnpm publish': PUBLISH,
    'cargo publish': PUBLISH,
  }),
)

// Further on, --help may be a value, or belong to a program that this one runs: `docker run image --help`.
const ASKS_FOR_HELP =
  /^(?:(?:git|npm|cargo|docker|kubectl|helm|terraform|make|pytest|rm)(?: \w[\w-]*)?|gh(?: \w+){0,2}) --help$/

export function isRehearsal([first = '', ...args]: readonly string[]): boolean {
  const program = programName(first)
  if (args.at(-1) === '--help' && ASKS_FOR_HELP.test([program, ...args].join(' '))) return true
  const [verb, ...rest] = readArguments(args, {valued: 'C c git-dir work-tree R repo', stopsAtOperand: true}).operands
  const rehearsal = BY_VERB.get(`${program} ${verb}`)
  if (rehearsal === undefined) return false
  const {option} = readArguments(rest, rehearsal)
  // Git takes any start of --no-dry-run, and npm a value after --dry-run.
  const isUndone = rest.some((arg) => /^(?:--no-dr|false$)/.test(arg))
  return option('help', ...rehearsal.flags.split(' ')) === '' && !isUndone
}
