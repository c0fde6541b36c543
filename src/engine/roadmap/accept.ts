import {existsSync} from 'node:fs'
import {basename} from 'node:path'
import {requirePortable} from '../checks/portable.ts'
import {badUsage} from '../errors.ts'
import type {Repo} from '../git/repo.ts'
import {count} from '../words.ts'
import {type HandOff, lastRound, readHandOff, readProposalFile} from './plans/hand-off.ts'
import {plant} from './plans/proposal.ts'
import {unverifiedAmong} from './propose/evidence.ts'
import {link, refused} from './tree/edits.ts'
import {checksOf, isClosed, type Node} from './tree/node.ts'
import {findRecordId, newRecordId, recordPath, saveRecord} from './tree/records.ts'
import type {Tree} from './tree/tree.ts'
import {writeTree} from './tree/write.ts'

export interface AcceptRequest {
  /** Defaults to the newest proposal. */
  readonly proposal?: string | undefined
  readonly file?: string | undefined
  /** By the number of the question, from 1. */
  readonly answers: Readonly<Record<number, string>>
}

export interface Accepted {
  readonly root: string
  readonly proposal: string
  readonly nodes: readonly Node[]
  readonly warnings: readonly string[]
}

/** Writes a proposal as a root, its phases and their steps. This is a person's consent to run its checks. */
export async function acceptProposal(repo: Repo, request: AcceptRequest): Promise<Accepted> {
  const file = request.file ?? (request.proposal && existsSync(request.proposal) ? request.proposal : undefined)
  const isByHand = file !== undefined && findRecordId(repo, 'proposal', file) === undefined
  const handOff = isByHand ? await handWritten(repo, file) : readHandOff(repo, file ?? request.proposal)
  const {proposal, review} = lastRound(handOff)
  const ref = recordPath('proposal', handOff.id)

  const {result: nodes} = await writeTree(repo, {by: 'person', action: 'accept'}, (tree) => {
    const nodes = plant(proposal, tree)
    const root = nodes[0] as Node
    refuseTwice(tree, root)
    requirePortable(repo, nodes.flatMap(checksOf))
    for (const [number, answer] of Object.entries(request.answers)) answerQuestion(root, Number(number), answer)
    link(root, {kind: 'proposal', ref})
    if (review !== undefined) link(root, {kind: 'review', ref, label: review.verdict})
    tree.place(nodes)
    if (isByHand) saveRecord(repo, 'proposal', handOff)
    return nodes
  })
  const warnings = handOff.unverified.map(({ref, why}) => `The evidence ${ref} is unverified: ${why}`)
  if (review?.verdict === 'revise') warnings.push(`The reviewer still has ${count(review.findings.length, 'finding')}`)
  return {root: nodes[0]?.id ?? '', proposal: handOff.id, nodes, warnings}
}

export function answerQuestion(root: Node, number: number, answer: string): void {
  const question = root.questions[number - 1]
  if (question === undefined) {
    const hint = `It has ${count(root.questions.length, 'question')}. To read the plan, run: werk roadmap show`
    throw badUsage(`The plan has no question ${number}`, hint)
  }
  question.answer = answer
}

async function handWritten(repo: Repo, file: string): Promise<HandOff> {
  const proposal = readProposalFile(file)
  const unverified = await unverifiedAmong(
    repo,
    proposal.evidence.map(({ref}) => ref),
  )
  return {version: 1, id: newRecordId(), file: basename(file), findings: [], unverified, rounds: [{proposal}]}
}

/** Or a repeated command would have everything built twice. */
function refuseTwice(tree: Tree, {goal}: Node): void {
  const twin = tree.roots.find((root) => root.goal === goal && !isClosed(root))
  if (twin === undefined) return
  throw refused(
    `The roadmap has this goal already, as ${twin.id}`,
    `To replace that plan, first run: werk roadmap update drop ${twin.id}`,
  )
}
