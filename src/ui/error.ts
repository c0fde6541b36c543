import {asWerkError, type ExitCode} from '../engine/errors.ts'
import {jsonText, paint, plain, print, wrapToTerminal} from './text.ts'

/** The one place where an error reaches the user. Returns the exit code. */
export function reportError(thrown: unknown, {json}: {readonly json: boolean}): ExitCode {
  const {code, message, reason, hint, exit} = asWerkError(thrown)
  if (json) print(`${jsonText({error: {code, message, reason, hint}})}\n`)
  else {
    const parts = [
      [paint('red', 'Error:', process.stderr), message],
      ['Cause:', reason],
      ['Hint:', hint],
    ] as const
    for (const [label, text] of parts) {
      const line = text && `${label} ${plain(text).replaceAll('\n', '\n  ')}`
      if (line) print(`${wrapToTerminal(line, process.stderr)}\n`, process.stderr)
    }
  }
  if (process.env.WERK_DEBUG && thrown instanceof Error) print(`${thrown.stack}\n`, process.stderr)
  return exit
}
