import {listRuns} from '../../engine/plan/list.ts'
import {repoOfRuns} from '../../engine/plan/runs.ts'
import {newestFirst} from '../../engine/waves/choose.ts'
import {listDesigns} from '../../engine/waves/view.ts'
import {renderList} from '../../ui/plan/list.ts'
import {WerkCommand} from '../werk-command.ts'

export default class List extends WerkCommand {
  static override summary = 'List the runs of this checkout, newest first'
  static override examples = ['werk plan list']

  async run(): Promise<void> {
    await this.parse(List)
    const repo = repoOfRuns(process.cwd())
    // The plugin may have left a workflow in the folder of a design.
    const runs = new Map([...listRuns(repo), ...listDesigns(repo)].map((run) => [run.runId, run]))
    this.report({runs: newestFirst(repo, [...runs.values()], ({runId}) => runId)}, renderList)
  }
}
