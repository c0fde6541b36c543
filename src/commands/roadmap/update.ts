import {Args, Flags} from '@oclif/core'
import {repoOfRuns} from '../../engine/plan/record/runs.ts'
import {KINDS, LINK_KINDS} from '../../engine/roadmap/tree/node.ts'
import {ACTIONS, type Action, updateTree} from '../../engine/roadmap/update.ts'
import {renderUpdated} from '../../ui/roadmap/changes.ts'
import {MANY} from '../plan-args.ts'
import {WerkCommand} from '../werk-command.ts'

export default class Update extends WerkCommand {
  static override summary = 'Change the roadmap: add, edit, move, close, drop, reopen, answer, learn and more'
  static override description =
    'For "add", NODE is the parent. "approve" and "reject" settle what a planner added. "retry", "build" and ' +
    '"choose" end a stop. A list flag replaces the list, and an empty value clears it.'
  static override examples = [
    `werk roadmap update add p1 'expire old invitations' --check 'npm test -- expiry' --scope 'src/**'`,
    'werk roadmap update move s4 --before s2',
    `werk roadmap update close s5 'the contract is signed' --revision 3`,
    `werk roadmap update learn p1 'dates are stored in UTC'`,
  ]
  static override args = {
    action: Args.string({description: 'What to do', options: ACTIONS, required: true, ignoreStdin: true}),
    node: Args.string({description: 'The id of a root, phase or step', required: true, ignoreStdin: true}),
    text: Args.string({description: 'The goal, outcome, answer, learning, link or reason', ignoreStdin: true}),
  }
  static override flags = {
    revision: Flags.integer({summary: 'Refuse unless the node is at this revision', helpValue: 'N', min: 1}),
    id: Flags.string({summary: 'The id of a new node', helpValue: 'ID'}),
    title: Flags.string({summary: 'A short name for the board', helpValue: 'TEXT'}),
    goal: Flags.string({summary: 'What it is to achieve', helpValue: 'TEXT'}),
    kind: Flags.option({summary: 'werk builds only a step of the kind execute', options: KINDS})(),
    exit: Flags.string({summary: 'What is true when a phase ends', helpValue: 'TEXT'}),
    estimate: Flags.string({summary: 'How much work it is', helpValue: 'TEXT'}),
    check: Flags.string({...MANY, summary: 'A criterion, as a command that must exit 0', helpValue: 'CMD'}),
    criterion: Flags.string({...MANY, summary: 'A criterion that no command can tell', helpValue: 'TEXT'}),
    scope: Flags.string({...MANY, summary: 'Files that a builder may change', helpValue: 'GLOB'}),
    protect: Flags.string({...MANY, summary: 'Files that it may not', helpValue: 'GLOB'}),
    'changes-tests': Flags.string({...MANY, summary: 'Tests that the step is meant to alter', helpValue: 'GLOB'}),
    'depends-on': Flags.string({...MANY, summary: 'A node that must close first', helpValue: 'ID'}),
    parent: Flags.string({summary: 'Move it into this phase or root', helpValue: 'ID'}),
    before: Flags.string({summary: 'Put it before this sibling', helpValue: 'ID', exclusive: ['after']}),
    after: Flags.string({summary: 'Put it after this sibling', helpValue: 'ID'}),
    question: Flags.integer({summary: "Which of a root's questions is answered", helpValue: 'N', min: 1}),
    'link-kind': Flags.option({summary: 'What a link points to (default document)', options: LINK_KINDS})(),
  }

  async run(): Promise<void> {
    const {args, flags} = await this.parse(Update)
    const {title, goal, kind, exit, estimate, scope, protect} = flags
    const updated = await updateTree(repoOfRuns(process.cwd()), {
      ...{...flags, ...args, action: args.action as Action},
      fields: {
        title,
        goal,
        kind,
        exit,
        estimate,
        scope,
        protect,
        changesTests: flags['changes-tests'],
        dependsOn: flags['depends-on'],
      },
      checks: flags.check,
      criteria: flags.criterion,
      linkKind: flags['link-kind'],
    })
    this.report(updated, renderUpdated)
  }
}
