import {Args, Flags} from '@oclif/core'
import {EXIT} from '../../engine/errors.ts'
import {declaringProjects, validateDeclarations} from '../../engine/takt/declaration.ts'
import {whatIf} from '../../guards/what-if.ts'
import {renderAnswers, renderValidation} from '../../ui/takt.ts'
import {WerkCommand} from '../werk-command.ts'

export default class TaktCheck extends WerkCommand {
  static override summary = 'Validate the beats, or ask what the hook would answer'
  static override description =
    `With no argument, validates the declaration. Given paths, skills or commands, answers for each as the hook would, and exits 1 if one is denied.

Beats are declared in a json fence in .claude/takt.local.md:

{"beats": [{
  "id": "ui-after-design",
  "paths": ["*.tsx", "src/ui/*"],
  "require": ".takt/design-done",
  "reason": "The design review comes before UI code."
}]}`
  static override examples = [
    'werk takt check',
    'werk takt check src/ui/Button.tsx README.md',
    'werk takt check --skill deploy --command "git push"',
  ]
  static override strict = false
  static override args = {path: Args.string({description: 'Files that an agent might write', ignoreStdin: true})}
  static override flags = {
    skill: Flags.string({
      summary: 'A skill or subagent that an agent might start',
      multiple: true,
      multipleNonGreedy: true,
      helpValue: 'NAME',
    }),
    command: Flags.string({
      summary: 'A shell command that an agent might run',
      multiple: true,
      multipleNonGreedy: true,
      helpValue: 'CMD',
    }),
  }

  async run(): Promise<void> {
    const {argv, flags} = await this.parse(TaktCheck)
    const questions = {paths: argv.map(String), skills: flags.skill ?? [], commands: flags.command ?? []}
    const answers = await whatIf(questions, process.cwd(), process.env)
    if (answers.length === 0) {
      const validation = validateDeclarations(process.cwd())
      this.report(validation, renderValidation, validation.valid ? EXIT.done : EXIT.refused)
      return
    }
    if (declaringProjects(process.cwd()).length === 0) this.narrate('No beats are declared for this folder.')
    const decisions = answers.map(({decision}) => decision)
    const exit = decisions.includes('deny') ? EXIT.refused : decisions.includes('ask') ? EXIT.waiting : EXIT.done
    this.report({allowed: exit === EXIT.done, answers}, renderAnswers, exit)
  }
}
