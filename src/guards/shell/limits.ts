import {WerkError} from '../../engine/errors.ts'

/** A hook that runs out of time lets the call through in some agents, so a command past one of these is refused. */
export const LIMITS = {
  characters: 8 * 1024 * 1024,
  commands: 20_000,
  files: 20_000,
  'nested shells': 16,
}

export function enforceLimit(what: keyof typeof LIMITS, amount: number): void {
  if (amount <= LIMITS[what]) return
  const hint = 'Split it into smaller commands.'
  throw new WerkError(`The shell command involves more than ${LIMITS[what]} ${what}`, {code: 'too-large', hint})
}
