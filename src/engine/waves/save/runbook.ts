import {fenced, fillBrief} from '../../agents/brief.ts'
import {hintQuote, plain} from '../../words.ts'
import type {WaveDesign} from '../design/design.ts'
import {outlinesOf} from '../design/outline.ts'
import type {DesignRun} from '../record/runs.ts'
import template from './runbook.md' with {type: 'text'}

export const RUNBOOK_STAMP = '<!-- Written by "werk plan save".'

/** A page for the people who own a design. `file` is that design's path in the project. */
export function runbookOf({id, design, sha256}: DesignRun<WaveDesign>, file: string): string {
  const outlines = outlinesOf(design, ({model, script}) => script?.author?.model ?? model ?? 'an agent')
  const rows = outlines.map(
    ({id, wave, what, where, when, how}) =>
      `| ${[id, String(wave ?? ''), what, where, when, how].map(asText).join(' | ')} |`,
  )
  const commands = outlines.flatMap(({id, commands}) => commands.map((command) => `${id}: ${command}`))
  const page = fillBrief(template, {
    ...{stamp: RUNBOOK_STAMP, name: design.name, sha256, runId: id, nodes: rows.join('\n')},
    ...{branch: design.integration.branch, target: design.integration.target},
    statement: asText(design.statement ?? `The problem is described in ${design.problemRef}.`),
    start: fenced(
      [
        `werk plan compile --spec ${hintQuote(file)}`,
        `werk plan approve ${id} --sha256 ${sha256.slice(0, 12)}`,
        `werk plan run ${id}`,
      ].join('\n'),
      'sh',
    ),
    gates: fenced(design.gates.map((gate) => `${gate.id}: ${gate.command}`).join('\n')),
    commands: fenced(commands.join('\n') || '(none)'),
    offLimits: fenced(design.offLimits.join('\n') || '(none)'),
  })
  return plain(page)
}

function asText(text: string): string {
  return text.replace(/\s+/g, ' ').replace(/[\\`*_[\]<>|&~#]/g, '\\$&')
}
