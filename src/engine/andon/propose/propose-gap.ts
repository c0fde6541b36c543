// `werk andon propose`: the loop's proposing step, on its own.

import {join} from 'node:path'
import {Budget, NOTHING_SPENT} from '../../agents/budget.ts'
import {loadSettings} from '../../config/settings.ts'
import {EXIT, WerkError} from '../../errors.ts'
import {temporaryStore} from '../../git/object-store.ts'
import {openRepo, werkDir} from '../../git/repo.ts'
import type {Gap} from '../../ledger/docs.ts'
import {readLedger} from '../../ledger/ledger.ts'
import {andonCommand, decisionCommand, lineOf} from '../../ledger/line.ts'
import {openPool} from '../../slots/pool.ts'
import {cursorOf} from '../board/cursor.ts'
import {existingLedger} from '../decide/decisions.ts'
import {findGap} from '../decide/targets.ts'
import {type Andon, openAndon} from '../record/open.ts'
import {type Ask, pendingAsk} from '../record/proposal.ts'
import {LedgerWriter} from '../record/record.ts'
import {checkSettings, type Site, survey} from '../site.ts'
import {proofAgent} from '../verify/availability.ts'
import {type Proposal, proposeFix} from './propose.ts'

// An answer that leans on a person is sent back once.
const LIMITS = {dispatches: 2, usd: 2, minutes: 30}

export interface ProposeRequest extends Pick<Site, 'signal' | 'onProgress'> {
  readonly cwd: string
  /** Defaults to the cursor's. */
  readonly gap: string | undefined
  readonly agent: string | undefined
  readonly record: boolean
}

export interface ProposedForGap {
  readonly gap: string
  readonly proposal: Proposal | null
  /** Why the proposer finds nothing to fix. */
  readonly unnecessary: string | null
  readonly recorded: boolean
  /** What a person has to say before it is built. */
  readonly ask: Ask | null
  readonly next: string
}

export async function proposeForGap({
  cwd,
  signal,
  onProgress,
  record,
  ...typed
}: ProposeRequest): Promise<ProposedForGap> {
  const repo = openRepo(cwd)
  const {place} = openAndon(cwd)
  checkSettings(place)
  const gap = gapMeant({repo, place}, typed.gap)
  const settings = loadSettings(repo)
  using store = temporaryStore(repo)
  const site: Site = {
    ...{repo, place, signal, onProgress, writer: new LedgerWriter(repo, place)},
    pool: await openPool(store, settings),
    agent: proofAgent(settings, typed.agent ?? settings.plan.agents?.[0]),
    budget: new Budget(LIMITS, NOTHING_SPENT),
    logs: join(werkDir(repo), 'andon/logs'),
  }
  const proposed = await proposeFix(site, await survey(site), gap)
  if ('setback' in proposed) {
    const {kind, reason} = proposed.setback
    const hint = `Put that right, or name another --agent. The logs are in ${site.logs}`
    throw new WerkError('No fix was proposed', {code: `agent-${kind}`, reason, hint, exit: EXIT.unmeasured})
  }
  const result = {gap: gap.slug, proposal: null, unnecessary: null, recorded: false, ask: null}
  if ('unnecessary' in proposed) return {...result, ...proposed, next: decisionCommand('retire', gap.slug)}
  const {proposal} = proposed
  if (!record) return {...result, proposal, next: andonCommand('propose', gap.slug, '--record')}
  site.writer.changeGap(gap.slug, {proposal, radius: proposal.blast_radius})
  return withAsk({repo, place}, {...result, proposal, recorded: true})
}

/** What is still to be asked, now that something may have been answered. */
export function withAsk({place}: Andon, proposed: Omit<ProposedForGap, 'ask' | 'next'>): ProposedForGap {
  const ledger = readLedger(place)
  const ask = pendingAsk(lineOf(ledger), findGap(ledger, proposed.gap)) ?? null
  return {...proposed, ask, next: ask?.command ?? andonCommand('loop')}
}

function gapMeant(andon: Andon, typed: string | undefined): Gap {
  const ledger = existingLedger(andon)
  const gap = typed === undefined ? cursorOf(ledger, lineOf(ledger), new Set())?.gap : findGap(ledger, typed)
  if (gap?.isOpen) return gap
  throw new WerkError(gap === undefined ? 'There is no open gap at the cursor' : `${gap.slug} is closed`, {
    code: 'no-gap',
    hint: `To see the open gaps, run: ${andonCommand('status')}\nTo look for new ones, run: ${andonCommand('loop')}`,
  })
}
