import {asWerkError, type ExitCode} from '../engine/errors.ts'
import {paint, plain, wrapToTerminal} from './text.ts'

/** The one place where an error reaches the user. Returns the exit code. */
export function reportError(thrown: unknown, {json}: {readonly json: boolean}): ExitCode {
  const {code, message, reason, hint, exit} = asWerkError(thrown)
  if (json) process.stdout.write(`${JSON.stringify({error: {code, message, reason, hint}}, null, 2)}\n`)
  else {
    const parts = [
      [paint('red', 'Error:', process.stderr), message],
      ['Cause:', reason],
      ['Hint:', hint],
    ] as const
    for (const [label, text] of parts) {
      const line = text && `${label} ${plain(text).replaceAll('\n', '\n  ')}`
      if (line) process.stderr.write(`${wrapToTerminal(line, process.stderr)}\n`)
    }
  }
  if (process.env.WERK_DEBUG && thrown instanceof Error) process.stderr.write(`${plain(thrown.stack ?? '')}\n`)
  return exit
}
