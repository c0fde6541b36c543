import {repoOfRuns} from '../../engine/plan/record/runs.ts'
import {listAllRuns} from '../../engine/waves/view/view.ts'
import {renderList} from '../../ui/plan/list.ts'
import {WerkCommand} from '../werk-command.ts'

export default class List extends WerkCommand {
  static override summary = 'List the runs of this checkout, newest first'
  static override examples = ['werk plan list']

  async run(): Promise<void> {
    await this.parse(List)
    this.report({runs: await listAllRuns(repoOfRuns(process.cwd()))}, renderList)
  }
}
