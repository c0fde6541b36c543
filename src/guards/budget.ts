import {WerkError} from '../engine/errors.ts'

const LIMITS = {
  'characters in a shell command': 8 * 1024 * 1024,
  'characters of shell code': 256 * 1024,
  'characters once expanded': 16 * 1024 * 1024,
  commands: 20_000,
  'commands inside one another': 16,
  files: 20_000,
  'here-documents': 5000,
  steps: 2_000_000,
}
type Measure = keyof typeof LIMITS

// Agents wait 30 seconds for the hook, and git may take five after the last look at the clock.
const MAX_SECONDS = 20

/** What checking one call may cost. Some agents run a call whose hook is out of time or memory, so it gives up first. */
export class Budget {
  private readonly spent: Partial<Record<Measure, number>> = {}
  private readonly deadline = Date.now() + MAX_SECONDS * 1000

  spend(measure: Measure, amount = 1): void {
    this.spent[measure] = (this.spent[measure] ?? 0) + amount
    enforceLimit(measure, this.spent[measure])
    this.keepTime()
  }

  keepTime(): void {
    if (Date.now() > this.deadline) throw tooLarge(`takes more than ${MAX_SECONDS} seconds to check`)
  }
}

export function enforceLimit(measure: Measure, amount: number): void {
  if (amount > LIMITS[measure]) throw tooLarge(`involves more than ${LIMITS[measure]} ${measure}`)
}

function tooLarge(problem: string): WerkError {
  return new WerkError(`The call ${problem}`, {code: 'too-large', hint: 'Split it into smaller calls.'})
}
