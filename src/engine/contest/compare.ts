import {randomInt} from 'node:crypto'
import * as z from 'zod'
import type {Agent} from '../agents/agent.ts'
import {fenced, fillBrief} from '../agents/brief.ts'
import type {Setback} from '../agents/role.ts'
import {readablePatch} from '../git/patch.ts'
import type {Revision} from '../git/trees.ts'
import {maskSecrets} from '../secrets.ts'
import {clip} from '../words.ts'
import template from './compare.md' with {type: 'text'}
import {consult, readingSlot} from './consult.ts'
import {fitDiff, LONGEST_DIFF} from './referee.ts'
import type {Site} from './site.ts'
import {taskForBrief} from './task.ts'

/** The trees, best first. The reason speaks of labels, and `labels` says which tree each was. */
export interface Ranking {
  readonly trees: readonly string[]
  readonly labels: Readonly<Record<string, string>>
  readonly reason: string
}

/** Has an agent rank several diffs at once, blind and shuffled. Judging each alone tells good ones apart poorly. */
export async function compare(
  site: Site,
  agent: Agent,
  base: Revision,
  trees: readonly string[],
): Promise<Ranking | Setback> {
  const {pool, budget, signal} = site
  const shuffled = trees.map((tree) => ({tree, order: randomInt(2 ** 40)})).sort((a, b) => a.order - b.order)
  const labels = Object.fromEntries(shuffled.map(({tree}, at) => [String.fromCharCode('A'.charCodeAt(0) + at), tree]))
  const diffs = await Promise.all(
    Object.entries(labels).map(async ([label, tree]) => {
      const patch = fitDiff(await readablePatch(pool.store, base.tree, tree), LONGEST_DIFF / trees.length)
      return `### ${label}\n\n${fenced(patch, 'diff')}`
    }),
  )
  using slot = await readingSlot(pool, base, signal)

  const ranking = z
    .array(z.enum(Object.keys(labels)))
    .length(trees.length)
    .refine((given) => new Set(given).size === given.length, 'each label must be given once')
  const role = {name: 'comparer', access: 'read', answer: z.object({ranking, reason: z.string().default('')})} as const
  const brief = fillBrief(template, {...taskForBrief(site.task), diffs: diffs.join('\n\n')})
  const outcome = await consult(site, {name: role.name, agent, role, brief, slot, wantedUsd: budget.freeUsd})
  if ('setback' in outcome) return outcome.setback
  const {answer} = outcome
  return {
    trees: answer.ranking.flatMap((label) => labels[label] ?? []),
    labels,
    reason: clip(maskSecrets(answer.reason), 500),
  }
}
