import {join, relative} from 'node:path'
import {WerkError} from '../../errors.ts'
import {CONTRACTS_FOLDER, type LedgerPlace} from '../../ledger/place.ts'
import {namesIn} from '../../store/files.ts'
import {readTyped} from '../../typed/file.ts'
import {type Contract, parseContract} from './contract.ts'

const EXTENSION = /\.ya?ml$/i

/** In the main checkout, like the ledger, so that no worktree proves a wire against a contract of its own. */
export function contractsDir({root, settings}: LedgerPlace): string {
  return join(root, settings.outputDir, CONTRACTS_FOLDER)
}

/** `enrich->score` is kept in `enrich--score.yaml`, since a shell would take the `>`. */
export function contractName(wire: string): string {
  return `${wire.replace('->', '--').replaceAll('/', '_')}.yaml`
}

/** The user's contract for a wire. `folder` is the `contractsDir`. */
export function findContract(folder: string, wire: string): Contract | undefined {
  const stem = (name: string): string => name.replace(EXTENSION, '').replace('->', '--').toLowerCase()
  const names = namesIn(folder).filter((name) => EXTENSION.test(name) && stem(name) === stem(contractName(wire)))
  if (names.length > 1) {
    throw new WerkError(`${folder} holds both ${names.join(' and ')}`, {
      code: 'invalid-config',
      hint: `Keep one of them, named ${contractName(wire)}.`,
    })
  }
  return names[0] === undefined ? undefined : readContract(join(folder, names[0]), wire)
}

export function readContract(path: string, wire: string): Contract | undefined {
  const text = readTyped(path)
  if (text === undefined) return undefined
  const file = relative(process.cwd(), path)
  const contract = parseContract(text, file)
  if (contract.wire === undefined || contract.wire.toLowerCase() === wire.toLowerCase()) return contract
  throw new WerkError(`${file} is the contract of ${contract.wire}, not of ${wire}`, {
    code: 'invalid-config',
    hint: 'Correct its "wire", or rename the file.',
  })
}

/** The wires that have a file in `folder`, as their names spell them. */
export function wiresWithContracts(folder: string): string[] {
  return namesIn(folder)
    .filter((name) => EXTENSION.test(name))
    .map((name) => name.replace(EXTENSION, '').replace('--', '->'))
}

/** What any handoff promises, for a wire that has no contract. It takes a tribunal. */
export function impliedContract(wire: string): Contract {
  const [from, to] = wire.split('->')
  const criterion = `What \`${from}\` hands over is what \`${to}\` expects: the same fields, types, units and empty cases`
  return {criteria: [criterion], checks: [], edges: []}
}
