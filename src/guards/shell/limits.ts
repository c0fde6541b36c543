import {WerkError} from '../../engine/errors.ts'

/** More files in a folder, words in braces or rounds of a loop than this are taken as one that is unknown. */
export const MOST_SPELLED_OUT = 5000

/** The same for the files that `find` or `grep` looks through, of which it mostly picks few. */
export const MOST_SEARCHED = 100_000

/** The same for the paths that one of them hands to a loop or a pipe, where each may cost many commands. */
export const MOST_PASSED_ON = 200

/** A hook that runs out of time lets the call through in some agents, so a command past one of these is refused. */
const LIMITS = {
  characters: 8 * 1024 * 1024,
  commands: 20_000,
  files: 20_000,
  'commands inside one another': 16,
}

export function enforceLimit(what: keyof typeof LIMITS, amount: number): void {
  if (amount <= LIMITS[what]) return
  const hint = 'Split it into smaller commands.'
  throw new WerkError(`The shell command involves more than ${LIMITS[what]} ${what}`, {code: 'too-large', hint})
}
