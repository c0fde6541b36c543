import {Args, Errors, Flags} from '@oclif/core'
import {repoOfRuns} from '../../engine/plan/record/runs.ts'
import {acceptProposal} from '../../engine/roadmap/accept.ts'
import {renderAccepted} from '../../ui/roadmap/plan.ts'
import {MANY} from '../plan-args.ts'
import {WerkCommand} from '../werk-command.ts'

export default class Accept extends WerkCommand {
  static override summary = 'Write a proposal into the roadmap, as a root, its phases and their steps'
  static override description =
    'This is your consent to run its checks. A question that you do not answer takes its recommendation.'
  static override examples = [
    'werk roadmap accept',
    `werk roadmap accept --answer '2=by e-mail only'`,
    'werk roadmap accept --file plan.yaml',
  ]
  static override args = {
    proposal: Args.string({description: 'Proposal id, or its last part. Defaults to the newest', ignoreStdin: true}),
  }
  static override flags = {
    file: Flags.string({summary: 'A proposal that you wrote, in YAML or JSON', helpValue: 'PROPOSAL'}),
    answer: Flags.custom<Record<number, string>>({
      summary: 'Your answer to question N',
      helpValue: 'N=TEXT',
      parse: async (typed) => {
        const [, number, answer] = /^(\d+) *= *(\S.*)$/s.exec(typed) ?? []
        if (answer !== undefined) return {[Number(number)]: answer}
        throw new Errors.CLIError(`It takes the number of a question and the answer: --answer '1=yes'`)
      },
    })(MANY),
  }

  async run(): Promise<void> {
    const {args, flags} = await this.parse(Accept)
    if (flags.file !== undefined && args.proposal !== undefined) this.error('Give a proposal or --file, not both')
    const request = {proposal: args.proposal, file: flags.file, answers: Object.assign({}, ...(flags.answer ?? []))}
    this.report(await acceptProposal(repoOfRuns(process.cwd()), request), renderAccepted)
  }
}
