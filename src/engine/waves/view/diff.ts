import {join} from 'node:path'
import {WerkError} from '../../errors.ts'
import {openStore} from '../../git/object-store.ts'
import {exactPatch} from '../../git/patch.ts'
import type {Repo} from '../../git/repo.ts'
import {someOf} from '../../words.ts'
import {loadDesign} from '../record/runs.ts'

/** All that is on the integration branch, or the work of one node or candidate. */
export async function diffOfDesign(
  repo: Repo,
  id: string,
  typed: string | undefined,
): Promise<{runId: string; patch: Buffer}> {
  const {dir, state} = loadDesign(repo, id)
  const built = Object.values(state.attempts).flatMap(({base, candidates}) =>
    candidates.flatMap(({id, build}) => (build ? [[id, {from: base.tree, to: build.tree}] as const] : [])),
  )
  const finished = Object.entries(state.results).flatMap(([id, {work}]) => (work ? [[id, work] as const] : []))
  const works = new Map([...built, ...finished])
  const whole = state.start && state.tip ? {from: state.start.commit, to: state.tip} : undefined
  const work = typed === undefined ? whole : works.get(typed)
  if (work !== undefined) return {runId: id, patch: await exactPatch(openStore(repo, id), work.from, work.to)}
  throw new WerkError(`Run ${id} has no diff${typed === undefined ? ' yet' : ` for "${typed}"`}`, {
    code: 'no-candidate',
    hint:
      works.size > 0
        ? `Name one of ${someOf([...works.keys()], 10)}. Earlier tries are in ${join(dir, 'candidates')}.`
        : `To build it, run: werk plan run ${id}`,
  })
}
