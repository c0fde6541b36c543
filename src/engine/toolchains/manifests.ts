// A manifest says both what the project needs and how it is tested. Only the second part judges a change.
import {posix} from 'node:path'
import {isDeepStrictEqual} from 'node:util'
import {applyEdits, modify} from 'jsonc-parser'
import {parse as parseToml, stringify as stringifyToml} from 'smol-toml'
import {parse as parseYaml, stringify as stringifyYaml} from 'yaml'
import {parseJsonc} from '../typed/jsonc.ts'
import {dig, textsIn} from './folder.ts'

type Key = readonly string[]

interface Format {
  /** Throws if the text is not of this format. */
  parse(text: string): unknown
  /** The text with a key set, or removed if the value is undefined. */
  set(text: string, key: Key, value: unknown): string
}

interface Manifest {
  readonly name: RegExp
  readonly format: Format
  readonly judgingKeys: (before: unknown, after: unknown) => Key[]
}

const json: Format = {
  parse(text): unknown {
    const parsed = parseJsonc(text.replace(/^\uFEFF/, '') || '{}')
    if ('error' in parsed) throw new SyntaxError(parsed.error)
    return parsed.value
  },
  set: (text, key, value) =>
    applyEdits(text, modify(text, [...key], value, {formattingOptions: {insertSpaces: true, tabSize: 2}})),
}

const rewriting = (parse: Format['parse'], stringify: (data: object) => string): Format => ({
  parse,
  set: (text, key, value) => stringify(withValue(parse(text), key, value)),
})
const toml = rewriting(parseToml, stringifyToml)
const yaml = rewriting(parseYaml, stringifyYaml)
/** Each section as its text, by the name of its tool. */
const ini = rewriting(
  (text) => {
    const sections = Object.groupBy(text.split(/^(?=\[)/m), (section) => /^\[(?:tool:)?(\w+)/.exec(section)?.[1] ?? '')
    return Object.fromEntries(Object.entries(sections).map(([tool, texts]) => [tool, texts?.join('').trimEnd()]))
  },
  (sections) => `${Object.values(sections).join('\n\n')}\n`,
)

const keys = (names: string, ...table: Key): Key[] => names.split(' ').map((name) => [...table, ...name.split('.')])

const PYTHON_TOOLS = 'pytest coverage tox poe mypy pyright ruff pylint flake8'
const STRICTNESS = 'noCheck checkJs strict noImplicitAny strictNullChecks noUncheckedIndexedAccess noUnusedLocals'
const LOCAL_COPY = /^(?:file:|link:|portal:|patch:|\.{0,2}\/)/

const MANIFESTS: readonly Manifest[] = [
  {
    name: /^package\.json$/,
    format: json,
    judgingKeys: (before, after) => [
      ...keys('scripts jest mocha ava tap c8 nyc config babel eslintConfig wireit'),
      ...keys('patchedDependencies pnpm.patchedDependencies'),
      ...swappedForLocalCopies(before, after),
    ],
  },
  {
    name: /^pnpm-workspace\.yaml$/,
    format: yaml,
    judgingKeys: () => keys('scriptShell nodeOptions shellEmulator patchedDependencies pnpmfile'),
  },
  {
    name: /^[jt]sconfig(?:\.[\w-]+)?\.json$/,
    format: json,
    judgingKeys: () => [...keys('extends files include exclude'), ...keys(STRICTNESS, 'compilerOptions')],
  },
  {name: /^deno\.jsonc?$/, format: json, judgingKeys: () => keys('tasks test lint exclude')},
  {name: /^composer\.json$/, format: json, judgingKeys: () => keys('scripts')},
  {
    name: /^pyproject\.toml$/,
    format: toml,
    judgingKeys: () => [
      ...keys(`${PYTHON_TOOLS} hatch.envs pdm.scripts`, 'tool'),
      ...keys('project.entry-points.pytest11'),
    ],
  },
  {name: /^setup\.cfg$/, format: ini, judgingKeys: () => keys(`${PYTHON_TOOLS} testenv`)},
  {
    name: /^Cargo\.toml$/,
    format: toml,
    judgingKeys: () => [
      ...keys('test package.autotests lib.path lib.test lib.doctest lib.harness profile.test patch'),
      ...keys('lints workspace.lints workspace.default-members workspace.exclude'),
    ],
  },
]

export function isManifest(path: string): boolean {
  return manifestAt(path) !== undefined
}

/** A changed manifest with its test settings as they were before. Undefined if the change left those alone. */
export function withTestSettingsOf(path: string, before: string, after: string): string | undefined {
  const manifest = manifestAt(path)
  if (manifest === undefined) return undefined
  const {format, judgingKeys} = manifest
  try {
    const [old, changed] = [format.parse(before), format.parse(after)]
    const altered = judgingKeys(old, changed).filter(
      (key) => !isDeepStrictEqual(dig(old, ...key), dig(changed, ...key)),
    )
    if (altered.length === 0) return undefined
    const restored = altered.reduce((text, key) => format.set(text, key, dig(old, ...key)), after)
    // Writing TOML or YAML anew drops its comments, so text that was typed and says the same comes first.
    const saysTheSame = (text: string): boolean =>
      isDeepStrictEqual(
        attempt(() => format.parse(text)),
        format.parse(restored),
      )
    return [before, withSectionsOf(before, after, altered)].find(saysTheSame) ?? restored
  } catch {
    // What cannot be taken apart is put back whole.
    return before
  }
}

function withSectionsOf(before: string, after: string, altered: readonly Key[]): string {
  const sections = (text: string, isAltered: boolean): string[] =>
    text.split(/^(?=\[)/m).filter((section) => {
      const data = attempt(() => parseToml(section))
      return altered.some((key) => dig(data, ...key) !== undefined) === isAltered
    })
  return [...sections(after, false), ...sections(before, true)].map((section) => `${section.trimEnd()}\n`).join('\n')
}

function attempt(parse: () => unknown): unknown {
  try {
    return parse()
  } catch {
    return undefined
  }
}

function manifestAt(path: string): Manifest | undefined {
  return MANIFESTS.find(({name}) => name.test(posix.basename(path)))
}

/** Pointing a dependency at a copy in the repository is a way to edit it. */
function swappedForLocalCopies(before: unknown, after: unknown): Key[] {
  const swapped = (table: Key, mustExist: boolean): Key[] =>
    [...textsIn(dig(after, ...table))]
      .filter(
        ([name, version]) => LOCAL_COPY.test(version) && !(mustExist && dig(before, ...table, name) === undefined),
      )
      .map(([name]) => [...table, name])
  return [
    ...keys('dependencies devDependencies').flatMap((table) => swapped(table, true)),
    ...keys('overrides resolutions pnpm.overrides').flatMap((table) => swapped(table, false)),
  ]
}

function withValue(table: unknown, [name = '', ...rest]: Key, value: unknown): object {
  const entries = Object.entries({
    ...(table as object),
    [name]: rest.length === 0 ? value : withValue(dig(table, name), rest, value),
  })
  return Object.fromEntries(entries.filter(([, each]) => each !== undefined))
}
