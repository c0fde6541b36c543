import {Flags} from '@oclif/core'
import {type Board, readBoard} from '../../engine/andon/board/board.ts'
import {openAndon} from '../../engine/andon/record/open.ts'
import {renderBoard} from '../../ui/andon/board.ts'
import {WerkCommand} from '../werk-command.ts'

export default class Status extends WerkCommand {
  static override summary = 'Show where the line is stopped and why, each wire, the open gaps and the next command'
  static override description = 'It changes nothing, and exits 0 even when the line is stopped.'
  static override examples = ['werk andon status', 'werk andon status --watch']
  static override flags = {
    watch: Flags.boolean({summary: 'Keep it live until Ctrl-C', exclusive: ['json']}),
  }

  async run(): Promise<void> {
    const {flags} = await this.parse(Status)
    const read = (): Promise<Board> => readBoard(openAndon(process.cwd()))
    if (!flags.watch) return this.report(await read(), renderBoard)
    const {watchBoard} = await import('../../ui/watch.ts')
    await this.interruptible((signal) => watchBoard(() => read().then(renderBoard), signal))
  }
}
