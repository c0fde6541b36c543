import {Command, Flags} from '@oclif/core'
import {EXIT, type ExitCode} from '../engine/errors.ts'
import {plain} from '../ui/text.ts'
import {interruptible} from './interruptible.ts'

/** What every command shares. Errors are left to `main`, which has the one renderer for them. */
export abstract class WerkCommand extends Command {
  static override enableJsonFlag = true
  // Scripts may pass it to any command. None has a question to ask.
  static override baseFlags = {yes: Flags.boolean({hidden: true})}

  /** Prints one value as text or as JSON, and sets the exit code. */
  protected report<T extends object>(value: T, render: (value: T) => string, exit: ExitCode = EXIT.done): void {
    process.stdout.write(`${this.jsonEnabled() ? JSON.stringify(value, null, 2) : render(value)}\n`)
    process.exitCode = exit
  }

  /** Says what is happening, on stderr. */
  protected readonly narrate = (line: string): void => {
    process.stderr.write(`${plain(line)}\n`)
  }

  protected readonly interruptible = interruptible
}
