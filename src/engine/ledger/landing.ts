// What the andon rule has to say about changes that werk itself makes, which pass through no hook.
import {join} from 'node:path'
import {EXIT, WerkError} from '../errors.ts'
import type {Repo} from '../git/repo.ts'
import {rootProject} from '../project/project.ts'
import {isSwitchedOff, pausedUntil} from '../project/switches.ts'
import {isFolder, isWithin} from '../store/links.ts'
import {someOf} from '../words.ts'
import {readLedger} from './ledger.ts'
import {lineOf, openedBy, stopSentence} from './line.ts'
import {CONTRACTS_FOLDER, ledgerPlaceOf} from './place.ts'
import {ANDON_SETTINGS, type AndonSettings} from './settings.ts'

/**
 * Throws unless these repository-relative paths may land. `isProven` is the loop's: its fix has just been proven on
 * every wire that it touches, and is how a stopped line gets going again.
 */
export function obeyLine(repo: Repo, paths: readonly string[], {isProven = false} = {}): void {
  const place = ledgerPlaceOf(repo)
  if (!isFolder(place.dir)) return
  const {enforced, ledgerDir} = place.settings
  const own = within(paths, [ledgerDir, ANDON_SETTINGS])
  if (own.length > 0) {
    throw new WerkError(`The diff changes andon's own record: ${someOf(own)}`, {
      code: 'ledger-changed',
      hint: 'Plan the change anew, with a scope that leaves that out.',
      exit: EXIT.refused,
    })
  }
  if (isProven) return

  const isOff = !enforced || isSwitchedOff('andon', process.env) || pausedUntil(rootProject(repo)) !== undefined
  const line = lineOf(readLedger(place))
  const stop = line.stops.find(({kind}) => kind === 'hold' || !isOff)
  if (stop === undefined || paths.every(openedBy(line))) return
  throw new WerkError(stopSentence(stop), {
    code: 'line-stopped',
    reason: 'Nothing was changed. The candidate is kept, and can land once the line runs.',
    hint: stop.remedy,
    exit: EXIT.refused,
  })
}

/** The paths among these that a fix is judged by, and so may not change. */
export function judgingAFix(paths: readonly string[], {ledgerDir, outputDir, houseRules}: AndonSettings): string[] {
  return within(paths, [ledgerDir, ANDON_SETTINGS, join(outputDir, CONTRACTS_FOLDER), houseRules])
}

function within(paths: readonly string[], places: readonly string[]): string[] {
  return paths.filter((path) => places.some((place) => isWithin(path.toLowerCase(), place.toLowerCase())))
}
