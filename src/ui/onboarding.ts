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

export function renderInitialized({file, created, setup, agents, next}: Initialized): string {
  return [
    created
      ? `Wrote ${shortPath(file)}, with every setting as a comment.`
      : `${shortPath(file)} is there already, and is left as it is.`,
    ...table(
      [
        ['Agents', agents.join(', ') || 'none of claude, codex and gemini is installed'],
        ['Setup', plain(setup.join('\n')) || 'nothing to install'],
        ['Next', paint('cyan', next)],
      ],
      '',
    ),
  ].join('\n')
}
