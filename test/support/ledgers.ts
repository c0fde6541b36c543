import {readLedger} from '../../src/engine/ledger/ledger.ts'
import {lineOf} from '../../src/engine/ledger/line.ts'
import {ledgerPlaceAt} from '../../src/engine/ledger/place.ts'
import {tempDir, writeFiles} from './sandbox.ts'

export const LEDGER = 'analysis/andon/ledger'
export const SETTINGS = '.claude/andon.local.md'

/** A doc as a person or the plugin types it. */
export const doc = (fields, body = '') =>
  `---\n${Object.entries(fields)
    .flatMap(([key, value]) => (value === undefined ? [] : `${key}: ${value}\n`))
    .join('')}---\n\n${body}`

export const evidence = (verdict, more = {}) =>
  doc({type: 'evidence', title: 'a proof', wire: 'a->b', strategy: 'f', verdict, ...more})
export const tierOne = (verdict, more = {}) =>
  evidence(verdict, {strategy: 'e', tier: 1, non_overridable: true, ...more})
export const gap = (more = {}) =>
  doc({type: 'gap', title: 'a gap', stage: 'a', kind: 'bug', status: 'open', blast_radius: 'local+reversible', ...more})

/** The files of a ledger whose stream is a, b, c. `docs` are named from its folder, without `.md`. */
export function ledgerFiles(docs = {}, settings = undefined) {
  const stages = ['a', 'b', 'c'].map((title, at) => [`stages/${title}`, doc({type: 'stage', title, order: at + 1})])
  const all = {...Object.fromEntries(stages), log: '# andon OKF log\n', ...docs}
  const files = Object.entries(all).map(([name, text]) => [`${LEDGER}/${name}.md`, text])
  return {...Object.fromEntries(files), ...(settings && {[SETTINGS]: doc(settings)})}
}

/** Such a ledger as it is read on 1 June 2030, and what the rule makes of it. */
export function opened(docs, settings = undefined) {
  const root = tempDir()
  writeFiles(root, ledgerFiles(docs, settings))
  const ledger = readLedger(ledgerPlaceAt(root))
  const line = lineOf(ledger, '2030-06-01')
  return {root, ledger, line, stops: line.stops.map(({kind, target}) => `${kind} ${target}`)}
}
