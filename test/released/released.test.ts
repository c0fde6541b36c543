// What a release has stored opens, whole, in every later version. CONTRIBUTING.md says how to add a release.
import {existsSync, readdirSync, readFileSync} from 'node:fs'
import {join} from 'node:path'
import {describe, expect, test} from 'vitest'
import {createRepo, PROJECT, writeFiles} from '../support/sandbox.ts'
import {CHANGE, pack, unpack} from './archive.ts'
import {STORIES} from './stories.ts'

const RELEASES = join(PROJECT, 'test/fixtures/released')
const {WERK_CAPTURE} = process.env

if (WERK_CAPTURE) {
  test.each(Object.keys(STORIES))('captures %s', async (name) => {
    const repo = createRepo(STORIES[name].files)
    const werk = async (exit, ...args) => {
      const {exitCode, all} = await repo.execa(WERK_CAPTURE, args, {stdin: 'ignore', all: true})
      expect(exitCode, all).toBe(exit)
      return all
    }
    const [version] = /\d+\.\d+\.\d+/.exec(await werk(0, '--version'))
    await STORIES[name].play(werk, repo)
    writeFiles(join(RELEASES, version), {[`${name}.yaml`]: pack(repo, WERK_CAPTURE)})
  })
}

describe.each(readdirSync(RELEASES))('what %s stored', (version) => {
  function open(story) {
    const repo = unpack(readFileSync(join(RELEASES, version, `${story}.yaml`), 'utf8'))
    const pathOf = (name) => Object.keys(repo.files).find((path) => path.endsWith(`/${name}`))
    const calls = join(repo.env.HOME, 'calls')
    return {
      ...repo,
      pathOf,
      stored: (name) => JSON.parse(repo.files[pathOf(name)]),
      now: (name) => JSON.parse(repo.read(pathOf(name))),
      calls: () => (existsSync(calls) ? repo.read(calls).trim().split('\n') : []),
      /** Whether a journal has all its old lines, and new ones after them. */
      hasGrown(name) {
        const [old, text] = [repo.files[pathOf(name)], repo.read(pathOf(name))]
        return text.startsWith(old) && text.length > old.length
      },
    }
  }

  test('a winner lands, and its run keeps its record and its beats', async () => {
    const repo = open('plan-won')
    const status = await repo.json(['plan', 'status'])
    expect(status).toMatchObject({
      state: 'won',
      winner: 'c2',
      spent: {dispatches: 3},
      candidates: [{outcome: 'rejected', reason: 'a1 failed (exit 1)'}, {outcome: 'accepted'}],
    })
    expect(await repo.json(['plan', 'land'])).toMatchObject({exit: 0})
    expect([repo.read('src/value.txt'), repo.calls(), repo.hasGrown('run.jsonl')]).toEqual(['42\n', [], true])
    expect(repo.now('state.json').candidates).toMatchObject(repo.stored('state.json').candidates)
    // It would refuse beats that it did not know for its own.
    expect(await repo.json(['plan', 'beats', '--write'])).toMatchObject({exit: 0})
  })

  test('a halted run goes on, and pays only for the referee', async () => {
    const repo = open('plan-halted')
    expect(await repo.json(['plan', 'run', '--dispatches', '3'])).toMatchObject({winner: 'c2', spent: {dispatches: 3}})
    expect([repo.calls(), repo.hasGrown('run.jsonl')]).toEqual([['referee'], true])
    expect(repo.now('state.json').candidates).toMatchObject(
      repo.stored('state.json').candidates.map(({build, measurement}) => ({build, measurement})),
    )
  })

  test('a landing is undone', async () => {
    const repo = open('plan-landed')
    expect(repo.read('src/value.txt')).toBe('42\n')
    expect(await repo.json(['plan', 'undo'])).toMatchObject({exit: 0})
    expect(repo.read('src/value.txt')).toBe('1\n')
  })

  test('a design keeps its approval and its first row, and builds the second', async () => {
    const repo = open('design')
    expect(await repo.json(['plan', 'run', '--dispatches', '2'])).toMatchObject({state: 'done', spent: {dispatches: 2}})
    expect(repo.calls()).toEqual([expect.stringMatching(/^builder b\b/)])
    expect(repo.git('log', '--format=%s', 'main')).toBe('Write b\nWrite a\nfirst')
  })

  test('a sweep keeps its cell, so that no agent is needed', async () => {
    const repo = open('matrix')
    const {rows, spent, dir} = repo.stored('summary.json')
    expect(await repo.json(['plan', 'report'])).toMatchObject({exit: 0})
    expect(await repo.json(['plan', 'matrix', 'matrix.json'])).toMatchObject({
      due: 0,
      tally: {PASS: 1},
      rows,
      spent,
      dir,
    })
  })

  test('a verified change keeps its test, and goes on with the change', async () => {
    const repo = open('change')
    expect(await repo.json(['gate', 'change', CHANGE])).toMatchObject({outcome: 'landed', proof: {how: 'red'}})
    expect(repo.calls()).toEqual(['builder attempt-1'])
    expect(repo.git('status', '--short')).toBe(' M fee.sh\n?? test/fee.sh')
  })

  test("the gate's hook honours its receipt, and its evidence and its job can be read", async () => {
    const repo = open('gate')
    repo.sh('git init -q --bare ../remote && git push -q ../remote main')
    expect(await repo.json(['gate', 'verify'])).toMatchObject({verdict: 'pass', cached: true})
    expect(existsSync(join(repo.env.HOME, 'calls'))).toBe(false)
    const {markdown} = await repo.json(['gate', 'report'])
    expect(markdown).toMatch(/Gate\*\*: PASS.*Mutation\*\*: PASS.*total > 50/s)
    expect(await repo.json(['job', 'wait'])).toMatchObject({job: {state: 'exited'}, result: repo.stored('stdout')})
  })

  test('a marker meets its beat, and a pause that was ended stays so', async () => {
    const repo = open('takt')
    const exitOf = async (path) => (await repo.werk(['takt', 'check', path])).exitCode
    expect([await exitOf('ui/a.ts'), await exitOf('api/a.ts')]).toEqual([0, 1])
    await repo.werk(['hook', 'pause', '--minutes', '5'])
    expect(repo.hasGrown('pauses.jsonl')).toBe(true)
  })

  test("andon's ledger stops the line, and the fix in hand lands once a person has confirmed it", async () => {
    const repo = open('andon')
    expect(await repo.json(['andon', 'status'])).toMatchObject({
      wires: [
        {wire: 'a->b', status: 'green', stale: false},
        {wire: 'b->c', status: 'red', stale: false},
      ],
      stops: [{kind: 'verdict'}, {kind: 'radius'}],
      decisions: [{kind: 'open'}],
      warnings: [],
    })
    await repo.werk(['andon', 'override', 'b-c-handoff', '--reason', 'fine'])
    expect(await repo.json(['andon', 'loop', '--no-scan'])).toMatchObject({state: 'converged', spent: {dispatches: 3}})
    expect([repo.read('b/out.txt'), repo.calls(), repo.hasGrown('log.md')]).toEqual(['good\n', [], true])
  })

  test('a roadmap takes the diff that was shown, and its next step is built', async () => {
    const repo = open('roadmap')
    const {id} = JSON.parse(Object.entries(repo.files).find(([path]) => path.includes('/recalibrations/'))[1])
    expect(await repo.json(['roadmap', 'diff'])).toMatchObject({exit: 0, differences: []})
    expect(await repo.json(['roadmap', 'recalibrate', '--apply', id])).toMatchObject({applied: true})
    expect((await repo.json(['roadmap', 'run'])).deeds[0]).toMatchObject({node: 's2', result: 'landed'})
    const nodeOf = ({nodes}, name) => nodes.find((node) => node.id === name)
    expect(nodeOf(repo.now('tree.json'), 's1')).toEqual(nodeOf(repo.stored('tree.json'), 's1'))
    expect(nodeOf(repo.now('tree.json'), 's3').status).toBe('dropped')
    expect(repo.hasGrown('history.jsonl')).toBe(true)
    const {entries} = await repo.json(['roadmap', 'history'])
    expect(entries).toHaveLength(repo.read(repo.pathOf('history.jsonl')).trim().split('\n').length)
  })
})
