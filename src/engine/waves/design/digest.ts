import {graphOf} from '../../graph.ts'
import {sha256} from '../../store/hash.ts'
import {isObject} from '../../values.ts'
import {type Design, jobOf} from './design.ts'

/** The sha256 of canonical JSON: keys sorted, no whitespace. Reformatting a file does not change it. */
export function digestOf(value: unknown): string {
  return sha256(canonical(value))
}

/** For each node, a digest of all that its result rests on. An edit changes it for that node and those behind it. */
export function keysOf(design: Design, editedProblem?: string): Map<string, string> {
  const {nodes, offLimits, integration, statement, problemRef} = design
  const keys = new Map<string, string>()
  for (const node of graphOf(nodes).sorted) {
    const bounds = jobOf(node) === 'write' || node.writeScope?.length ? offLimits : null
    const told = ['write', 'read'].includes(jobOf(node)) ? (statement ?? editedProblem ?? problemRef) : null
    keys.set(node.id, digestOf([node, bounds, told, integration?.target, node.depends_on.map((id) => keys.get(id))]))
  }
  return keys
}

function canonical(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonical).join(',')}]`
  if (!isObject(value)) return JSON.stringify(value ?? null)
  const members = Object.keys(value)
    .sort()
    .map((key) => `${JSON.stringify(key)}:${canonical(value[key])}`)
  return `{${members.join(',')}}`
}
