import {Args, Errors, Flags} from '@oclif/core'
import {MOST_CANDIDATES} from '../engine/config/limits.ts'
import {PLACEHOLDER_VALUE} from '../engine/scripts/command.ts'

// Arguments and flags that the commands which plan or start agents share.

/** For a flag that may be given several times, each with one value. */
export const MANY = {multiple: true, multipleNonGreedy: true} as const

/** For a budget. It is stored, so it has to stay a number that JSON holds exactly. */
export const COUNT = {helpValue: 'N', min: 1, max: 1_000_000}

export const runArg = Args.string({
  description: 'Run id, or its last part. Defaults to the newest run',
  ignoreStdin: true,
})

export const agentFlag = Flags.string({
  summary: 'Builder: claude, codex, gemini or an agent from werk.yaml. Several are dealt to c1, c2, … in turn',
  helpValue: 'NAME',
  ...MANY,
})

export const refereeFlag = Flags.string({summary: 'Agent that judges each passing diff, or "none"', helpValue: 'NAME'})

export const candidatesFlag = Flags.integer({
  summary: 'How many ways to build it (default 3)',
  helpValue: 'N',
  min: 1,
  max: MOST_CANDIDATES,
})

export const minutesFlag = Flags.integer({summary: 'Most minutes that the run may be awake for', ...COUNT})

export const budgetUsdFlag = Flags.custom<number>({
  parse: async (typed) => {
    const usd = Number(typed.replace(/^\$/, ''))
    if (Number.isFinite(usd) && usd > 0) return usd
    throw new Errors.CLIError(`Expected an amount above 0, such as 2.50, but received: ${typed}`)
  },
})({summary: 'Most dollars that the run may spend', helpValue: 'X'})

/** `werk plan diff c2` plainly means a candidate of the newest run. */
export function runAndCandidate(
  {run, candidate}: {readonly run?: string | undefined; readonly candidate?: string | undefined},
  flag?: string,
): {readonly run: string | undefined; readonly candidate: string | undefined} {
  const isCandidate = run !== undefined && /^c\d{1,2}$/i.test(run)
  return isCandidate ? {run: candidate, candidate: run} : {run, candidate: flag ?? candidate}
}

export const scriptArgFlag = Flags.custom<Record<string, string>>({
  summary: 'The value of a {placeholder} in a script',
  helpValue: 'NAME=VALUE',
  parse: async (typed) => {
    const [, name, value = ''] = /^(\w+)=(.*)$/.exec(typed) ?? []
    if (name !== undefined && PLACEHOLDER_VALUE.test(value)) return {[name]: value}
    throw new Errors.CLIError('It takes NAME=VALUE, with only letters, digits and ._/,=:@+- in the value')
  },
})(MANY)

export const pluginsFlag = Flags.custom({
  summary: 'A plugin, or a folder of plugins, whose beats.json counts (default: plugins/)',
  helpValue: 'DIR',
  ...MANY,
})
