import {taktStatus} from '../../engine/takt/status.ts'
import {renderTaktStatus} from '../../ui/takt.ts'
import {WerkCommand} from '../werk-command.ts'

export default class TaktStatus extends WerkCommand {
  static override summary = 'Show each beat as blocked, satisfied or not in force'
  static override examples = ['werk takt status', 'werk takt status --json']

  async run(): Promise<void> {
    await this.parse(TaktStatus)
    this.report(taktStatus(process.cwd()), renderTaktStatus)
  }
}
