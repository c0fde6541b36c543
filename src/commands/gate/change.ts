import {Args, Flags} from '@oclif/core'
import {checkPageRequest} from '../../engine/browser/inspect.ts'
import {makeChange} from '../../engine/change/change.ts'
import {badUsage, EXIT} from '../../engine/errors.ts'
import {inspectCheckout} from '../../engine/evidence/inspect-checkout.ts'
import {exitOfVerdict} from '../../engine/gate/verdict.ts'
import {openRepo} from '../../engine/git/repo.ts'
import {renderChange, renderInspection} from '../../ui/gate/change.ts'
import {describeProgress} from '../../ui/gate/mutation.ts'
import {stageLines} from '../../ui/gate/verify.ts'
import {budgetUsdFlag, MANY, minutesFlag} from '../plan-args.ts'
import {WerkCommand} from '../werk-command.ts'

export default class Change extends WerkCommand {
  static override summary = 'Have an agent make a change test first, and land it once the gate and mutation pass'
  static override description =
    'The agent works in a slot and gets at most 8 attempts. Nothing is committed. The same command goes on from where ' +
    'it broke off. With --url or --start the page is then measured in Chromium; without a description, only that is done.'
  static override examples = [
    'werk gate change "Ship orders of 50 or more for free"',
    'werk gate change "Split parse() into smaller functions" --source src/parse.ts',
    'werk gate change "Add a dark theme" --start \'npx vite --port $PORT\' --url /cart --selector .total',
    'werk gate change --url http://localhost:5173/cart',
  ]
  static override args = {
    description: Args.string({description: 'The change, in a sentence or more', ignoreStdin: true}),
  }
  static override flags = {
    agent: Flags.string({summary: 'claude, or an agent from werk.yaml', helpValue: 'NAME'}),
    source: Flags.string({
      summary: 'File to put faults into if the new test passes before the change',
      helpValue: 'FILE',
      ...MANY,
    }),
    'budget-usd': budgetUsdFlag,
    minutes: minutesFlag,
    restart: Flags.boolean({summary: 'Forget how far this description got before'}),
    url: Flags.string({summary: 'Page to measure. With --start it may be a path', helpValue: 'URL'}),
    start: Flags.string({summary: 'Command that serves the page on $PORT. It runs in a slot', helpValue: 'CMD'}),
    selector: Flags.string({
      summary: 'Element whose box and styles are recorded. Defaults to body',
      helpValue: 'CSS',
      ...MANY,
    }),
  }

  async run(): Promise<void> {
    const {args, flags} = await this.parse(Change)
    const cwd = process.cwd()
    const page =
      (flags.url ?? flags.start) === undefined
        ? undefined
        : {url: flags.url, start: flags.start, selectors: flags.selector ?? []}
    if (page !== undefined) checkPageRequest(page)
    else if (flags.selector) throw badUsage('--selector needs a page', 'Add --url or --start.')

    await this.interruptible(async (signal) => {
      if (args.description === undefined && page !== undefined) {
        const browser = await inspectCheckout(openRepo(cwd), page, signal)
        return this.report({browser}, () => renderInspection(browser), exitOfVerdict(browser.verdict))
      }
      const change = await makeChange({
        ...{description: args.description ?? '', cwd, agent: flags.agent, sources: flags.source ?? []},
        ...{usd: flags['budget-usd'], minutes: flags.minutes, restart: flags.restart},
        signal,
        listener: stageLines('stderr'),
        onProgress: this.narrate,
        onTried: (...step) => this.narrate(describeProgress(...step)),
      })
      if (change.outcome === 'gave-up') return this.report(change, renderChange, EXIT.refused)
      const browser = page && (await inspectCheckout(openRepo(cwd), page, signal))
      this.report({...change, browser}, renderChange, exitOfVerdict(browser?.verdict ?? 'pass'))
    })
  }
}
