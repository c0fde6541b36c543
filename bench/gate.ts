// Times the gate beside two hook managers, which are installed into a temp folder for the purpose.
import {execFileSync} from 'node:child_process'
import {appendFileSync, globSync} from 'node:fs'
import {dirname, join, resolve} from 'node:path'
import {stringify} from 'yaml'
import {table} from '../src/ui/text.ts'
import {type Argv, median, ms, type Place, repoOf, scratchDir, time, WERK} from './support.ts'

const PROJECT = resolve(import.meta.dirname, '..')
const FILES = 20_000
const PACKAGES = 10
const STAGES = ['typecheck', 'lint', 'unit', 'e2e']
const VERIFY: Argv = [WERK, 'gate', 'verify']

interface Peers {
  readonly lefthook: string
  readonly prek: string
}

export function benchGate(): string[] {
  using scratch = scratchDir()
  const {dir} = scratch
  const peers = installPeers(join(dir, 'peers'))
  return [
    ...overhead(join(dir, 'large'), peers),
    '',
    ...push(join(dir, 'push'), peers),
    '',
    ...workspace(join(dir, 'workspace')),
  ]
}

/** Their native programs. Going through the Node launchers that npm installs would flatter werk. */
function installPeers(prefix: string): Peers {
  execFileSync('npm', ['install', '--prefix', prefix, '--ignore-scripts', '--silent', 'lefthook', '@j178/prek'])
  const native = (pattern: string): string => {
    const [path] = globSync(pattern, {cwd: join(prefix, 'node_modules')})
    if (path === undefined) throw new Error(`npm installed nothing like ${pattern}`)
    return join(prefix, 'node_modules', path)
  }
  return {lefthook: native('lefthook-*/bin/lefthook'), prek: native('@j178/prek-*/**/prek')}
}

/** Runs each contender once in every round, and returns their medians. */
function race(rounds: number, contenders: Record<string, () => number>): [string, number][] {
  const times = Array.from({length: rounds}, () => Object.values(contenders).map((run) => run()))
  return Object.keys(contenders).map((name, at) => [name, median(times.map((round) => round[at] ?? 0))])
}

function overhead(dir: string, {lefthook, prek}: Peers): string[] {
  const hooks = STAGES.map((id) => ({id, name: id, entry: 'true', language: 'system', pass_filenames: false}))
  const place = repoOf(dir, FILES, {
    'werk.yaml': JSON.stringify({gate: Object.fromEntries(STAGES.map((stage) => [stage, 'true']))}),
    'lefthook.yml': JSON.stringify({gate: {piped: true, jobs: STAGES.map((name) => ({name, run: 'true'}))}}),
    '.pre-commit-config.yaml': JSON.stringify({repos: [{repo: 'local', hooks}]}),
  })
  const bare = repoOf(join(dir, 'bare'), FILES, {})
  const edited = repoOf(join(dir, 'edited'), FILES, {'werk.yaml': 'gate: {unit: "true"}'})
  appendFileSync(join(edited.cwd, 'lib/p0/m0/f0.ts'), '// edited\n')
  for (const each of [place, edited]) time(VERIFY, each)

  const results = race(21, {
    'git status': () => time(['git', 'status'], place),
    'werk, four stages skipped': () => time(VERIFY, bare),
    'werk, four stages of `true`': () => time([...VERIFY, '--no-cache'], place),
    'werk, remembered': () => time(VERIFY, place),
    'werk, remembered with an uncommitted edit': () => time(VERIFY, edited),
    'lefthook, four jobs of `true`': () => time([lefthook, 'run', 'gate', '--no-auto-install'], place),
    'prek, four hooks of `true`': () => time([prek, 'run', '--all-files'], place),
  })
  const unit = results[0]?.[1] ?? 1
  const rows = results.map(([name, value]) => [name, ms(value), (value / unit).toFixed(1)])
  return [
    `The gate's own cost on ${FILES} files: median of 21 interleaved runs`,
    ...table([['', 'time', 'git statuses'], ...rows]),
  ]
}

/** The project is werk itself, with its own type checker and linter and a part of its tests. */
function push(dir: string, {lefthook, prek}: Peers): string[] {
  const commands = {
    typecheck: 'npm run typecheck',
    lint: 'npm run lint',
    unit: 'npx bun --bun vitest run test/engine/globs',
  }
  const cloneWith = (name: string, config: string, settings: object, install: string): Place => {
    const {cwd, env} = repoOf(join(dir, name), 0, {'.gitkeep': ''})
    const place = {
      cwd,
      env: {
        ...env,
        PATH: `${dirname(WERK)}:${dirname(lefthook)}:${dirname(prek)}:${env.PATH}`,
        PROJECT,
        SETTINGS: stringify(settings),
      },
    }
    const script = `git -C "$PROJECT" archive HEAD | tar x && printf %s "$SETTINGS" > ${config} && git add -A && git commit -qm project
      ln -s "$PROJECT/node_modules" . && echo node_modules >> .git/info/exclude
      git init -q --bare ../remote && git remote add origin ../remote && git push -qu origin HEAD && ${install}`
    execFileSync('sh', ['-ec', script], {...place, stdio: 'pipe'})
    return place
  }
  const jobs = Object.entries(commands).map(([name, run]) => ({name, run}))
  const withWerk = cloneWith('werk', 'werk.yaml', {gate: commands}, 'werk gate install')
  const withLefthook = cloneWith('lefthook', 'lefthook.yml', {'pre-push': {piped: true, jobs}}, 'lefthook install')
  const hooks = jobs.map(({name, run}) => ({id: name, name, entry: run, language: 'system', pass_filenames: false}))
  const prekConfig = {repos: [{repo: 'local', hooks}]}
  const withPrek = cloneWith('prek', '.pre-commit-config.yaml', prekConfig, 'prek install --hook-type pre-push')
  const pushAfter = (place: Place, before: string): number => {
    execFileSync('sh', ['-ec', `echo more >> NOTES.md; git add -A; git commit -qm more; ${before}`], {
      ...place,
      stdio: 'pipe',
    })
    return time(['git', 'push', '-q'], place)
  }

  const results = race(3, {
    'werk, after werk gate verify': () => pushAfter(withWerk, 'werk gate verify'),
    'lefthook, the same commands': () => pushAfter(withLefthook, ':'),
    'prek, the same commands': () => pushAfter(withPrek, ':'),
  })
  return compared("git push of a commit to werk's own source: median of 3", results)
}

function workspace(dir: string): string[] {
  const files: Record<string, string> = {'package.json': JSON.stringify({private: true, workspaces: ['packages/*']})}
  for (let at = 0; at < PACKAGES; at++) {
    const scripts = {
      typecheck: `'${PROJECT}/node_modules/.bin/tsc' --noEmit --allowJs --checkJs index.js`,
      test: 'node --test',
    }
    files[`packages/p${at}/package.json`] = JSON.stringify({
      name: `p${at}`,
      scripts,
      dependencies: at > 0 ? {p0: '*'} : {},
    })
    files[`packages/p${at}/index.js`] = '/** @param {number} n */\nexports.double = (n) => 2 * n\n'
    files[`packages/p${at}/index.test.js`] =
      "require('node:test')('doubles', () => require('node:assert').equal(require('./index.js').double(2), 4))\n"
  }
  const place = repoOf(dir, 0, files)
  time(VERIFY, place)
  const results = race(5, {
    'werk, one leaf changed': () => {
      appendFileSync(join(place.cwd, `packages/p${PACKAGES - 1}/index.js`), '// edited\n')
      return time(VERIFY, place)
    },
    'werk --no-cache': () => time([...VERIFY, '--no-cache'], place),
    'npm run --workspaces': () => time(['sh', '-c', 'npm run typecheck --workspaces && npm test --workspaces'], place),
  })
  return compared(`A workspace of ${PACKAGES} packages: median of 5`, results)
}

function compared(title: string, results: readonly [string, number][]): string[] {
  const first = results[0]?.[1] ?? 1
  return [title, ...table(results.map(([name, value]) => [name, ms(value), `${(value / first).toFixed(1)}x`]))]
}
