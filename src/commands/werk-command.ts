import {Command, Flags} from '@oclif/core'
import {EXIT, type ExitCode} from '../engine/errors.ts'
import {jsonText, plain, print, wrapToTerminal} from '../ui/text.ts'
import {interruptible} from './interruptible.ts'

/** What every command shares. Errors are left to `main`, which has the one renderer for them. */
export abstract class AttachedCommand extends Command {
  static override enableJsonFlag = true
  // Scripts may pass it to any command. None has a question to ask.
  static override baseFlags = {yes: Flags.boolean({hidden: true})}

  /** Set by a command whose text is copied or read by a program, so that no line of it is wrapped. */
  protected readonly isVerbatim: boolean = false

  /** Prints one value as text or as JSON, and sets the exit code. */
  protected report<T extends object>(value: T, render: (value: T) => string, exit: ExitCode = EXIT.done): void {
    const text = this.jsonEnabled() ? jsonText(value) : render(value)
    print(`${this.jsonEnabled() || this.isVerbatim ? text : wrapToTerminal(text)}\n`)
    process.exitCode = exit
  }

  /** Says what is happening, on stderr. */
  protected readonly narrate = (line: string): void => {
    print(`${wrapToTerminal(plain(line), process.stderr)}\n`, process.stderr)
  }

  protected readonly interruptible = interruptible
}

/** A command that can also run as a job. All are, but those that are about jobs or only print a constant. */
export abstract class WerkCommand extends AttachedCommand {
  static override baseFlags = {
    ...AttachedCommand.baseFlags,
    detach: Flags.boolean({summary: 'Run as a job in the background: see "werk job"', helpGroup: 'GLOBAL'}),
  }

  /** Starts the command as a job if it was asked to, and says whether it was. Bad usage is still reported here. */
  async detach(): Promise<boolean> {
    const typed = [...this.argv]
    if (!typed.includes('--detach') || !(await this.parse()).flags.detach) return false
    const [{startJob}, {renderStarted, waitCommand}] = await Promise.all([
      import('../engine/jobs/start.ts'),
      import('../ui/jobs.ts'),
    ])
    const args = [...(this.id?.split(':') ?? []), ...typed.filter((word) => word !== '--detach')]
    const job = await startJob(args, process.cwd())
    this.report({job, next: waitCommand(job)}, renderStarted)
    return true
  }
}
