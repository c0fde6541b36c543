// The Messages API, which Claude Code calls.
import {randomUUID} from 'node:crypto'

export const path = /^\/v1\/messages$/

const blocksOf = (content = []) => (typeof content === 'string' ? [{type: 'text', text: content}] : content)
const textOf = (content) =>
  blocksOf(content)
    .flatMap((block) => block.text ?? [])
    .join('\n')

export function describe({messages, system, tools = [], model, output_config}) {
  const blocks = messages.flatMap((message) => blocksOf(message.content))
  const everything = `${textOf(system)}\n${textOf(blocks)}`
  return {
    agent: 'claude',
    model,
    effort: output_config?.effort,
    /** All the text that the model was shown, tool results aside. */
    everything,
    prompt: textOf(messages.find(({role}) => role === 'user').content),
    tools: tools.map(({name}) => name),
    turn: messages.filter(({role}) => role === 'assistant').length,
    cwd: /(?:Primary working directory|^CWD): (.+)/m.exec(everything)?.[1],
    results: blocks
      .filter(({type}) => type === 'tool_result')
      .map((result) => ({text: textOf(result.content), isError: result.is_error === true})),
  }
}

export function stream(emit, {reply, usage}, {model}) {
  const tokens = {input_tokens: 100, output_tokens: 20, ...usage}
  const isText = typeof reply === 'string'
  emit('message_start', {
    message: {id: `msg_${randomUUID()}`, type: 'message', role: 'assistant', model, content: [], usage: tokens},
  })
  emit('content_block_start', {
    index: 0,
    content_block: isText ? {type: 'text', text: ''} : {...reply, id: `toolu_${randomUUID()}`, input: {}},
  })
  emit('content_block_delta', {
    index: 0,
    delta: isText
      ? {type: 'text_delta', text: reply}
      : {type: 'input_json_delta', partial_json: JSON.stringify(reply.input)},
  })
  emit('content_block_stop', {index: 0})
  emit('message_delta', {delta: {stop_reason: isText ? 'end_turn' : 'tool_use'}, usage: tokens})
  emit('message_stop')
}

export function errorBody(status) {
  const type = {401: 'authentication_error', 429: 'rate_limit_error', 529: 'overloaded_error'}[status] ?? 'api_error'
  return {type: 'error', error: {type, message: `scripted ${type}`}}
}
