// The rule as the hook asks for it before every edit, so a large ledger is not read again while it stays the same.
import {join} from 'node:path'
import {Readings, recall} from '../store/recall.ts'
import {type DocSource, docNames, readLedger} from './ledger.ts'
import {lineOf, type Ruling, todayInUtc} from './line.ts'
import {DOC_FOLDERS, type LedgerPlace, LOG} from './place.ts'

// Below this many files, reading them takes no longer than reading the cache.
const FEWEST_FILES = 40

export function rulingOf(place: LedgerPlace, stateDir: string): Ruling {
  const today = todayInUtc()
  const decide = (source?: DocSource): Ruling => {
    const {stops, openings} = lineOf(readLedger(place, source), today)
    return {stops, openings}
  }
  const folders = DOC_FOLDERS.map((folder) => ({path: `${place.dir}/${folder}/`, names: docNames(place.dir, folder)}))
  const files = [`${place.dir}/${LOG}`].concat(...folders.map(({path, names}) => names.map((name) => path + name)))
  if (files.length < FEWEST_FILES) return decide()

  const conditions = [today, place.settings.authorization, ...folders.map(({path, names}) => path + names.join('/'))]
  const {kept, stampOf, keep} = recall<Ruling>(join(stateDir, 'andon/ruling.json'), {files, conditions})
  if (kept !== undefined) return kept

  const readings = new Readings(join(stateDir, 'andon/docs.json'), stampOf)
  const ruling = decide((file, read) =>
    readings.of(file, () => {
      // The rule reads no prose.
      const doc = read()
      return doc && {...doc, body: ''}
    }),
  )
  readings.saveIfMoreThan(FEWEST_FILES)
  return keep(ruling)
}
