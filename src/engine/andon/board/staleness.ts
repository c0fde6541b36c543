import type {Repo} from '../../git/repo.ts'
import type {Ledger} from '../../ledger/ledger.ts'
import type {Line} from '../../ledger/line.ts'
import {findWire} from '../../ledger/stream.ts'
import type {TreeContent} from '../record/content.ts'

/** The wires whose two stages are no longer what their evidence was measured on. */
export function staleWires({stages}: Ledger, {wires}: Line, content: TreeContent): Set<string> {
  const stale = [...wires].flatMap(([id, {head}]) => {
    const wire = head?.content === undefined ? undefined : findWire(stages, id)
    return wire !== undefined && content.fingerprint(wire.from, wire.to) !== head?.content ? id : []
  })
  return new Set(stale)
}

/** The same for a checkout as it is now, and the wires whose contract has changed. Only what is needed is loaded. */
export async function staleIn(repo: Repo | undefined, ledger: Ledger, line: Line): Promise<Set<string>> {
  const heads = [...line.wires.values()].map(({head}) => head)
  const byContent = async (): Promise<Set<string>> => {
    if (repo === undefined || !heads.some((head) => head?.content)) return new Set()
    const {TreeContent} = await import('../record/content.ts')
    return staleWires(ledger, line, await TreeContent.ofCheckout(repo, ledger.settings))
  }
  const byClaim = async (): Promise<Set<string>> =>
    heads.some((head) => head?.claim) ? (await import('./claims.ts')).changedClaims(ledger, line) : new Set()
  const [content, claim] = await Promise.all([byContent(), byClaim()])
  return content.union(claim)
}
