import {posix} from 'node:path'
import {isDeepStrictEqual} from 'node:util'

// A manifest says both what the project needs and how it is tested. Only the second part judges a change.
const JUDGING_KEYS = ['scripts', 'jest', 'mocha', 'ava', 'tap', 'c8', 'nyc', 'config']
const JUDGING_SECTION = /^\[{1,2}(?:tool[.:](?:pytest|coverage|tox|poe|hatch\.envs)|coverage:|tox:|testenv|test\]\])/

export function isManifest(path: string): boolean {
  return ['package.json', 'pyproject.toml', 'setup.cfg', 'Cargo.toml'].includes(posix.basename(path))
}

/** A changed manifest with its test settings as they were before. Undefined if the change left those alone. */
export function withTestSettingsOf(path: string, before: string, after: string): string | undefined {
  return path.endsWith('.json') ? restoreKeys(before, after) : restoreSections(before, after)
}

function restoreKeys(before: string, after: string): string | undefined {
  const [old, changed] = [before, after].map(parseObject)
  if (old === undefined || changed === undefined) return before
  if (JUDGING_KEYS.every((key) => isDeepStrictEqual(old[key], changed[key]))) return undefined
  return `${JSON.stringify({...changed, ...Object.fromEntries(JUDGING_KEYS.map((key) => [key, old[key]]))}, null, 2)}\n`
}

function restoreSections(before: string, after: string): string | undefined {
  const sections = (text: string, judging: boolean): string =>
    text
      .split(/^(?=\[)/m)
      .filter((section) => JUDGING_SECTION.test(section) === judging)
      .map((section) => `${section.trimEnd()}\n`)
      .join('\n')
  return sections(before, true) === sections(after, true)
    ? undefined
    : `${sections(after, false)}\n${sections(before, true)}`
}

function parseObject(json: string): Record<string, unknown> | undefined {
  try {
    return {...JSON.parse(json.trim() || '{}')}
  } catch {
    return undefined
  }
}
