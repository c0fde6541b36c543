import {join, relative} from 'node:path'
import {WerkError} from '../engine/errors.ts'
import {UNKNOWN} from '../engine/globs.ts'
import {openedBy, type Ruling, type Stop, stopSentence} from '../engine/ledger/line.ts'
import {ledgerPlaceAt} from '../engine/ledger/place.ts'
import {rulingOf} from '../engine/ledger/ruling.ts'
import {ANDON_SETTINGS} from '../engine/ledger/settings.ts'
import {mainRootOf} from '../engine/project/project.ts'
import {wayOut} from '../engine/project/switches.ts'
import {isWithin, resolveLinks} from '../engine/store/links.ts'
import {count} from '../engine/words.ts'
import type {Case, Objection} from './case.ts'
import {lacksPath} from './tool-call.ts'
import type {Site} from './watch.ts'
import {namesOf, reaches, type Write} from './write.ts'

/** Refuses a write to a checkout whose line is stopped. An `ask` has only the concern as its reason, a clause. */
export function guardLine(site: Site, given: Case): Objection | undefined {
  const {call, writes, home} = given
  const place = ledgerPlaceAt(mainRootOf(site))
  const ledgerDir = resolveLinks(place.dir).path
  // werk-equivalent(filter): it only spares reading the ledger
  const inLedger = writes.filter(({path}) => isWithin(path, ledgerDir))
  const gated = writes.filter((write) => !isWithin(write.path, ledgerDir) && isInCheckout(write, site, given))
  const isBlind = home.includes(site) && lacksPath(call)
  // werk-equivalent(condition): so does this
  if (inLedger.length + gated.length === 0 && !isBlind) return undefined

  let ruling: Ruling
  try {
    ruling = rulingOf(place, site.stateDir)
  } catch (error) {
    if (gated.length > 0 || isBlind || !(error instanceof WerkError)) throw error
    return {kind: 'ask', reason: `changes the andon ledger, which cannot be read (${error.message})`}
  }
  const isOpened = openedBy(ruling)
  const refused = gated.find(({path}) => path.includes(UNKNOWN) || !isOpened(relative(site.root, path)))
  const [stop] = ruling.stops
  if (stop !== undefined && (refused !== undefined || isBlind)) return deny(stop, ruling)

  // The rest of the ledger is free, so that an agent can always file what it has found.
  const lifted = ruling.stops.find(({doc}) => inLedger.some((write) => reaches(write, join(ledgerDir, `${doc}.md`))))
  return lifted && {kind: 'ask', reason: `changes ${lifted.doc}.md, which stops the andon line`}
}

/** By any of its names, so that neither a link into the checkout nor one out of it gets past. */
function isInCheckout(write: Write, site: Site, {watch, home}: Case): boolean {
  if (write.effect === 'make-folder') return false
  if (write.path.startsWith(UNKNOWN)) return home.includes(site)
  // A worktree may lie inside the main checkout, and a file belongs to the nearer of the two.
  const nearest = watch.holding(write).find(({ledger}) => ledger !== undefined)
  return nearest === undefined ? namesOf(write).some((name) => isWithin(name, site.root)) : nearest === site
}

function deny(stop: Stop, {stops, openings}: Ruling): Objection {
  const others = stops.length > 1 ? ` ${count(stops.length - 1, 'more stop')}: see "werk andon status".` : ''
  const opened = openings.flatMap(({globs}) => globs)
  const retire = `A doc that should no longer gate can be retired: werk andon retire ${stop.doc} --reason WHY`
  const lines = [
    `andon: STOP. ${stopSentence(stop)}${others}`,
    ...(opened.length > 0 ? [`Only these are open for fixing: ${opened.join(', ')}`] : []),
    stop.remedy,
    ...(stop.kind === 'hold' || stop.doc === 'log' ? [] : [retire]),
    `${wayOut('andon')} "enforcement: off" in ${ANDON_SETTINGS} turns this guard off for good.`,
  ]
  return {kind: 'deny', reason: lines.join('\n')}
}
