import type {GateJob} from '../../contest/records.ts'

type JobName = Pick<GateJob, 'stage' | 'folder' | 'command'>

/** The jobs that were green on the base and are not now. A stage that was green may neither gain a red job nor go. */
export function regressionsOf(now: readonly GateJob[], base: readonly GateJob[]): GateJob[] {
  const inStage = (jobs: readonly GateJob[], {stage}: GateJob): GateJob[] => jobs.filter((each) => each.stage === stage)
  const wasGreen = (job: GateJob): boolean => {
    const before = base.find((each) => isSameJob(each, job))
    const stage = inStage(base, job)
    return before?.passed ?? (stage.length > 0 && stage.every(({passed}) => passed))
  }
  const gone = base.filter((job) => job.passed && inStage(now, job).length === 0)
  return [
    ...now.filter((job) => !job.passed && wasGreen(job)),
    ...gone.map(({stage, folder, command}) => ({stage, folder, command, passed: false, reason: 'it no longer runs'})),
  ]
}

export function isSameJob(a: JobName, b: JobName): boolean {
  return a.stage === b.stage && a.folder === b.folder && a.command === b.command
}
