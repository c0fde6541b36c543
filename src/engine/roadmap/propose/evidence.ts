// Whether what a finding cites exists. That it says what the finding claims is for the reviewer to see.

import {readFileSync} from 'node:fs'
import {join, resolve} from 'node:path'
import {objectNamed} from '../../git/head.ts'
import type {Repo} from '../../git/repo.ts'
import {ledgerPlaceOf} from '../../ledger/place.ts'
import {runIds} from '../../plan/record/runs.ts'
import {isWithin, statOf} from '../../store/links.ts'

const LARGEST_COUNTED = 64 * 2 ** 20
const WITH_LINES = /^(.+?)(?::|#L)(\d+)(?:[-–]L?(\d+)|:\d+)?$/
export const ELSEWHERE = 'werk does not fetch addresses'

export interface Unverified {
  readonly ref: string
  readonly why: string
}

export async function unverifiedAmong(repo: Repo, refs: readonly string[]): Promise<Unverified[]> {
  const unverified: Unverified[] = []
  for (const ref of new Set(refs)) {
    const why = await whyUnverified(repo, ref.trim())
    if (why !== undefined) unverified.push({ref, why})
  }
  return unverified
}

async function whyUnverified(repo: Repo, ref: string): Promise<string | undefined> {
  if (ref === 'idea') return undefined
  if (/^[a-z][a-z\d+.-]*:\/\//i.test(ref)) return ELSEWHERE
  const [, kind, name = ''] = /^(run|ledger|commit): ?(.+)$/.exec(ref) ?? []
  if (kind === 'run') return runIds(repo).includes(name) ? undefined : 'there is no such run'
  if (kind === 'ledger') {
    const {dir} = ledgerPlaceOf(repo)
    const doc = join(dir, `${name.replace(/\.md$/, '')}.md`)
    return isWithin(doc, dir) && statOf(doc) ? undefined : 'the ledger has no such doc'
  }
  if (kind === 'commit')
    return /^[\da-f]{4,64}$/.test(name) && (await objectNamed(repo, `${name}^{commit}`))
      ? undefined
      : 'there is no such commit'
  return whyNoFile(repo, ref)
}

function whyNoFile({root}: Repo, ref: string): string | undefined {
  const [, path = ref, first, last = first] = (statOf(resolve(root, ref)) ? undefined : WITH_LINES.exec(ref)) ?? []
  const file = resolve(root, path)
  if (!isWithin(file, root)) return 'it is outside the repository'
  const stats = statOf(file)
  if (stats === undefined) return 'there is no such file'
  if (last === undefined || stats.size > LARGEST_COUNTED) return undefined
  const lines = stats.isFile() ? readFileSync(file, 'latin1').replace(/\n$/, '').split('\n').length : 0
  const isThere = Number(first) >= 1 && Number(first) <= Number(last) && Number(last) <= lines
  return isThere ? undefined : `the file ends at line ${lines}`
}
