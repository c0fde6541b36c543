// The Responses API, which Codex calls. Its models call their tools from JavaScript.
import {randomUUID} from 'node:crypto'

export const path = /^\/v1\/responses$/

const textOf = (content = []) => (typeof content === 'string' ? content : content.map(({text}) => text).join('\n'))

export function describe({input, model}) {
  const everything = input.map(({content}) => textOf(content ?? [])).join('\n')
  const results = input.filter(({type}) => type.endsWith('_output')).map(({output}) => ({text: textOf(output)}))
  return {
    agent: 'codex',
    model,
    everything,
    prompt: textOf(input.findLast(({role}) => role === 'user').content),
    turn: results.length,
    cwd: /<cwd>(.+)<\/cwd>/.exec(everything)?.[1],
    results,
  }
}

export function stream(emit, {reply}) {
  const id = randomUUID()
  const item =
    typeof reply === 'string'
      ? {type: 'message', role: 'assistant', id, content: [{type: 'output_text', text: reply}]}
      : {
          type: 'custom_tool_call',
          call_id: id,
          name: 'exec',
          input: `text(await tools.${reply.name}(${JSON.stringify(reply.input)}))`,
        }
  emit('response.created', {response: {id}})
  emit('response.output_item.done', {item})
  emit('response.completed', {response: {id, usage: {input_tokens: 100, output_tokens: 20, total_tokens: 120}}})
}

export const errorBody = () => ({error: {message: 'scripted error'}})
