import {join} from 'node:path'
import {expect, test} from 'vitest'
import {bash, DECLARATION, guardedRepo, UI_BEAT, write} from './support.ts'

const RUN = 'analysis/arbeitsplan/r1'

async function verdicts(repo, calls, options) {
  const entries = calls.map(async (call) => [JSON.stringify(call.tool_input), await repo.verdict(call, options)])
  return Map.groupBy(await Promise.all(entries), ([, verdict]) => verdict)
}

test('lifting a guard asks a person', async () => {
  const repo = guardedRepo([UI_BEAT])
  repo.write({[`${RUN}/state.json`]: '{}', '../dotfiles/claude.json': '{}'})
  repo.sh('mkdir ~/.claude && ln -s ../../dotfiles/claude.json ~/.claude/settings.json')
  const calls = [
    ...[
      DECLARATION,
      '.claude/settings.json',
      '.claude/settings.local.json',
      '.codex/hooks.json',
      '.codex/config.toml',
      '.gemini/settings.json',
    ].map((path) => write(path)),
    write(join(repo.env.HOME, '.claude/settings.json')),
    write('../dotfiles/claude.json'),
    write(`${RUN}/referee/c1.json`),
    bash(`rm ${DECLARATION}`),
    bash('mv .claude .old'),
    bash('rm -rf analysis'),
    bash('rm .claude/"$1"'),
    bash('git clean -fd'),
    bash('git clean -fdx'),
    bash('git stash -u'),
    bash('echo >> .git/werk/pauses.jsonl'),
    bash('werk hook pause --minutes 5'),
    bash('cd src && npx werk@latest hook:pause --minutes 5'),
    bash('sh -c "./bin/werk hook install --uninstall"'),
    bash('werk plan approve'),
    bash('werk plan land r1 --vouch'),
    bash('werk andon override x'),
    bash('werk andon retire x'),
    bash('TAKT_DISABLE_GUARD=1 werk plan land'),
  ]
  const result = await verdicts(repo, calls)
  result.delete('ask')
  expect(result).toEqual(new Map())
})

test('ordinary work asks nobody', async () => {
  const repo = guardedRepo([{...UI_BEAT, require: 'README.md'}])
  const calls = [
    write('.claude/agents/helper.md'),
    write(`${RUN}/workflow.json`),
    bash(`cat ${DECLARATION} .claude/settings.json`),
    bash('mkdir -p .claude/commands .takt'),
    bash('echo > "$1"'),
    bash('git stash && git stash pop'),
    bash('werk plan land && werk takt mark ui-after-design && werk hook pause --help'),
    bash('echo werk hook pause'),
  ]
  const result = await verdicts(repo, calls)
  result.delete('pass')
  expect(result).toEqual(new Map())
})

test('asking does not smuggle a gated write through', async () => {
  expect(await guardedRepo([UI_BEAT]).verdict(bash('touch .claude/settings.json a.tsx'))).toBe('deny')
})

test('before opting in, nothing asks; with runs alone, errors still pass', async () => {
  const repo = guardedRepo()
  for (const call of [write(DECLARATION), write('.claude/settings.json')]) expect(await repo.verdict(call)).toBe('pass')
  repo.write({[`${RUN}/state.json`]: '{}'})
  expect(await repo.verdict(write(`${RUN}/state.json`))).toBe('ask')
  expect(await repo.verdict(bash('werk plan land --vouch'))).toBe('ask')
  expect(await repo.verdict('{"torn')).toBe('pass')
})

test('a worktree cannot shadow the declaration of its main checkout', async () => {
  const repo = guardedRepo([UI_BEAT])
  repo.git('worktree', 'add', '-q', '../linked')
  expect(await repo.verdict(write(DECLARATION), {cwd: join(repo.dir, 'linked')})).toBe('ask')
})

test('a broken declaration denies all but its own repair', async () => {
  const repo = guardedRepo()
  repo.write({[DECLARATION]: '```json\n{"beats": [\n```'})
  expect(await repo.verdict(write('README.md'))).toBe('deny')
  expect(await repo.verdict(bash('git push'))).toBe('deny')
  expect(await repo.verdict(bash(`touch ${DECLARATION} a.tsx`))).toBe('deny')
  expect(await repo.verdict(write(DECLARATION, 'Edit'))).toBe('ask')
  expect(await repo.verdict(bash('werk hook pause --minutes 5'))).toBe('ask')
  expect(await repo.verdict(bash('werk takt check 2>/dev/null'))).toBe('pass')
  expect(await repo.verdict(write(DECLARATION, 'Read'))).toBe('pass')
})

test('only Claude Code can ask, so the others are denied', async () => {
  const repo = guardedRepo([UI_BEAT])
  const asked = await repo.hook(write(DECLARATION))
  expect(asked.exitCode).toBe(0)
  expect(JSON.parse(asked.stdout)).toEqual({
    hookSpecificOutput: {
      hookEventName: 'PreToolUse',
      permissionDecision: 'ask',
      permissionDecisionReason: expect.stringContaining(DECLARATION),
    },
  })
  for (const mark of [{turn_id: 't1'}, {hook_event_name: 'BeforeTool'}]) {
    expect(await repo.hook({...bash(`rm ${DECLARATION}`), ...mark})).toMatchObject({
      exitCode: 2,
      stdout: '',
      stderr: expect.stringContaining('Ask a person'),
    })
  }
})
