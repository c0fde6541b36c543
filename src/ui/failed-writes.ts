import {EXIT} from '../engine/errors.ts'

/**
 * Output that cannot be written stops no work. A reader that has gone, as `head` does, changes no exit code either,
 * but an answer that is lost to a full disk is no success.
 */
export function surviveFailedWrites(): void {
  process.stderr.on('error', () => {})
  // oclif's own listener would throw.
  process.stdout.removeAllListeners('error').on('error', () => {})
  process.stdout.once('error', ({code, message}: NodeJS.ErrnoException) => {
    if (code === 'EPIPE') return
    process.stderr.write(`Error: The output is lost\nCause: ${message}\nHint: Check the free space where it goes.\n`)
    process.once('exit', () => {
      process.exitCode ||= EXIT.unmeasured
    })
  })
}
