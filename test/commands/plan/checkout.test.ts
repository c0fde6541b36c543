// What land, undo and sweep do where the checkout is not as simple as it was when the run began.
import {existsSync, readdirSync} from 'node:fs'
import {dirname, join} from 'node:path'
import {describe, expect, test} from 'vitest'
import {findProgram} from '../../../src/engine/process/environment.ts'
import {project, RIGHT, WRONG} from '../../support/plans.ts'
import {WERK} from '../../support/sandbox.ts'

// Root may write anywhere, until it gives up its capabilities.
const AS_ANYONE = process.getuid() === 0 ? 'setpriv --bounding-set=-all --inh-caps=-all' : ''

describe('a landing that the system refuses changes nothing, and can be tried again', () => {
  const edits = `${RIGHT}; rm notes.txt; echo new > src/z/new`

  test.runIf(!AS_ANYONE || findProgram('setpriv'))('in a folder that is not writable', async () => {
    const repo = project({right: edits}, {files: {'src/z/old': ''}})
    await repo.contest({scope: ['**']})
    const before = repo.everything()
    const output = repo.sh(`chmod 555 src/z; ${AS_ANYONE} ${WERK} plan land 2>&1 || echo "exit $?"; chmod 755 src/z`)
    expect(output).toMatch(/src\/z.*exit 3$/s)
    expect(repo.everything()).toBe(before)
    expect(await repo.json(['plan', 'land'])).toMatchObject({exit: 0, paths: {length: 3}})
  })

  test('at its last step, when the branch cannot move', async () => {
    const repo = project({right: edits}, {files: {'src/z/old': ''}})
    await repo.contest({scope: ['**']})
    const before = repo.everything()
    repo.write({'.git/refs/heads/main.lock': ''})
    expect(await repo.json(['plan', 'land', '--commit'])).toMatchObject({exit: 3})
    expect(repo.everything()).toBe(before)
    repo.sh('rm .git/refs/heads/main.lock')
    expect(await repo.json(['plan', 'land', '--commit'])).toMatchObject({exit: 0})
  })
})

test('undo takes a commit off the branch that it landed on, and no other', async () => {
  const repo = project({right: RIGHT})
  await repo.contest()
  await repo.json(['plan', 'land', '--commit'])
  repo.git('switch', '-qc', 'other')
  const before = repo.everything()
  expect(await repo.json(['plan', 'undo'])).toMatchObject({
    exit: 1,
    error: {code: 'other-branch', hint: expect.stringContaining('git switch main')},
  })
  expect(repo.everything()).toBe(before)
  repo.git('switch', '-q', 'main')
  expect(await repo.json(['plan', 'undo'])).toMatchObject({exit: 0})
  expect(repo.git('rev-list', '--count', 'main..other')).toBe('1')
})

test('a base that gc has dropped is explained, with a way on that works', async () => {
  const repo = project({right: RIGHT})
  await repo.contest()
  repo.sh(
    'echo more >> notes.txt; git commit -qa --amend -m again; git reflog expire --expire=now --all; git gc -q --prune=now',
  )
  expect(await repo.json(['plan', 'open', 'c1'])).toMatchObject({error: {code: 'base-pruned'}})
  const {exit, error} = await repo.json(['plan', 'land'])
  expect({exit, code: error.code}).toEqual({exit: 3, code: 'base-pruned'})
  repo.sh(error.hint.split('run: ')[1])
  expect(repo.read('src/value.txt')).toBe('42\n')
})

test('a run that resumes explains a dropped base too', async () => {
  const repo = project({wrong: 'echo 41 > src/value.txt'})
  await repo.contest()
  repo.sh(
    'echo more >> notes.txt; git commit -qa --amend -m again; git reflog expire --expire=now --all; git gc -q --prune=now',
  )
  for (const flag of ['--widen', '--remeasure'])
    expect(await repo.json(['plan', 'run', flag])).toMatchObject({exit: 3, error: {code: 'base-pruned'}})
})

test.each([
  ['input', 'a\r\nb\r\n', 'a\r\nb\r\nc\r\n'],
  ['input', 'a\r\nb\r\nx\n', 'a\r\nb\r\nx\r\nc\r\n'],
  ['true', 'a\nb\n', 'a\nb\nc\n'],
])('with autocrlf=%s, %j keeps its line ends through land and undo', async (autocrlf, text, landed) => {
  const repo = project({right: 'echo c >> src/text; rm src/gone'})
  repo.git('config', 'core.autocrlf', autocrlf)
  repo.write({'src/text': text, 'src/gone': text})
  repo.commit()
  await repo.contest({checks: ['grep c src/text']})
  await repo.json(['plan', 'land'])
  expect(repo.read('src/text')).toBe(landed)
  await repo.json(['plan', 'undo'])
  expect([repo.read('src/text'), repo.read('src/gone')]).toEqual([text, text])
})

test('a change that converts line ends lands as it is', async () => {
  const repo = project({right: `${RIGHT}; echo a > src/text`}, {files: {'src/text': 'a\r\n'}})
  await repo.contest()
  await repo.json(['plan', 'land'])
  expect(repo.read('src/text')).toBe('a\n')
})

test('a change that the checkout has already is no divergence', async () => {
  const repo = project({right: RIGHT})
  await repo.contest()
  repo.sh(RIGHT)
  expect((await repo.werk(['plan', 'land'])).stdout).toMatch(/^Your checkout has the change of c1 already[^\n]*$/)
  await repo.json(['plan', 'undo'])
  expect(await repo.json(['plan', 'land', '--commit'])).toMatchObject({paths: ['src/value.txt'], diverged: false})
})

test('land on a run that measured nothing exits 3', async () => {
  const repo = project({broken: 'exit 1'})
  await repo.contest()
  expect(await repo.json(['plan', 'land'])).toMatchObject({exit: 3, error: {code: 'no-winner'}})
})

test('once an opened candidate is edited, the next command is to measure it', async () => {
  const repo = project({wrong: WRONG})
  const {runId, next} = await repo.contest()
  const {path} = await repo.json(['plan', 'open', 'c1'])
  expect(await repo.json(['plan', 'status'])).toMatchObject({next})
  repo.sh(`cd ${path}; ${RIGHT}`)
  expect(await repo.json(['plan', 'status'])).toMatchObject({next: `werk plan run ${runId}`})
})

test('a run lands though nobody reads its output any more', async () => {
  const repo = project({right: `until test -e ~/closed; do sleep 0.05; done; ${RIGHT}`})
  await repo.compile()
  repo.sh(`{ ${WERK} plan run --land 2>&1 && echo 0 > ~/exit; } | { head -1; exec <&-; touch ~/closed; }`)
  expect([repo.read(repo.inHome('exit')), repo.read('src/value.txt')]).toEqual(['0\n', '42\n'])
})

describe('sweep', () => {
  test('removes what a killed compile left, and spares a live one', async () => {
    const repo = project({reads: 'touch ~/reading; sleep 60'})
    const compiling = repo.werk(['plan', 'compile', 'x', '--agent', 'reads', '--referee', 'none'])
    await repo.appears('reading')
    const left = () => ['compiles', 'objects'].flatMap((folder) => readdirSync(join(repo.root, '.git/werk', folder)))
    await repo.json(['plan', 'sweep', '--apply'])
    expect(left()).toHaveLength(2)
    compiling.kill('SIGKILL')
    await compiling
    await repo.json(['plan', 'sweep', '--apply'])
    expect(left()).toEqual([])
  })

  test.each(['has landed', 'was deleted'])('frees a slot that is held for a run that %s', async (how) => {
    const repo = project(
      {unsaved: 'echo x > src/a.bad', right: RIGHT},
      {files: {'.gitattributes': '*.bad filter=bad\n'}},
    )
    repo.sh('git config filter.bad.required true; git config filter.bad.clean false')
    const {dir} = await repo.contest()
    const slot = dirname(dirname(repo.sh('find ~ -name held-for')))
    await repo.json(['plan', 'sweep', '--apply'])
    expect(existsSync(join(slot, 'project/src/a.bad'))).toBe(true)
    repo.sh(how === 'has landed' ? `${WERK} plan land` : `rm -r ${dir}`)
    await repo.json(['plan', 'sweep', '--apply'])
    expect(existsSync(slot)).toBe(false)
  })
})
