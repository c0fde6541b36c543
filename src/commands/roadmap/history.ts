import {Args} from '@oclif/core'
import {repoOfRuns} from '../../engine/plan/record/runs.ts'
import {historyOf} from '../../engine/roadmap/tree/history.ts'
import {readTree} from '../../engine/roadmap/tree/read.ts'
import {renderHistory} from '../../ui/roadmap/changes.ts'
import {WerkCommand} from '../werk-command.ts'

export default class History extends WerkCommand {
  static override summary = 'List the writes to the roadmap: when, by whom, and what each changed'
  static override examples = ['werk roadmap history', 'werk roadmap history s3 --json']
  static override args = {node: Args.string({description: 'Only the writes to this node', ignoreStdin: true})}

  async run(): Promise<void> {
    const {args} = await this.parse(History)
    const repo = repoOfRuns(process.cwd())
    this.report({entries: historyOf(repo, readTree(repo), args.node)}, renderHistory)
  }
}
