import {resolve} from 'node:path'
import {Flags} from '@oclif/core'
import {reportOn} from '../../engine/evidence/report.ts'
import {openRepo} from '../../engine/git/repo.ts'
import {writeAtomically} from '../../engine/store/files.ts'
import {shortPath} from '../../ui/text.ts'
import {WerkCommand} from '../werk-command.ts'

export default class Report extends WerkCommand {
  static override summary = 'Print the VERIFICATION section for a pull request'
  static override description =
    'It is made from the records of exactly these files, and runs nothing. What was not measured is shown as a skip. ' +
    'It exits 1 if nothing is on record.'
  static override examples = [
    'werk gate report',
    'gh pr create --title "Free shipping" --body "$(werk gate report --commit HEAD)"',
  ]
  static override flags = {
    commit: Flags.string({summary: 'Report on this commit instead of the working tree', helpValue: 'REV'}),
    out: Flags.string({
      summary: 'Write the section to this file. Keep it outside the repository, or ignore it',
      helpValue: 'FILE',
    }),
  }
  protected override readonly isVerbatim = true

  async run(): Promise<void> {
    const {flags} = await this.parse(Report)
    const report = await reportOn(openRepo(process.cwd()), flags.commit)
    if (!report.isCommitted)
      this.narrate('This is about uncommitted work. It will hold for a commit of exactly these files.')
    if (flags.out === undefined) return this.report(report, ({markdown}) => markdown)
    const out = resolve(flags.out)
    writeAtomically(out, `${report.markdown}\n`)
    this.report({...report, out}, () => `Wrote ${shortPath(out)}`)
  }
}
