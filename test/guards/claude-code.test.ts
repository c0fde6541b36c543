// The real Claude Code CLI, against a scripted model on loopback.
import {join} from 'node:path'
import {execa} from 'execa'
import {expect, test} from 'vitest'
import {WERK} from '../support/sandbox.ts'
import {startModel, steps, tool} from '../support/scripted-model.ts'
import {guardedRepo, UI_BEAT} from './support.ts'

/** Returns the last request, which holds all that the model was told. */
async function session(repo, replies, {args = [], env = {}, cwd = repo.root} = {}) {
  const model = await startModel(steps(...replies), repo.env)
  const permissions = ['--permission-mode', 'acceptEdits', '--allowedTools', 'Bash']
  await execa('claude', ['-p', ...permissions, ...args], {
    cwd,
    env: {...repo.env, ...model.env, ...env},
    extendEnv: false,
    input: 'go',
  })
  return model.requests.at(-1)
}

const refused = (text) => ({isError: true, text: expect.stringContaining(text)})
const done = expect.objectContaining({isError: false})

test('is refused an edit and a shell write, sees why, and succeeds once the marker exists', async () => {
  const repo = guardedRepo([UI_BEAT])
  await repo.werk(['hook', 'install'])
  const file_path = join(repo.root, 'src/ui/Button.tsx')
  const edit = tool('Edit', {file_path, old_string: 'a', new_string: 'b'})
  const shell = tool('Bash', {command: 'echo c > src/ui/theme.css'})
  const lift = tool('Bash', {command: 'werk hook pause --minutes 5'})
  const mark = () => {
    expect(repo.git('status', '--short', 'src')).toBe('')
    return tool('Bash', {command: `${WERK} takt mark ui-after-design`})
  }

  const {results} = await session(repo, [tool('Read', {file_path}), edit, shell, lift, mark, edit, shell])
  const reason = "runs ahead of beat 'ui-after-design'. Design comes first."
  expect(results).toEqual([done, refused(reason), refused(reason), refused("a person's decision"), done, done, done])
  expect(repo.read('src/ui/Button.tsx') + repo.read('src/ui/theme.css')).toBe('b\nc\n')
})

test.each(['src', '../linked'])('has the hook when started in %s', async (folder) => {
  const repo = guardedRepo([UI_BEAT])
  repo.git('worktree', 'add', '-q', '../linked')
  const cwd = join(repo.root, folder)
  await repo.werk(['hook', 'install'], {cwd})
  expect((await session(repo, [tool('Bash', {command: 'touch a.tsx'})], {cwd})).results).toEqual([
    refused('runs ahead'),
  ])
})

test('works on where the committed hook finds no werk, and is stopped where a local one is gone', async () => {
  const repo = guardedRepo([UI_BEAT])
  const touch = [tool('Bash', {command: 'touch a.tsx'})]
  await repo.werk(['hook', 'install', '--shared'])
  expect((await session(repo, touch)).results).toEqual([done])

  await repo.werk(['hook', 'install'])
  repo.write({
    '.claude/settings.local.json': repo.read('.claude/settings.local.json').replaceAll(WERK, `${repo.dir}/gone/werk`),
  })
  expect((await session(repo, touch)).results).toEqual([refused('gone/werk')])
})

test('is sent back once while a phase is open', async () => {
  const repo = guardedRepo()
  repo.write({'analysis/arbeitsplan/run_scope.json': JSON.stringify({runId: 'r1', phase: 'build'})})
  await repo.werk(['hook', 'install'])
  expect(await session(repo, [])).toMatchObject({turn: 1, everything: expect.stringContaining('no terminal event')})
})
