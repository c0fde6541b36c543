import {WerkCommand} from './werk-command.ts'

export default class Doctor extends WerkCommand {
  static override summary = 'Check that werk can work here'

  async run(): Promise<void> {
    await this.parse(Doctor)
    this.report({git: process.env.PATH}, JSON.stringify)
  }
}
