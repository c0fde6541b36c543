// Arguments and flags that several `andon` commands share.

import {Args, Flags} from '@oclif/core'
import {MANY} from '../plan-args.ts'

export const targetArg = Args.string({
  description: "A gap's slug, or a wire in quotes: 'enrich->score'",
  required: true,
  ignoreStdin: true,
})

export const reasonFlag = Flags.string({summary: 'Why, for the record', required: true, helpValue: 'TEXT'})

export const untilFlag = Flags.string({summary: 'The last day on which it holds (UTC)', helpValue: 'YYYY-MM-DD'})

export const stageFlag = Flags.string({
  summary: 'A stage of the stream, in order: NAME, PATH or NAME=PATH,PATH. Detected by default',
  helpValue: 'STAGE',
  ...MANY,
})
