import {Args, Flags} from '@oclif/core'

export const jobArg = Args.string({description: "The job's number. Defaults to the newest", ignoreStdin: true})

export const secondsFlag = Flags.integer({
  summary: 'Exit 124 after this long, and leave the job running. 0 only looks',
  helpValue: 'N',
  min: 0,
})
