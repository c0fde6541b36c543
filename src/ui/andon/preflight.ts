import type {Preflight} from '../../engine/andon/preflight.ts'
import {count, someOf} from '../../engine/words.ts'
import {absent, bad, good, show, unsure} from '../marks.ts'
import {oneLine, paint, shortPath, table} from '../text.ts'
import {nextLine} from './board.ts'

const SOURCES = {
  ledger: 'from the ledger',
  list: 'as you listed them',
  brief: 'from the modernization brief',
  packages: 'the packages, in dependency order',
  imports: 'the source folders, in the order of their imports',
  'single-package': 'one package, so there is no wire',
}
const VERDICTS = {ready: good('ready'), 'ready-with-gaps': unsure('ready, with gaps'), 'not-ready': bad('not ready')}

export function renderPreflight({source, stages, wires, verdicts, ledger, ledgerExists, next}: Preflight): string {
  const stageRows = stages.map(({title, files, paths}) => [title, count(files, 'file'), someOf(paths)].map(oneLine))
  const wireRows = wires.map(({wire, contract, hasContract}) => [
    oneLine(wire),
    show(hasContract ? good('contract') : absent('no contract')),
    shortPath(contract),
  ])
  const verdictRows = Object.entries(verdicts).map(([command, {verdict, reasons}]) => [
    command,
    show(VERDICTS[verdict]),
    reasons.map(oneLine).join('\n'),
  ])
  const sections = [
    source === null ? [] : [paint('bold', `Stages: ${SOURCES[source]}`), ...table(stageRows)],
    wires.length === 0 ? [] : [paint('bold', 'Wires'), ...table(wireRows)],
    [paint('bold', 'Readiness'), ...table(verdictRows)],
    [`The ledger ${ledgerExists ? 'is' : 'would be'} in ${shortPath(ledger)}.`, ...nextLine(next)],
  ]
  return sections.flatMap((lines) => (lines.length > 0 ? lines.join('\n') : [])).join('\n\n')
}
