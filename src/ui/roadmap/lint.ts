import type {Linted} from '../../engine/roadmap/lint/lint.ts'
import {count} from '../../engine/words.ts'
import {oneLine, paint} from '../text.ts'

export function renderLinted({files, findings, major, minor}: Linted): string {
  if (files.length === 0) return 'There is no plan document to check.'
  const lines = findings.map(
    ({file, line, grade, rule, message}) =>
      `${oneLine(file)}:${line}: ${paint(grade === 'major' ? 'red' : 'yellow', grade)}: ${oneLine(message)} [${rule}]`,
  )
  return [
    ...lines,
    `${count(files.length, 'plan')}: ${findings.length === 0 ? 'in form' : `${major} major, ${minor} minor`}`,
  ].join('\n')
}
