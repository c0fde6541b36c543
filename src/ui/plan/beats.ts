import type {Emission} from '../../engine/plan/beats/emit.ts'
import {count} from '../../engine/words.ts'
import {oneLine, paint, shortPath, table} from '../text.ts'

export function renderEmission({outcome, file, beats, omitted, problems, replaces}: Emission): string {
  const rows = beats.map(({id, skills, commands = [], require}) =>
    [id, [skills[0], ...commands].join(', '), require].map(oneLine),
  )
  const replacing = replaces === null ? '' : `, in place of those from ${oneLine(replaces)}`
  const what = `${count(beats.length, 'beat')} to ${shortPath(file)}${replacing}`
  const endings = {
    written: `Wrote ${what}. The hook enforces them; to check that it is installed, run: werk doctor`,
    shown: `Nothing was written. With --write, the same command writes ${what}.`,
    empty: 'There are no beats, so nothing was written.',
    refused: `${count(problems.length, 'problem')}. No beats were written.`,
  }
  return [
    ...(rows.length > 0
      ? [...table([['beat', 'holds back', 'until'].map((each) => paint('dim', each)), ...rows]), '']
      : []),
    ...omitted.map(({id, why}) => oneLine(`Left out ${id}: ${why}`)),
    ...problems.map(({where, message}) => oneLine(`REFUSED ${shortPath(where)}: ${message}`)),
    endings[outcome],
  ].join('\n')
}
