import {listRuns} from '../../engine/plan/list.ts'
import {repoOfRuns} from '../../engine/plan/runs.ts'
import {renderList} from '../../ui/plan/list.ts'
import {WerkCommand} from '../werk-command.ts'

export default class List extends WerkCommand {
  static override summary = 'List the runs of this checkout, newest first'
  static override examples = ['werk plan list']

  async run(): Promise<void> {
    await this.parse(List)
    this.report({runs: listRuns(repoOfRuns(process.cwd()))}, renderList)
  }
}
