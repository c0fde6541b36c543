import {distance} from 'fastest-levenshtein'
import {isText, type JsonObject} from '../values.ts'
import {clip} from '../words.ts'

// Without one of these a beat may still be valid, but holds back less. So a misspelling is no mere unknown key.
const RULE_KEYS = new Set(['paths', 'skills', 'commands', 'proof'])
const PROSE_KEYS = new Set(['id', 'reason'])

export type JsonPath = (string | number)[]

export interface Finding {
  /** An error means that something the author asked for cannot be enforced. */
  readonly severity: 'error' | 'warning'
  readonly path: JsonPath
  readonly message: string
}

/**
 * Reads one object that a person typed, and notes what is wrong with it. `Paths`, `path` and `require_kind` are
 * taken for the keys they plainly mean. This is no zod schema because the hook reads it before every tool call.
 */
export class Fields<Key extends string> {
  private readonly typed = new Map<string, string>()

  constructor(
    private readonly object: JsonObject,
    keys: readonly Key[],
    readonly path: JsonPath,
    readonly findings: Finding[],
  ) {
    for (const typed of Object.keys(object)) {
      if (keys.includes(typed as Key)) continue
      const key = keys.find((each) => stem(each) === stem(typed))
      const meant = keys.find((each) => RULE_KEYS.has(each) && distance(stem(each), stem(typed)) === 1)
      if (key !== undefined && !(key in object) && !this.typed.has(key)) this.typed.set(key, typed)
      else if (key !== undefined) {
        const severity = PROSE_KEYS.has(key) ? 'warning' : 'error'
        findings.push({severity, path: [...path, typed], message: `"${key}" is given twice, once as "${typed}"`})
      } else if (meant !== undefined) {
        const message = `"${typed}" is not a key; did you mean "${meant}"?`
        findings.push({severity: 'error', path: [...path, typed], message})
      } else {
        const message = `"${clip(typed, 40)}" is ignored: the keys here are ${keys.join(', ')}`
        findings.push({severity: 'warning', path: [...path, typed], message})
      }
    }
  }

  /** Undefined for a key that is absent, null or empty. */
  value(key: Key): unknown {
    const value = this.object[this.typed.get(key) ?? key]
    return value === null || value === '' ? undefined : value
  }

  text(key: Key, severity: Finding['severity'] = 'error'): string | undefined {
    const value = this.value(key)
    if (isText(value)) return value.trim()
    if (value !== undefined) this.note(severity, key, `"${key}" must be one string, not ${shown(value)}`)
    return undefined
  }

  /** A list of strings. One string stands for a list of one. */
  texts(key: Key): string[] {
    const value = this.value(key)
    if (value === undefined) return []
    const texts: string[] = []
    for (const item of Array.isArray(value) ? value : [value]) {
      if (isText(item)) texts.push(item.trim())
      else this.note('warning', key, `${shown(item)} in "${key}" is ignored: only text belongs there`)
    }
    return texts
  }

  pathOf(key: Key): JsonPath {
    return [...this.path, this.typed.get(key) ?? key]
  }

  note(severity: Finding['severity'], key: Key, message: string): void {
    this.findings.push({severity, path: this.pathOf(key), message})
  }
}

export function shown(value: unknown): string {
  return clip(JSON.stringify(value), 60)
}

function stem(key: string): string {
  return key.toLowerCase().replace(/[-_\s]|s\s*$/g, '')
}
