// Times a verdict on new lines in a vitest project beside StrykerJS, and compares the lines that each finds weak.
import {execFileSync, spawnSync} from 'node:child_process'
import {readFileSync} from 'node:fs'
import {join} from 'node:path'
import {remove, writeAtomically} from '../src/engine/store/files.ts'
import {table} from '../src/ui/text.ts'
import {moduleNamed} from './mutate-project.ts'
import {median, ms, type Place, repoOf, scratchDir, time, WERK} from './support.ts'

const OLD_MODULES = 10
const CHANGES = [
  {modules: 1, rounds: 5},
  {modules: 50, rounds: 1},
]
const INSTALL = ['install', '--save-dev', '--silent', '--no-audit', '--no-fund', 'vitest@4']
const STRYKER = ['@stryker-mutator/core@9', '@stryker-mutator/vitest-runner@9']
const STRYKER_CONFIG = {testRunner: 'vitest', reporters: ['json'], mutate: ['src/new*.js']}

interface Mutant {
  readonly place: string
  readonly survived: boolean
}

export function benchMutate(): string[] {
  using scratch = scratchDir()
  // Each has its own copy, so that neither pays for the other's packages.
  const ours = projectIn(join(scratch.dir, 'werk'), [])
  const theirs = projectIn(join(scratch.dir, 'stryker'), STRYKER)
  writeAtomically(join(theirs.cwd, 'stryker.config.json'), JSON.stringify(STRYKER_CONFIG))

  const rows = CHANGES.map(({modules, rounds}) => {
    for (const [path, text] of Object.entries(modulesNamed('new', modules)))
      for (const {cwd} of [ours, theirs]) writeAtomically(join(cwd, path), text)
    remove(join(scratch.dir, 'werk/home/.cache/werk'))
    const first = runWerk(ours)
    const samples = Array.from({length: rounds}, () => ({stryker: runStryker(theirs), werk: runWerk(ours).ms}))
    const [stryker, werk] = [median(samples.map((each) => each.stryker)), median(samples.map((each) => each.werk))]
    const [found, expected] = [first.mutants, strykerMutants(theirs)]
    const [weak, weakForStryker] = [weakLines(found), weakLines(expected)]
    const share = (value: number): string => `${ms(value)} (${(value / stryker).toFixed(2)})`
    const lines = `${weak.intersection(weakForStryker).size} / ${weak.difference(weakForStryker).size} / ${weakForStryker.difference(weak).size}`
    return [
      String(modules * 20),
      String(rounds),
      ms(stryker),
      share(werk),
      share(first.ms),
      `${expected.length} / ${found.length}`,
      lines,
    ]
  })
  const header = [
    'lines',
    'rounds',
    'Stryker',
    'werk',
    'werk, new slots',
    'mutants: Stryker / werk',
    'weak lines: both / werk / Stryker',
  ]
  return [
    "werk gate mutate: medians of interleaved rounds, and their share of Stryker's time",
    ...table([header, ...rows]),
  ]
}

function modulesNamed(prefix: string, length: number): Record<string, string> {
  return Object.assign({}, ...Array.from({length}, (_, at) => moduleNamed(`${prefix}${at}`)))
}

function projectIn(dir: string, packages: readonly string[]): Place {
  const manifest = JSON.stringify({name: 'shop', type: 'module', scripts: {test: 'vitest run'}})
  const {cwd, env} = repoOf(dir, 0, {
    'package.json': manifest,
    '.gitignore': 'node_modules\n',
    ...modulesNamed('old', OLD_MODULES),
  })
  // Slots install from the same registry as this does, into the project's own home folder.
  const registry = execFileSync('npm', ['config', 'get', 'registry'], {encoding: 'utf8'}).trim()
  const place = {cwd, env: {...env, npm_config_registry: registry}}
  execFileSync('npm', [...INSTALL, ...packages], place)
  execFileSync('sh', ['-c', 'git add -A && git commit -qm install'], place)
  return place
}

function runWerk(place: Place): {ms: number; mutants: Mutant[]} {
  const start = performance.now()
  const {stdout, status} = spawnSync(WERK, ['gate', 'mutate', '--json'], {
    ...place,
    encoding: 'utf8',
    maxBuffer: 2 ** 26,
  })
  if (status !== 1) throw new Error(`werk gate mutate exited ${status}:\n${stdout}`)
  const {mutants} = JSON.parse(stdout) as {mutants: {file: string; line: number; status: string}[]}
  return {
    ms: performance.now() - start,
    mutants: mutants.map(({file, line, status}) => ({place: `${file}:${line}`, survived: status === 'survived'})),
  }
}

function runStryker(place: Place): number {
  return time(['node', 'node_modules/.bin/stryker', 'run'], place)
}

function strykerMutants({cwd}: Place): Mutant[] {
  const {files} = JSON.parse(readFileSync(join(cwd, 'reports/mutation/mutation.json'), 'utf8')) as {
    files: Record<string, {mutants: {status: string; location: {start: {line: number}}}[]}>
  }
  return Object.entries(files).flatMap(([file, {mutants}]) =>
    mutants.map(({status, location}) => ({
      place: `${file}:${location.start.line}`,
      survived: /Survived|NoCoverage/.test(status),
    })),
  )
}

function weakLines(mutants: readonly Mutant[]): Set<string> {
  return new Set(mutants.filter(({survived}) => survived).map(({place}) => place))
}
