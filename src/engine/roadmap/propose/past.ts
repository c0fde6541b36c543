import type {Repo} from '../../git/repo.ts'
import {readLedger} from '../../ledger/ledger.ts'
import {ledgerPlaceOf} from '../../ledger/place.ts'
import {listRuns, statusOf} from '../../plan/view/list.ts'
import {clip} from '../../words.ts'
import {titleOf} from '../tree/node.ts'
import {readTreeIfAny} from '../tree/read.ts'

const MOST_OF_A_KIND = 40
const LONGEST_LINE = 600

/** werk's own records, one a line, each led by its ref. A snapshot holds none of the runs. */
export async function pastOf(repo: Repo): Promise<string[]> {
  const runs: string[] = []
  for (const run of (await listRuns(repo)).slice(0, MOST_OF_A_KIND)) {
    if (run.state === 'unreadable') continue
    const {halt} = await statusOf(repo, run.runId)
    runs.push(`run:${run.runId} (${run.state}) ${clip(run.statement, 200)}${halt ? ` | ${halt.reason}` : ''}`)
  }
  const {gaps, evidence} = readLedger(ledgerPlaceOf(repo))
  const lines = [
    ...runs,
    ...gaps
      .toSorted((a, b) => Number(b.isOpen) - Number(a.isOpen))
      .slice(0, MOST_OF_A_KIND)
      .map(({slug, isOpen, title, body}) => `ledger:gaps/${slug} (${isOpen ? 'open' : 'closed'}) ${title} | ${body}`),
    ...evidence
      .slice(-MOST_OF_A_KIND)
      .map(({slug, verdict, wire, title}) => `ledger:evidence/${slug} (${wire}: ${verdict}) ${title}`),
    ...readTreeIfAny(repo).roots.map(
      (root) => `analysis/roadmap/tree.json (plan ${root.id}, ${root.status}) ${titleOf(root)}`,
    ),
  ]
  return lines.map((line) => clip(line.replace(/\s+/g, ' '), LONGEST_LINE))
}
