import {rmSync, symlinkSync} from 'node:fs'
import {join} from 'node:path'
import {Readable} from 'node:stream'
import {setTimeout as sleep} from 'node:timers/promises'
import fc from 'fast-check'
import {describe, expect, test} from 'vitest'
import {parsePayload} from '../../src/guards/payload.ts'
import {bash, captured, DECLARATION, fenced, guardedRepo, UI_BEAT, write} from './support.ts'

const SILENT = {exitCode: 0, stdout: '', stderr: ''}
const EVERYTHING = {id: 'all', paths: ['*'], skills: ['*'], commands: ['pwd'], require: '.takt/go', reason: 'Wait.'}

test.each([
  ['claude-pretooluse-write', 'src/b.js'],
  ['claude-pretooluse-write-in-subagent', 'sub.txt'],
  ['claude-pretooluse-edit', 'src/a.js'],
  ['claude-pretooluse-notebookedit', 'n.ipynb'],
  ['claude-pretooluse-skill', 'greet'],
  ['claude-pretooluse-agent', 'general-purpose'],
  ['claude-pretooluse-monitor', 'monitored'],
  ['claude-pretooluse-bash-after-cd', 'src/c.txt'],
  ['claude-pretooluse-bash-in-worktree', 'pwd'],
  ['claude-pretooluse-bash', undefined],
  ['claude-pretooluse-read', undefined],
  ['claude-pretooluse-structuredoutput', undefined],
  ['codex-pretooluse-apply_patch', 'src/b.js'],
  ['codex-pretooluse-apply_patch-from-shell', 'z.txt'],
  ['codex-pretooluse-bash', undefined],
  ['gemini-beforetool-write_file', 'src/b.js'],
  ['gemini-beforetool-replace', 'src/a.js'],
  ['gemini-beforetool-run_shell_command', undefined],
])('%s is inert, then gated on %s, then free', async (name, target) => {
  const repo = guardedRepo()
  const payload = captured(name, repo.root)
  expect(await repo.hook(payload)).toMatchObject(SILENT)

  repo.write({[DECLARATION]: fenced({beats: [EVERYTHING]})})
  const denied = {
    exitCode: 2,
    stdout: '',
    stderr: expect.stringContaining(`takt: '${target}' runs ahead of beat 'all'. Wait.`),
  }
  expect(await repo.hook(payload)).toMatchObject(target === undefined ? SILENT : denied)

  repo.write({'.takt/go': ''})
  expect(await repo.hook(payload)).toMatchObject(SILENT)
})

test('a denial names the rule, the cause and the way out, and writes nothing', async () => {
  const repo = guardedRepo([UI_BEAT])
  const before = repo.sh('find . | sort')
  expect((await repo.hook(write('src/ui/Button.tsx'))).stderr).toBe(
    `takt: 'src/ui/Button.tsx' runs ahead of beat 'ui-after-design'. Design comes first. Required marker '.takt/design-done' does not exist. Do that step first, then run "werk takt mark ui-after-design". If this does not apply, a person can run "werk hook pause --minutes 15" or restart the agent with TAKT_DISABLE_GUARD=1.`,
  )
  expect(repo.sh('find . | sort')).toBe(before)
})

test('every path of a call counts', async () => {
  const repo = guardedRepo([UI_BEAT])
  const patch = (body) => ({
    tool_name: 'apply_patch',
    tool_input: {command: `*** Begin Patch\r\n${body}\r\n*** End Patch`},
  })
  for (const call of [
    {tool_name: 'MultiEdit', tool_input: {file_path: 'a.md', edits: [{file_path: 'a.tsx'}]}},
    {tool_name: 'MultiEdit', tool_input: {file_paths: ['a.md', 'a.tsx']}},
    patch('*** Add File: a.md\n+x\n*** Delete File: src/ui/Button.tsx'),
    patch('*** Update File: a.md\n*** Move to: a.tsx'),
    {tool_name: 'run_shell_command', tool_input: {command: 'touch ui/a.css', dir_path: 'src'}},
  ]) {
    expect(await repo.verdict(call), JSON.stringify(call)).toBe('deny')
  }
  expect(await repo.verdict(patch('*** Add File: a.md\n+*** Add File: a.tsx'))).toBe('pass')
})

test.each([
  ['invoke_agent', {agent_name: 'reviewer', prompt: 'go'}],
  ['collaborationspawn_agent', {task_name: 'reviewer', message: 'go'}],
])('%s is a dispatch', async (tool_name, tool_input) => {
  expect((await guardedRepo([EVERYTHING]).judge({tool_name, tool_input})).reason).toContain("'reviewer' runs ahead")
})

describe('input that cannot be checked', () => {
  test.each([
    ['{"tool_name": "Write", "tool_input": {"file_pa', 'not a whole JSON object'],
    [' ', 'is empty'],
    ['[1]', 'not a whole JSON object'],
    ['{}', 'no tool_name'],
    ['{"tool_name": "Bash", "tool_input": {}}', 'without a command'],
    ['{"tool_name": "Write", "tool_input": 3}', 'names no file path'],
    [JSON.stringify(bash('echo "open')), 'unterminated double quote'],
  ])('%s is silent until the repository opts in', async (payload, cause) => {
    const repo = guardedRepo()
    expect(await repo.hook(payload)).toMatchObject(SILENT)
    repo.write({[DECLARATION]: fenced({beats: [UI_BEAT]})})
    const {exitCode, stderr} = await repo.hook(payload)
    expect(exitCode).toBe(2)
    expect(stderr).toContain(cause)
    expect(stderr).toContain('TAKT_DISABLE_GUARD=1')
  })

  test('without a payload, the folder that the agent was started in counts', async () => {
    const repo = guardedRepo([UI_BEAT])
    expect(await repo.verdict('{"to', {cwd: repo.dir, env: {CLAUDE_PROJECT_DIR: repo.root}})).toBe('deny')
  })

  test('any JSON gets an answer, never an exception', async () => {
    const repo = guardedRepo([UI_BEAT])
    const tool_input = fc.dictionary(
      fc.constantFrom('file_path', 'edits', 'command', 'skill', 'dir_path'),
      fc.jsonValue(),
    )
    const calls = fc.record({
      tool_name: fc.constantFrom('Write', 'Bash', 'Skill', 'apply_patch', 'constructor'),
      tool_input,
    })
    await fc.assert(
      fc.asyncProperty(calls, async (call) => !(await repo.judge(call))?.reason.includes('WERK_DEBUG')),
      {seed: 1, numRuns: 300},
    )
  })
})

test('a large payload that arrives slowly is read whole', async () => {
  const repo = guardedRepo([UI_BEAT])
  const payload = JSON.stringify({
    tool_name: 'Write',
    tool_input: {content: 'a "line" \\'.repeat(500_000), file_path: 'a.tsx'},
  })
  async function* slowly() {
    yield payload.slice(0, 20)
    await sleep(200)
    yield payload.slice(20)
  }
  expect((await repo.hook('', {input: Readable.from(slowly())})).stderr).toContain("'a.tsx' runs ahead")
  expect((await repo.hook(payload.slice(0, -30))).stderr).toContain('not a whole JSON object')
})

test('leaving out the content of a large Write changes nothing else', () => {
  const texts = fc.array(fc.constantFrom('"', '\\', '"content":"', 'a', '}')).map((pieces) => pieces.join(''))
  fc.assert(
    fc.property(texts, texts, (text, content) => {
      const input = {before: text, content: 'x'.repeat(100_000) + content, after: text}
      expect(parsePayload(JSON.stringify({tool_input: input}), '/').input).toEqual({...input, content: ''})
    }),
    {seed: 1},
  )
})

test('what a terminal would obey is shown as text', async () => {
  const repo = guardedRepo([{...UI_BEAT, reason: '\u001b[2Jgone'}])
  expect((await repo.hook(write('a.tsx'))).stderr).toContain('\\u{1b}[2Jgone')
})

describe('the same answer', () => {
  test('inside a submodule and a nested repository', async () => {
    const repo = guardedRepo([UI_BEAT])
    repo.sh('git -c protocol.file.allow=always submodule -q add "$PWD" module && git init -q nested')
    expect(await repo.verdict(write('a.tsx'), {cwd: join(repo.root, 'module')})).toBe('deny')
    expect(await repo.verdict(bash('touch nested/a.tsx'))).toBe('deny')
    const env = {CLAUDE_PROJECT_DIR: repo.root}
    expect(await repo.verdict(write('a.tsx'), {cwd: join(repo.root, 'nested'), env})).toBe('deny')
  })

  test('from the root, a subdirectory, a linked worktree and through a link', async () => {
    const repo = guardedRepo([{...UI_BEAT, paths: ['src/ui/*'], commands: ['git push']}])
    repo.sh('git worktree add -q ../linked && git worktree add -q .claude/worktrees/w1 && ln -s project ../link')
    const cases = ['.', '../linked', '.claude/worktrees/w1', '../link'].flatMap((tree) => {
      const root = join(repo.root, tree)
      return [
        [write('src/ui/a.css'), root],
        [write('ui/a.css'), `${root}/src`],
        [write(`${root}/src/ui/a.css`), repo.root],
        [bash(`echo > ${root}/src/ui/a.css`), repo.dir],
        [bash('echo > ../ui/a.css'), `${root}/src/api`],
        [bash('git push'), `${root}/src`],
      ]
    })
    const verdicts = async () => new Set(await Promise.all(cases.map(([call, cwd]) => repo.verdict(call, {cwd}))))
    expect(await verdicts()).toEqual(new Set(['deny']))
    repo.write({'.takt/design-done': ''})
    expect(await verdicts()).toEqual(new Set(['pass']))
  })

  test('for a link into a gated folder, out of one, and one that dangles', async () => {
    const repo = guardedRepo([{...UI_BEAT, paths: ['src/ui/*']}])
    repo.sh('ln -s src/ui view && ln -s ../api src/ui/out && ln -s src/ui/new.css dangling')
    for (const path of ['view/a.css', 'src/ui/out/a.css', 'dangling', 'view/../ui/a.css']) {
      expect(await repo.verdict(write(path)), path).toBe('deny')
    }
    expect(await repo.verdict(bash('rm view'))).toBe('pass')
    symlinkSync('loop', join(repo.root, 'loop'))
    expect((await repo.judge(write('loop/a'))).reason).toContain('loop of links')
  })

  test('in a package with beats of its own, and in a folder without git', async () => {
    const repo = guardedRepo([UI_BEAT])
    repo.write({[`web/${DECLARATION}`]: fenced({beats: [{id: 'css', paths: ['styles/*'], require: '.takt/css'}]})})
    for (const cwd of [repo.root, join(repo.root, 'web')]) {
      expect((await repo.judge(write(`${repo.root}/web/styles/a.css`), {cwd})).reason).toContain("beat 'css'")
      expect((await repo.judge(write(`${repo.root}/web/a.tsx`), {cwd})).reason).toContain("beat 'ui-after-design'")
    }
    rmSync(join(repo.root, '.git'), {recursive: true})
    expect(await repo.verdict(write('ui/a.css'), {cwd: join(repo.root, 'src')})).toBe('deny')
  })
})

test.each([
  [{TAKT_DISABLE_GUARD: '1'}, 0],
  [{WERK_DISABLE_GUARD: '1'}, 0],
  [{ARBEITSPLAN_DISABLE_GUARD: '1'}, 2],
  [{TAKT_DISABLE_GUARD: '0'}, 2],
])('with %o a gated call and a torn one exit %i', async (env, exit) => {
  const repo = guardedRepo([UI_BEAT])
  for (const call of [write('a.tsx'), '{"to']) expect((await repo.hook(call, {env})).exitCode).toBe(exit)
})
