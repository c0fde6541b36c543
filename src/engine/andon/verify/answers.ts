// The answers of a proof's roles are kept until its verdict is known, so that a kill or an outage wastes none.
import {join} from 'node:path'
import {describeAgent} from '../../agents/agent.ts'
import {type Repo, werkDir} from '../../git/repo.ts'
import {remove} from '../../store/files.ts'
import {sha256} from '../../store/hash.ts'
import type {ProofRequest} from './proof.ts'

/** Where the answer to this brief is kept. Undefined outside a proof. */
export function answerFile(request: ProofRequest, brief: string): string | undefined {
  const {pool, wire, agent, usersOwn, revision, keepsAnswers} = request
  if (!keepsAnswers || agent === undefined) return undefined
  const question = JSON.stringify([describeAgent(agent), usersOwn.tree, revision.tree, brief])
  return join(folderOf(pool.store.repo, wire), `${sha256(question)}.json`)
}

/** The next proof of these wires asks afresh. */
export function forgetAnswers(repo: Repo, wires: readonly string[]): void {
  for (const wire of wires) remove(folderOf(repo, wire))
}

function folderOf(repo: Repo, wire: string): string {
  return join(werkDir(repo), 'verify', `answers.${sha256(wire).slice(0, 16)}`)
}
