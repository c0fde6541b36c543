import type {Ledger} from '../../ledger/ledger.ts'
import type {Line} from '../../ledger/line.ts'
import {claimHash} from '../contract/contract.ts'
import {contractsDir, findContract} from '../contract/contract-file.ts'

/** The wires whose contract now says something other than what their evidence proved. */
export function changedClaims(ledger: Ledger, {wires}: Line): Set<string> {
  const changed = [...wires].flatMap(([id, {head}]) => {
    const contract = head?.claim === undefined ? undefined : findContract(contractsDir(ledger), id)
    return contract !== undefined && claimHash(contract) !== head?.claim ? id : []
  })
  return new Set(changed)
}
