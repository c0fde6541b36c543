import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import {tmpdir} from 'node:os'
import {dirname, join, resolve} from 'node:path'
import {execa, execaSync} from 'execa'
import {onTestFinished} from 'vitest'

export const PROJECT = resolve(import.meta.dirname, '../..')
export const WERK = join(PROJECT, 'dist/werk')

/** A folder that is removed when the test ends. */
export function tempDir() {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'werk-test-')))
  onTestFinished(() => rmSync(dir, {recursive: true, force: true}))
  return dir
}

/** Writes `{path: content}` below `root`. A file that starts with `#!` is made executable. */
export function writeFiles(root, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(resolve(root, path)), {recursive: true})
    writeFileSync(resolve(root, path), content, {mode: String(content).startsWith('#!') ? 0o755 : 0o644})
  }
}

/** An environment built from scratch: nothing of the developer's reaches a test but the tools on PATH. */
export function scratchEnv(dir) {
  const home = join(dir, 'home')
  writeFiles(home, {'.gitconfig': '[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n'})
  mkdirSync(join(dir, 'tmp'))
  // An agent CLI is on PATH only where a test puts it there, along with a scripted model.
  const folders = process.env.PATH.split(':').filter((folder) => !/node_modules|bun-node/.test(folder))
  const PATH = folders.map((folder, at) => withoutAgents(folder, join(dir, `path-${at}`))).join(':')
  return {PATH, HOME: home, TMPDIR: join(dir, 'tmp'), GIT_CONFIG_NOSYSTEM: '1', LANG: 'C.UTF-8'}
}

/** The folder, or else links to its other programs if it holds an agent CLI of the developer's. */
function withoutAgents(folder, links) {
  const agents = ['claude', 'codex', 'gemini']
  if (!agents.some((name) => existsSync(join(folder, name)))) return folder
  mkdirSync(links)
  for (const name of readdirSync(folder)) if (!agents.includes(name)) symlinkSync(join(folder, name), join(links, name))
  return links
}

/** A real repository with `files` in its first commit, and the built executable to run in it. */
export function createRepo(files = {'README.md': 'hello\n'}, {commit = true, name = 'project'} = {}) {
  const dir = tempDir()
  const root = join(dir, name)
  const env = scratchEnv(dir)
  mkdirSync(root)
  const options = (more = {}) => ({cwd: root, extendEnv: false, ...more, env: {...env, ...more.env}})

  const repo = {
    /** Holds the repository, the home folder and whatever else the test needs. */
    dir,
    root,
    env,
    write: (more) => writeFiles(root, more),
    read: (path) => readFileSync(resolve(root, path), 'utf8'),
    git: (...args) => execaSync('git', args, options()).stdout,
    sh: (script) => execaSync('sh', ['-ec', script], options()).stdout,
    execa: (program, args, more = {}) => execa(program, args, options({reject: false, ...more})),
    execaSync: (program, args, more = {}) => execaSync(program, args, options(more)),
    commit: (message = 'commit') => repo.sh(`git add -A && git commit -qm '${message}'`),
    /** Runs werk. Resolves with `exitCode`, `stdout` and `stderr`, whatever the exit code. */
    werk: (args, more = {}) =>
      execa(WERK, args, options({reject: false, stdin: more.input ? 'pipe' : 'ignore', ...more})),
    /** Runs werk with `--json`. Resolves with what it printed, and `exit`. */
    async json(args, more = {}) {
      const {stdout, stderr, exitCode} = await repo.werk([...args, '--json'], more)
      if (!stdout.startsWith('{')) throw new Error(`werk printed no JSON (exit ${exitCode}):\n${stdout}\n${stderr}`)
      return {...JSON.parse(stdout), exit: exitCode}
    },
  }
  repo.git('init', '-q')
  repo.write(files)
  if (commit) repo.commit('first')
  return repo
}
