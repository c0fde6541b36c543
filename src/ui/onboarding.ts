import type {Diagnosis} from '../engine/onboarding/doctor.ts'
import type {Initialized} from '../engine/onboarding/init.ts'
import {bad, good, show, unsure} from './marks.ts'
import {oneLine, paint, plain, shortPath, table} from './text.ts'

export function renderCheckup({checks}: {readonly checks: readonly Diagnosis[]}): string {
  const marks = {ok: good, warning: unsure, problem: bad}
  const rows = checks.map(({name, status, detail, hint}) => [
    show(marks[status](status)),
    oneLine(name),
    plain(hint === undefined ? detail : `${detail}\n${hint}`),
  ])
  return table(rows, '').join('\n')
}

export function renderInitialized({file, created, setup, gate, agents, next}: Initialized): string {
  return [
    created
      ? `Wrote ${shortPath(file)}, with the main settings as comments.`
      : `${shortPath(file)} is there already, and is left as it is.`,
    ...table(
      [
        ['Agents', agents.join(', ') || 'none of claude, codex and gemini is installed'],
        ['Setup', plain(setup.join('\n')) || 'nothing to install'],
        ['Gate', plain(gate.join('\n')) || 'no commands were found: name yours under "gate"'],
        ['Next', paint('cyan', next)],
      ],
      '',
    ),
  ].join('\n')
}
