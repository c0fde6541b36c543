import {mkdtempSync, realpathSync} from 'node:fs'
import {tmpdir} from 'node:os'
import {join} from 'node:path'
import {EXIT, messageOf, WerkError} from '../errors.ts'

/** A new folder below TMPDIR. Its path is absolute and free of links. */
export function makeTempDir(prefix = 'werk-'): string {
  try {
    return realpathSync(mkdtempSync(join(tmpdir(), prefix)))
  } catch (error) {
    throw new WerkError(`Cannot make a temporary folder in ${tmpdir()}`, {
      code: 'bad-temp-dir',
      reason: messageOf(error),
      hint: 'Set TMPDIR to a folder that you can write to.',
      exit: EXIT.unmeasured,
      cause: error,
    })
  }
}
