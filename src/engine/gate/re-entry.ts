import {EXIT, WerkError} from '../errors.ts'

/** Set for every command that the gate runs. */
export const ACTIVE_VARIABLE = 'VERIFY_GATE_ACTIVE'

/** A stage that starts the gate would start itself, without end. */
export function refuseReEntry(): void {
  if (!process.env[ACTIVE_VARIABLE]) return
  throw new WerkError(`Refusing re-entry: ${ACTIVE_VARIABLE} is set, so a stage of the gate is starting the gate`, {
    code: 're-entry',
    hint: `Take the call out of that stage. A test that gates a fixture can unset ${ACTIVE_VARIABLE} for it.`,
    exit: EXIT.refused,
  })
}
