import {repoOfRuns} from '../../engine/plan/record/runs.ts'
import {activityOf} from '../../engine/roadmap/next/activity.ts'
import {decideNext} from '../../engine/roadmap/next/next.ts'
import {readTree} from '../../engine/roadmap/tree/read.ts'
import {renderNext} from '../../ui/roadmap/board.ts'
import {WerkCommand} from '../werk-command.ts'

export default class Next extends WerkCommand {
  static override summary = 'Say what should happen now: continue, wait, recalibrate, decide or finished'
  static override description = 'It changes nothing, and exits 0 whatever the answer.'
  static override examples = ['werk roadmap next', 'werk roadmap next --json']

  async run(): Promise<void> {
    await this.parse(Next)
    const repo = repoOfRuns(process.cwd())
    const tree = readTree(repo)
    this.report(decideNext(tree, activityOf(repo, tree)), renderNext)
  }
}
