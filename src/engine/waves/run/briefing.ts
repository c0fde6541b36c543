// What an agent is told of the design around its node.

import {fenced} from '../../agents/brief.ts'
import {maskSecrets} from '../../secrets.ts'
import {clip} from '../../words.ts'
import type {Node} from '../design/design.ts'
import {fieldsOf} from '../design/design.ts'
import {readSkill} from '../design/skills.ts'
import {problemText} from '../record/problem.ts'
import {type DesignRun, resultOf} from '../record/runs.ts'

const LONGEST_PART = 30_000

export function briefingFor(run: DesignRun, node: Node): string {
  const {inputs = [], when, skills = []} = node
  const ids = new Set(run.design.nodes.map(({id}) => id))
  const named = [...new Set([...inputs, ...(when ? [when.node] : [])])]
  const outputs = named.flatMap((id) => {
    const {output, tail} = resultOf(run, id) ?? {}
    return output ? [`${id}: ${JSON.stringify(output)}`, tail ?? []].flat() : []
  })
  const paths = named.filter((input) => !ids.has(input) && input !== run.design.problemRef)
  const data = (title: string, text: string): string[] =>
    text.trim() === '' ? [] : [`## ${title}\n\n${fenced(clip(maskSecrets(text.trim()), LONGEST_PART))}`]
  const parts = [
    ...data('The larger change that this is a part of', run.design.statement ?? problemText(run.repo, run.design)),
    ...data('What earlier steps reported', outputs.join('\n')),
    ...data('Files to read', paths.join('\n')),
    ...skills.map((name) => `## The skill "${name}", which you are to apply\n\n${readSkill(run.repo, name)}`),
  ]
  return parts.map((part) => `\n${part}\n`).join('')
}

/** Those of werk's own findings that a node's schema asks for. */
export function outputOf(node: Node, facts: Readonly<Record<string, unknown>>): Record<string, unknown> {
  return Object.fromEntries(Object.entries(facts).filter(([key]) => fieldsOf(node).includes(key)))
}
