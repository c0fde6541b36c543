import {readFileSync} from 'node:fs'
import {join} from 'node:path'
import {expect} from 'vitest'
import {judgeToolCall} from '../../src/guards/pretooluse.ts'
import {createRepo, PROJECT} from '../support/sandbox.ts'

export const DECLARATION = '.claude/takt.local.md'
export const UI_BEAT = {
  id: 'ui-after-design',
  paths: ['*.tsx', 'src/ui/*'],
  require: '.takt/design-done',
  reason: 'Design comes first.',
}

export const fenced = (json) => `# Beats\n\n\`\`\`json\n${JSON.stringify(json, null, 2)}\n\`\`\`\n`

/** A payload that a real agent sent, moved to `root`. */
export const captured = (name, root) =>
  readFileSync(join(PROJECT, 'test/fixtures/hook-payloads', `${name}.json`), 'utf8').replaceAll('"/repo', `"${root}`)

export const write = (file_path, tool_name = 'Write') => ({tool_name, tool_input: {file_path}})
export const bash = (command) => ({tool_name: 'Bash', tool_input: {command}})
export const agent = (subagent_type, prompt = 'go', tool_name = 'Agent') => ({
  tool_name,
  tool_input: {subagent_type, prompt},
})

/** A repository, with `beats` declared in an untracked file unless there are none, and ways to ask its hook. */
export function guardedRepo(
  beats,
  files = {'README.md': 'hello\n', 'src/ui/Button.tsx': 'a\n', 'src/api/a.ts': 'a\n'},
) {
  const repo = createRepo(files)
  if (beats) repo.write({[DECLARATION]: fenced(Array.isArray(beats) ? {beats} : beats)})
  const textOf = (call, cwd) => (typeof call === 'string' ? call : JSON.stringify({cwd, ...call}))
  const judge = (call, {cwd = repo.root, env = {}} = {}) =>
    judgeToolCall({readInput: () => textOf(call, cwd), cwd, env: {...repo.env, ...env}})
  return {
    ...repo,
    judge,
    /** `pass`, `deny` or `ask`. */
    verdict: async (call, options) => (await judge(call, options))?.kind ?? 'pass',
    /** Through the built executable. */
    hook: (call, {event = 'pretooluse', ...options} = {}) =>
      repo.werk(['hook', event], {input: textOf(call, repo.root), ...options}),
  }
}

/** Checks rows of a call, the objection to it as "kind: reason" or a part of that, and the options for `judge`. */
export async function expectObjections({judge, dir}, rows) {
  for (const [call, expected, options] of rows) {
    const objection = await judge(call, options)
    const text = objection && `${objection.kind}: ${objection.reason}`.replaceAll(dir, '')
    expect(text, JSON.stringify(call)).toEqual(expected && expect.stringContaining(expected))
  }
}

/** The rules of a builder whose slot is `root`. It may write in src/, but no test. */
export const builderRules = (repo, root) => ({
  ...{runId: 'r1', candidate: 'c1', root, checkout: repo.root},
  ...{scope: ['src/**'], protect: ['*.test.ts'], ignoreCase: false},
})
