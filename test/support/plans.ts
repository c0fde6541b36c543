import {existsSync, readFileSync} from 'node:fs'
import {join} from 'node:path'
import {expect, vi} from 'vitest'
import {createRepo} from './sandbox.ts'

/** The task of most tests: make src/value.txt say 42. */
export const CHECK = 'grep -qx 42 src/value.txt'
export const RIGHT = 'echo 42 > src/value.txt'
export const WRONG = 'echo 41 > src/value.txt'

/** A command agent's answer as a referee. */
export function verdict(name = 'accepted', perCriterion = [{id: 'a1', met: name === 'accepted', evidence: 'line 1'}]) {
  return `echo '${JSON.stringify({verdict: name, perCriterion})}'`
}

/**
 * A repository whose werk.yaml has `agents` as command agents. Each notes its calls in `$HOME/calls`.
 * Those whose names start with "judge" or "writer" are no builders.
 */
export function project(agents, {files = {}, settings = {}, ...options} = {}) {
  const note = 'echo $WERK_ROLE $WERK_CANDIDATE >> "$HOME/calls"'
  const entries = Object.entries(agents).map(([name, command]) => [name, {command: `${note}\n${command}`}])
  const yaml = JSON.stringify({agents: Object.fromEntries(entries), ...settings}, null, 1)
  const repo = createRepo({'src/value.txt': '1\n', 'notes.txt': 'notes\n', 'werk.yaml': yaml, ...files}, options)
  const builders = Object.keys(agents).filter((name) => !/^(judge|writer)/.test(name))
  const inHome = (name) => join(repo.env.HOME, name)

  const plans = {
    ...repo,
    inHome,
    calls: () => (existsSync(inHome('calls')) ? repo.read(inHome('calls')).trim().split('\n').sort() : []),
    /** Waits until an agent has made this file in the home folder. */
    appears: (name) => vi.waitFor(() => expect(existsSync(inHome(name))).toBe(true), {timeout: 30_000, interval: 20}),

    async compile({statement = 'make it 42', checks = [CHECK], scope = ['src/**'], flags = [], ...more} = {}) {
      const referee = 'judge' in agents ? 'judge' : 'none'
      const compiled = await repo.json(
        [
          ...['plan', 'compile', statement, '--candidates', String(builders.length), '--referee', referee],
          ...checks.flatMap((check) => ['--check', check]),
          ...scope.flatMap((glob) => ['--scope', glob]),
          ...builders.flatMap((name) => ['--agent', name]),
          ...flags,
        ],
        more,
      )
      expect(compiled).toMatchObject({exit: 0})
      return compiled
    },

    /** Compiles and runs. */
    async contest(task = {}) {
      await plans.compile(task)
      return repo.json(['plan', 'run'], {env: task.env, cwd: task.cwd ?? repo.root})
    },

    /** Everything about the checkout that a user could lose. */
    everything: () =>
      repo.sh(`git status --porcelain -uall; git rev-parse HEAD; git stash list; git for-each-ref
        git diff --binary; git diff --binary --cached; git ls-files -oz --exclude-standard | xargs -0r cksum`),
  }
  return plans
}

export const outcomes = ({candidates}) => candidates.map(({outcome}) => outcome)

export const recordOf = ({dir}, path) => JSON.parse(readFileSync(join(dir, path), 'utf8'))

export const eventsOf = ({dir}) =>
  readFileSync(join(dir, 'run.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))

/** Whether a process is there, and is more than an entry that nobody has collected. */
export function isAlive(repo, pid) {
  return /^\s*[^Z\s]/.test(repo.sh(`ps -o stat= -p ${Number(pid)} || true`))
}
