import {existsSync, lstatSync} from 'node:fs'
import {join} from 'node:path'
import {describe, expect, test} from 'vitest'
import {CHECK, eventsOf, project, RIGHT, recordOf, verdict, WRONG} from '../../support/plans.ts'

const LINES = 'a\nb\nc\nd\ne\nf\ng\nh\ni\n'

async function expectRefusal(repo, args, code, exit = 1) {
  const before = repo.everything()
  expect(await repo.json(['plan', ...args])).toMatchObject({error: {code}, exit})
  expect(repo.everything()).toBe(before)
}

describe('land', () => {
  test('applies the diff and nothing else, once, and undo takes it back', async () => {
    const repo = project({right: RIGHT})
    repo.sh(`echo stashed > notes.txt; git stash -q; echo staged > notes.txt; git add notes.txt
      echo unstaged >> notes.txt; echo untracked > mine.txt`)
    const before = repo.everything()
    const run = await repo.contest()

    expect(await repo.json(['plan', 'land'])).toMatchObject({
      candidate: 'c1',
      paths: ['src/value.txt'],
      remeasured: false,
      diverged: false,
      exit: 0,
    })
    expect(repo.git('status', '--porcelain')).toBe('MM notes.txt\n M src/value.txt\n?? mine.txt')
    const landed = recordOf(run, 'landed.json')
    expect(landed).toMatchObject({runId: run.runId, candidate: 'c1', appliedSha256: landed.recordedSha256})
    expect(await repo.json(['plan', 'status'])).toMatchObject({state: 'landed', next: null})
    await expectRefusal(repo, ['land'], 'already-landed')
    expect(eventsOf(run).at(-1)).toMatchObject({span: 'execute_tool land_candidate', status: 'refuted'})

    expect(await repo.json(['plan', 'undo'])).toMatchObject({exit: 0})
    expect(repo.everything()).toBe(before)
    await expectRefusal(repo, ['undo'], 'not-landed')
    expect(await repo.json(['plan', 'land'])).toMatchObject({exit: 0})
  })

  test('refuses a failed, unmeasured or out-of-scope candidate, vouched for or not', async () => {
    const repo = project({
      wrong: WRONG,
      broken: 'exit 1',
      stray: `${RIGHT}; rm notes.txt`,
      right: RIGHT,
      other: `${RIGHT}; touch src/other`,
    })
    await repo.compile()
    await expectRefusal(repo, ['land'], 'no-winner', 3)
    await repo.json(['plan', 'run'])
    await expectRefusal(repo, ['land', '--candidate', 'c1', '--vouch'], 'candidate-rejected')
    await expectRefusal(repo, ['land', '--candidate', 'c2', '--vouch'], 'not-built', 3)
    await expectRefusal(repo, ['land', '--candidate', 'c3', '--vouch'], 'candidate-rejected')
    await expectRefusal(repo, ['land', '--candidate', 'c9'], 'no-candidate', 2)
    expect(await repo.json(['plan', 'land', '--candidate', 'c5'])).toMatchObject({
      paths: ['src/other', 'src/value.txt'],
    })
  })

  test('carries binary files, renames, modes, links, odd names and line ends, there and back', async () => {
    const edits = String.raw`${RIGHT}; cd src; printf '\0\377\1' > data.bin; mv old.txt 'né "w" 名.txt'; chmod +x tool; ln -s ../notes.txt link
      rm was-file; mkdir was-file; echo in > was-file/x; rm -r was-dir; echo file > was-dir; printf 'caf\351\r\n' > latin1.txt
      printf x > "$(printf 'two\nlines')"; echo d > ./-dash; echo more >> private`
    const files = {'src/old.txt': LINES, 'src/tool': 'x', 'src/was-file': 'x', 'src/was-dir/x': 'x', 'src/private': 'x'}
    const repo = project({right: edits}, {files})
    repo.sh(`chmod 600 src/private; cp -Rp . ../expected; cp -Rp . ../patched; cd ../expected; ${edits}`)
    const treeOf = (folder) => repo.sh(`cd ${folder}; export GIT_INDEX_FILE=$(mktemp -u); git add -A; git write-tree`)
    const before = treeOf('.')
    await repo.contest()

    expect(await repo.json(['plan', 'land'])).toMatchObject({exit: 0})
    expect(treeOf('.')).toBe(treeOf('../expected'))
    expect(lstatSync(join(repo.root, 'src/private')).mode & 0o777).toBe(0o600)
    await repo.werk(['plan', 'diff'], {
      stdout: {file: join(repo.dir, 'c1.patch')},
      encoding: 'buffer',
      stripFinalNewline: false,
    })
    repo.sh('cd ../patched; git apply ../c1.patch')
    expect(treeOf('../patched')).toBe(treeOf('../expected'))
    await repo.json(['plan', 'undo'])
    expect(treeOf('.')).toBe(before)
  })

  test('run --land does both', async () => {
    const repo = project({right: RIGHT})
    await repo.compile()
    expect(await repo.json(['plan', 'run', '--land'])).toMatchObject({
      state: 'landed',
      landing: {candidate: 'c1'},
      exit: 0,
    })
    expect(repo.read('src/value.txt')).toBe('42\n')
  })
})

describe('when the checkout has moved', () => {
  const moved = async (edit, task = {}) => {
    const repo = project(
      {right: `${RIGHT}; echo j >> src/list.txt; echo new > src/new.txt`},
      {files: {'src/list.txt': LINES}},
    )
    await repo.contest({checks: [CHECK, 'test ! -e poison'], ...task})
    repo.sh(edit)
    return repo
  }

  test('it says what moved, measures the combination, and keeps both', async () => {
    const repo = await moved(`printf 'top\\n${LINES}' > src/list.txt; git commit -qam top; rm notes.txt`)
    const {stdout, stderr} = await repo.werk(['plan', 'land', '--json'])
    expect(JSON.parse(stdout)).toMatchObject({moved: ['notes.txt', 'src/list.txt'], remeasured: true, diverged: false})
    expect(stderr).toContain('Since the run began, in your checkout:\n  deleted notes.txt\n  changed src/list.txt\n')
    expect(repo.read('src/list.txt')).toBe(`top\n${LINES}j\n`)

    repo.sh(`printf 'later\\ntop\\n${LINES}j\\n' > src/list.txt`)
    await repo.json(['plan', 'undo'])
    expect(repo.read('src/list.txt')).toBe(`later\ntop\n${LINES}`)
  })

  test.each([
    ['a combination that fails', 'touch poison', 'landing-failed'],
    ['a conflict', 'echo 7 > src/value.txt', 'conflict'],
    ['an untracked file in the way', 'echo mine > src/new.txt', 'conflict'],
  ])('%s changes nothing', async (_, edit, code) => {
    await expectRefusal(await moved(edit), ['land'], code)
  })

  test.each([
    ['an ignored file', 'echo src/new.txt >> .git/info/exclude; echo mine > src/new.txt', 'src/new.txt'],
    [
      'an ignored folder',
      'echo src/new.txt >> .git/info/exclude; mkdir src/new.txt; echo mine > src/new.txt/x',
      'src/new.txt/x',
    ],
    [
      'an edit that git assumes away',
      'git update-index --assume-unchanged src/list.txt; echo mine > src/list.txt',
      'src/list.txt',
    ],
  ])('%s is not overwritten', async (_, edit, path) => {
    const repo = await moved(edit)
    await expectRefusal(repo, ['land'], 'conflict')
    expect(repo.read(path)).toBe('mine\n')
  })

  test('an edit made while it measures is measured too', async () => {
    const repo = project({right: RIGHT}, {settings: {checks: {confine: false}}})
    repo.env.CHECKOUT = repo.root
    await repo.contest({checks: [`${CHECK} && test ! -e poison && { test ! -e edit || touch $CHECKOUT/poison; }`]})
    repo.write({edit: ''})
    expect(await repo.json(['plan', 'land'])).toMatchObject({error: {code: 'landing-failed'}})
    expect(repo.read('src/value.txt')).toBe('1\n')
  })

  test('undo refuses once the landed lines are edited', async () => {
    const repo = await moved('true')
    await repo.json(['plan', 'land'])
    repo.write({'src/value.txt': '43\n'})
    await expectRefusal(repo, ['undo'], 'conflict')
  })
})

describe('land --commit', () => {
  test('commits only the diff on a dirty base, and leaves staged work staged', async () => {
    const repo = project({right: `${RIGHT}; echo j >> src/list.txt`}, {files: {'src/list.txt': LINES}})
    repo.sh(`printf 'staged\\n${LINES}' > src/list.txt; git add src; echo unstaged >> notes.txt; touch mine.txt`)
    const before = repo.everything()
    await repo.contest()

    const landed = await repo.json(['plan', 'land', '--commit'])
    expect(landed).toMatchObject({commit: repo.git('rev-parse', 'HEAD'), remeasured: true})
    expect(repo.git('show', '--numstat', '--format=%an: %s')).toBe(
      'Test: make it 42\n\n1\t0\tsrc/list.txt\n1\t1\tsrc/value.txt',
    )
    expect(repo.git('status', '--porcelain')).toBe(' M notes.txt\nM  src/list.txt\n?? mine.txt')
    expect(repo.git('diff', '--cached', '--numstat')).toBe('1\t0\tsrc/list.txt')
    repo.sh('mv .git/werk ../store; git fsck --strict; mv ../store .git/werk')

    await repo.json(['plan', 'undo'])
    expect(repo.everything()).toBe(before)
  })

  test('refuses if HEAD plus the diff does not pass, or cannot be made', async () => {
    const repo = project({right: RIGHT})
    repo.write({'needed.txt': ''})
    await repo.contest({checks: [`${CHECK} && test -f needed.txt`]})
    await expectRefusal(repo, ['land', '--commit'], 'landing-failed')

    repo.write({'src/value.txt': '2\n'})
    await repo.contest()
    await expectRefusal(repo, ['land', '--commit'], 'conflict')
  })

  test('a stale git lock stops it before anything changes', async () => {
    const repo = project({right: RIGHT})
    await repo.contest()
    repo.write({'.git/index.lock': ''})
    await expectRefusal(repo, ['land', '--commit'], 'git-locked', 3)
    repo.sh('rm .git/index.lock')
    expect(await repo.json(['plan', 'land', '--commit'])).toMatchObject({exit: 0})
    expect(repo.git('status', '--porcelain')).toBe('')
  })

  test.each([
    [
      'pushed',
      'git init -q --bare ../remote; git remote add origin ../remote; git push -q origin main',
      'commit-pushed',
    ],
    ['built on', 'git commit -q --allow-empty -m next', 'commit-buried'],
  ])('undo leaves a commit that is %s', async (_, next, code) => {
    const repo = project({right: RIGHT})
    await repo.contest()
    await repo.json(['plan', 'land', '--commit'])
    repo.sh(next)
    await expectRefusal(repo, ['undo'], code)
  })
})

describe('open', () => {
  test('an amended near miss is measured and refereed again, and the record says that it diverged', async () => {
    const repo = project({wrong: WRONG, judge: verdict()})
    const run = await repo.contest()
    const {path} = await repo.json(['plan', 'open', 'c1'])
    expect(repo.sh(`git -C '${path}' status --porcelain`)).toBe(' M src/value.txt')

    repo.sh(`cd '${path}'; echo 40 > src/value.txt`)
    expect(await repo.json(['plan', 'run'], {cwd: path})).toMatchObject({exit: 1, candidates: [{amended: true}]})
    repo.sh(`cd '${path}'; ${RIGHT}`)
    expect(await repo.json(['plan', 'open', 'c1'])).toMatchObject({path})
    expect(await repo.json(['plan', 'land'])).toMatchObject({candidate: 'c1', diverged: true})

    expect(repo.read('src/value.txt')).toBe('42\n')
    expect(repo.calls()).toEqual(['builder c1', 'referee'])
    expect(recordOf(run, 'landed.json').divergedFrom).toEqual({
      candidate: 'c1',
      paths: ['src/value.txt'],
      onlyRecorded: ['+41'],
      onlyApplied: ['+42'],
    })
    expect(recordOf(run, 'candidates/c1.json').diff).toContain('+41')
  })

  test('a winner that an amendment breaks is refused, and no other lands in its place', async () => {
    const repo = project({right: RIGHT, other: `${RIGHT}; touch src/other`})
    await repo.contest()
    const {path} = await repo.json(['plan', 'open', 'c1'])
    repo.sh(`cd '${path}'; ${WRONG}`)
    await expectRefusal(repo, ['land'], 'candidate-rejected')
  })
})

describe('diff, list and sweep', () => {
  test('sweep frees slots and logs, and spares candidates, unfinished runs and edits', async () => {
    const repo = project({wrong: WRONG, right: RIGHT})
    const landed = await repo.contest()
    await repo.json(['plan', 'land'])
    repo.sh('git checkout -q src')
    const edited = await repo.contest({checks: ['false']})
    const {path} = await repo.json(['plan', 'open', 'c1'])
    repo.sh(`echo mine > '${path}/src/value.txt'`)
    const won = await repo.contest()
    const states = async () => (await repo.json(['plan', 'list'])).runs.map(({state}) => state)
    expect(await states()).toEqual(['won', 'halted', 'landed'])

    const dry = await repo.json(['plan', 'sweep'])
    expect(dry.kept.map(({runId}) => runId)).toEqual([won.runId, edited.runId])
    expect(new Set(dry.removed.map(({kind}) => kind))).toEqual(new Set(['logs', 'slot']))
    expect(dry.removed.every((each) => existsSync(each.path))).toBe(true)
    expect((await repo.json(['plan', 'sweep', '--apply'])).removed).toEqual(dry.removed)
    expect(dry.removed.some((each) => existsSync(each.path))).toBe(false)
    expect((await repo.werk(['plan', 'diff', landed.runId, '--candidate', 'c1'])).stdout).toContain('+41')

    await repo.json(['plan', 'sweep', '--apply', '--candidates'])
    expect(await states()).toEqual(['won', 'halted'])
    expect(repo.read(`${path}/src/value.txt`)).toBe('mine\n')
    expect((await repo.werk(['plan', 'diff', 'c1'])).stdout).toContain('+41')
    expect(await repo.json(['plan', 'land'])).toMatchObject({runId: won.runId, exit: 0})
  })
})
