import {describe, expect, test} from 'vitest'
import {describeAgent, resolveAgent} from '../../../src/engine/agents/agent.ts'
import {CodexTranscript} from '../../../src/engine/agents/codex/transcript.ts'
import {GeminiTranscript} from '../../../src/engine/agents/gemini/transcript.ts'
import {parseSettings} from '../../../src/engine/config/settings.ts'

describe('in a plan whose tier is opus', () => {
  const resolve = (name, agents) => resolveAgent(name, parseSettings(`agents: {${agents}}`), 'opus')

  test.each([
    ['claude', '', 'claude (opus)'],
    ['Codex', '', 'codex'],
    ['gemini', '', 'gemini'],
    ['codex', 'codex: {model: gpt-x}', 'codex (gpt-x)'],
    ['x', 'x: {use: Gemini}', 'x (gemini)'],
    ['x', 'x: {model: haiku}', 'x (claude, haiku)'],
    ['codex', 'codex: {command: ./mine}', 'codex (command: ./mine)'],
  ])('%s with {%s} is %s', (name, agents, described) => {
    expect(describeAgent(resolve(name, agents))).toBe(described)
  })

  test("another vendor's CLI is not given a Claude tier", () => {
    expect(() => resolve('x', 'x: {use: codex, model: Sonnet}')).toThrow('gives Codex the Claude model "Sonnet"')
  })
})

/** Objects are events on stdout, and strings are lines on stderr. */
function endingOf(Transcript, lines, exit = 1) {
  const transcript = new Transcript('/slot', 'write')
  for (const line of lines) {
    if (typeof line === 'string') transcript.read(line, 'stderr')
    else transcript.read(JSON.stringify(line))
  }
  return transcript.ending({stopped: false, exit, lastWords: ''})
}

describe('an ending of Codex', () => {
  const failed = (message) => ({type: 'turn.failed', error: {message}})
  const done = (item) => ({type: 'item.completed', item: {id: 'i', status: 'completed', ...item}})
  const readOnly = '… ERROR codex_core::tools::router: error=patch rejected: writing is blocked by read-only sandbox'
  const completed = {type: 'turn.completed'}

  test.each([
    ['usage-limit', [failed('Quota exceeded. Check your plan and billing details.')]],
    ['login', [failed('Your access token could not be refreshed. Please log out and sign in again.')]],
    ['login', [failed('Missing environment variable: `MY_KEY`.')]],
    ['outage', [failed('stream disconnected before completion: error sending request')]],
    ['crash', [done({type: 'agent_message', text: 'Done.'})]],
    ['environment', [readOnly, completed]],
    [undefined, [readOnly, done({type: 'file_change', changes: [{path: '/slot/a'}]}), completed]],
    [undefined, [{type: 'error', message: 'Reconnecting... 1/5 (unexpected status 401)'}, completed]],
  ])('is the setback %s after %j', (kind, lines) => {
    expect(endingOf(CodexTranscript, lines).setback?.kind).toBe(kind)
  })
})

describe('an ending of Gemini CLI', () => {
  const failed = (message, type = 'Error') => ({type: 'result', status: 'error', error: {type, message}})
  const says = (content) => ({type: 'message', role: 'assistant', content})
  const writes = (file_path) => ({type: 'tool_use', tool_id: 't', tool_name: 'write_file', parameters: {file_path}})
  const denied = {type: 'tool_result', tool_id: 't', error: {message: 'Tool execution denied by policy.'}}
  const success = {type: 'result', status: 'success'}

  test.each([
    ['login', ['  status: 400', failed('[API Error: API key not valid. Please pass a valid API key.]')]],
    ['outage', ['  status: 429', says('Back again.'), failed('[API Error: fetch failed]')]],
    ['crash', []],
    ['environment', [writes('a'), denied, success]],
    [undefined, [writes('../a'), denied, success]],
    [undefined, [failed('Reached max session turns', 'FatalTurnLimitedError')]],
  ])('is the setback %s after %j', (kind, lines) => {
    expect(endingOf(GeminiTranscript, lines).setback?.kind).toBe(kind)
  })

  test('has the text since the last tool call, and no price', () => {
    const ending = endingOf(GeminiTranscript, [says('First…'), writes('a'), says('{"a"'), says(': 1}'), success], 0)
    expect(ending).toEqual({text: '{"a": 1}', uncounted: true})
  })
})
