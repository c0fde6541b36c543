import {setTimeout as sleep} from 'node:timers/promises'
import {execa} from 'execa'
import fc from 'fast-check'
import {describe, expect, test} from 'vitest'
import {CHECK, eventsOf, outcomes, project, RIGHT, verdict, WRONG} from '../../support/plans.ts'
import {WERK} from '../../support/sandbox.ts'

const LONG = {timeout: 300_000}
const MANY_FILES = `${RIGHT}; rm notes.txt; mkdir src/new; echo a > src/new/a; echo b > src/new/b`
const seeded = (most, numRuns) => fc.sample(fc.noBias(fc.integer({min: 1, max: most})), {seed: 42, numRuns})

/**
 * Runs werk with a git on PATH that kills it with SIGKILL when the git command of that number or name has ended.
 * Every step of werk's lies between two of those. Says whether it got that far.
 */
async function killedAt(repo, point, args) {
  const git = repo.sh('command -v git')
  repo.write({
    '../count': '',
    '../shim/git': `#!/bin/sh
      PATH=\${PATH#*:} ${git} "$@"; status=$?
      echo >> ${repo.dir}/count
      case $KILL_AT in
        [0-9]*) [ $(wc -l < ${repo.dir}/count) -ge $KILL_AT ] && kill -9 $PPID;;
        *) case " $* " in *" $KILL_AT --"*) kill -9 $PPID; esac
      esac
      exit $status`,
  })
  const {signal} = await repo.werk(['plan', ...args], {
    env: {PATH: `${repo.dir}/shim:${repo.env.PATH}`, KILL_AT: String(point)},
  })
  return signal === 'SIGKILL'
}

const gitCommandsRun = (repo) => repo.read('../count').length

describe('after kill -9', () => {
  test('run resumes, and pays for no finished dispatch again', LONG, async () => {
    const repo = project({right: RIGHT, judge: verdict(), writer: `mkdir tests; echo '${CHECK}' > tests/a.sh`})
    const task = {checks: ['sh tests/a.sh'], flags: ['--test-writer', 'writer']}
    // The points are counted with warm slots, as every later run has them.
    await repo.contest(task)
    await repo.compile(task)
    await killedAt(repo, 9999, ['run'])
    for (const point of seeded(gitCommandsRun(repo), 12)) {
      repo.write({'../home/calls': ''})
      await repo.compile(task)
      expect(await killedAt(repo, point, ['run'])).toBe(true)
      const run = await repo.json(['plan', 'run'])
      expect({point, ...run, calls: repo.calls()}).toMatchObject({
        point,
        winner: 'c1',
        spent: {dispatches: 3},
        calls: ['builder c1', 'fixture', 'referee'],
      })
    }
  })

  test(
    'at any moment, and with a torn journal, a run of several candidates comes to the same result',
    LONG,
    async () => {
      const repo = project({wrong: WRONG, right: RIGHT, more: MANY_FILES, judge: verdict()})
      const before = repo.everything()
      for (const delayMs of seeded(400, 6)) {
        const {workflow} = await repo.compile({scope: ['**']})
        const running = repo.werk(['plan', 'run'])
        await sleep(delayMs)
        running.kill('SIGKILL')
        await running
        repo.sh(
          `cd $(dirname ${workflow}); ! grep -q '"won"' state.json && [ -f run.jsonl ] && printf '{"at":"20' >> run.jsonl; :`,
        )
        const run = await repo.json(['plan', 'run'])
        expect([run.winner, ...outcomes(run)]).toEqual(['c2', 'rejected', 'accepted', 'accepted'])
        expect(eventsOf(run)[0].kind).toBe('header')
      }
      expect(repo.everything()).toBe(before)
    },
  )

  test.each([[[]], [['--commit']]])(
    'land %j and undo leave the files wholly before or after, and finish when run again',
    LONG,
    async (flags) => {
      const repo = project({right: MANY_FILES})
      repo.sh('echo staged > mine.txt; git add mine.txt; echo unstaged >> mine.txt')
      Object.assign(repo.env, {GIT_AUTHOR_DATE: '2020-01-01T00:00Z', GIT_COMMITTER_DATE: '2020-01-01T00:00Z'})
      await repo.contest({scope: ['**']})
      const files = () => repo.sh('find . -type f ! -path "./.git/*" ! -path "./analysis/*" -exec cksum {} + | sort')
      for (const args of [['land', ...flags], ['undo']]) await repo.werk(['plan', ...args])
      const steps = []
      for (const args of [['land', ...flags], ['undo']]) {
        const before = files()
        await killedAt(repo, 9999, args)
        steps.push({args, points: gitCommandsRun(repo), wholes: [before, files()], after: repo.everything()})
      }
      // Every one of the last points, where the checkout changes, and a sample of the earlier ones.
      for (const fromEnd of [...Array(12).keys(), 16, 22]) {
        for (const {args, points, wholes, after} of steps) {
          expect(await killedAt(repo, Math.max(1, points - fromEnd), args)).toBe(true)
          expect(files()).toBeOneOf(wholes)
          expect({fromEnd, ...(await repo.json(['plan', ...args]))}).toMatchObject({fromEnd, exit: 0})
          expect(repo.everything()).toBe(after)
        }
      }
    },
  )

  test('between two of its renames, land finishes the rest', async () => {
    const repo = project({right: MANY_FILES})
    const {dir} = await repo.contest({scope: ['**']})
    await killedAt(repo, 'checkout-index', ['land'])
    repo.sh(`rm notes.txt; mkdir src/new; mv ${dir}/staging/src/new/a src/new`)
    expect(await repo.json(['plan', 'status'])).toMatchObject({next: expect.stringMatching(/^werk plan land/)})
    expect(await repo.json(['plan', 'land'])).toMatchObject({
      exit: 0,
      paths: ['notes.txt', 'src/new/a', 'src/new/b', 'src/value.txt'],
    })
    expect(repo.sh('cat src/new/* src/value.txt; ls notes.txt || true')).toBe('a\nb\n42')
  })

  test('sweep finishes, and the slots that are left still work', LONG, async () => {
    const repo = project(
      {right: RIGHT},
      {files: Object.fromEntries(Array.from({length: 300}, (_, at) => [`d${at}/f`, 'x']))},
    )
    const args = ['plan', 'sweep', '--apply', '--candidates']
    for (const delayMs of seeded(150, 5)) {
      expect(await repo.contest({checks: ['test $(ls d*/f | wc -l) = 300', 'false']})).toMatchObject({
        candidates: [{criteria: {a1: 'met'}}],
      })
      const sweeping = repo.werk(args)
      await sleep(delayMs)
      sweeping.kill('SIGKILL')
      await sweeping
      expect(repo.git('status', '--porcelain')).toBe('')
    }
    await repo.json(args)
    expect(repo.sh('ls analysis/arbeitsplan; ls .git/werk/objects; find ~ -name "build-*" -type d')).toBe('')
  })
})

const MOUNT = ['--map-root-user', '--mount', 'sh', '-ec']
const canMount = !(await execa('unshare', [...MOUNT, 'mount -t tmpfs none /mnt'], {reject: false})).failed

test.runIf(canMount)(
  'a full disk gives a clear error, changes nothing, and the same command goes on',
  LONG,
  async () => {
    const repo = project({right: `${MANY_FILES}; seq 20000 > src/big`}, {settings: {checks: {confine: false}}})
    const script = `mkdir ../disk; mount -t tmpfs -o size=8m none ../disk; cp -R . ../disk/repo; cd ../disk/repo
    export WERK_CACHE_DIR=$PWD/../cache
    squeeze() {
      for free in $(seq 0 12 2000); do
        head -c $((free * 1024)) /dev/zero > ../room; cat /dev/zero > ../filler 2>/dev/null || rm ../room
        "$@" > ${repo.dir}/out 2>&1 && { rm ../filler; return; }
        rm ../filler; echo refused; grep -E '^ +at |bug|rejected' ${repo.dir}/out || git status --porcelain
      done; false
    }
    ${WERK} plan compile x --check '${CHECK}' --scope '**' --agent right --referee none --candidates 1 > /dev/null
    squeeze ${WERK} plan run; echo ran; squeeze ${WERK} plan land; echo landed; seq 20000 | cmp - src/big`
    const {stdout} = await execa('unshare', [...MOUNT, script], {cwd: repo.root, env: repo.env, extendEnv: false})
    expect(stdout).toMatch(/^(refused\n)+ran\n(refused\n)+landed$/)
  },
)
