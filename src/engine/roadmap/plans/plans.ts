// A proposal and a root are both a plan: nodes that can be printed and compared.

import {existsSync} from 'node:fs'
import {WerkError} from '../../errors.ts'
import type {Repo} from '../../git/repo.ts'
import {isClosed, type Node} from '../tree/node.ts'
import {readTreeIfAny} from '../tree/read.ts'
import {findRecordId} from '../tree/records.ts'
import {Tree} from '../tree/tree.ts'
import {lastRound, readHandOff, readProposalFile} from './hand-off.ts'
import type {Proposal} from './proposal.ts'
import {plant} from './proposal.ts'

export interface Plan {
  readonly name: string
  readonly isAccepted: boolean
  readonly tree: Tree
  /** A root, unless a node below one was named. */
  readonly node: Node
}

/** A node, a proposal (`ID@1` is its first round) or a file. By default the first open root, or else the newest proposal. */
export function findPlan(repo: Repo, typed: string | undefined): Plan {
  const tree = readTreeIfAny(repo)
  const node = typed === undefined ? (tree.roots.find((root) => !isClosed(root)) ?? tree.roots[0]) : tree.find(typed)
  if (node !== undefined) return {name: node.id, isAccepted: true, tree, node}

  const [, id = typed, round] = /^(.+)@(\d+)$/.exec(typed ?? '') ?? []
  if (typed === undefined || findRecordId(repo, 'proposal', id) !== undefined) {
    const handOff = readHandOff(repo, id)
    const chosen = round === undefined ? lastRound(handOff) : handOff.rounds[Number(round) - 1]
    if (chosen !== undefined) return proposedPlan(`proposal ${handOff.id}${round ? `@${round}` : ''}`, chosen.proposal)
  } else if (existsSync(typed)) return proposedPlan(typed, readProposalFile(typed))
  throw new WerkError(`"${typed}" is no node, proposal or file`, {
    code: 'no-plan',
    hint: 'The nodes are on "werk roadmap board --all", and the proposals in analysis/roadmap/proposals.',
  })
}

export function proposedPlan(name: string, proposal: Proposal): Plan {
  const nodes = plant(proposal, new Tree([]))
  return {name, isAccepted: false, tree: new Tree(nodes), node: nodes[0] as Node}
}
