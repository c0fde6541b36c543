import {Flags} from '@oclif/core'
import {repoOfRuns} from '../../engine/plan/record/runs.ts'
import {readBoard} from '../../engine/roadmap/view/board.ts'
import {renderBoard} from '../../ui/roadmap/board.ts'
import {WerkCommand} from '../werk-command.ts'

export default class Board extends WerkCommand {
  static override summary = 'Show what needs you, what is in flight, what is up next and what is done'
  static override examples = ['werk roadmap board', 'werk roadmap board --watch']
  static override flags = {
    all: Flags.boolean({summary: 'Show every card, and not the first few of each column'}),
    watch: Flags.boolean({summary: 'Keep it live until Ctrl-C', exclusive: ['json']}),
  }

  async run(): Promise<void> {
    const {flags} = await this.parse(Board)
    const repo = repoOfRuns(process.cwd())
    if (!flags.watch) return this.report(readBoard(repo), (board) => renderBoard(board, flags))
    const {watchBoard} = await import('../../ui/watch.ts')
    await this.interruptible((signal) => watchBoard(async () => renderBoard(readBoard(repo), flags), signal))
  }
}
