import {randomUUID} from 'node:crypto'
import {once} from 'node:events'
import {createServer} from 'node:http'
import {join} from 'node:path'
import {json} from 'node:stream/consumers'
import {onTestFinished} from 'vitest'
import {PROJECT} from './sandbox.ts'

/** Replies that a script can give, beside a plain string. */
export const tool = (name, input) => ({type: 'tool_use', name, input})
export const httpError = (status, headers = {}) => ({status, headers})
export const withUsage = (reply, usage) => ({reply, usage})
export const hang = () => new Promise(() => {})

/** Gives reply N on turn N, then "Done.". A reply may be a function of the request. */
export const steps =
  (...replies) =>
  (request) => {
    const reply = replies[request.turn] ?? 'Done.'
    return typeof reply === 'function' ? reply(request) : reply
  }

/**
 * Serves the Anthropic Messages API on loopback from `script(request)`, until the test ends.
 * Add the returned `env` to a scratch environment: it puts the real Claude Code CLI on PATH, with a dummy key, this
 * server as its only model, and all its other traffic off or sent to a proxy that refuses it (this server again).
 */
export async function startModel(script, {PATH}) {
  const requests = []
  const failures = []
  const server = createServer(async (incoming, response) => {
    try {
      const path = incoming.url.split('?')[0]
      if (path !== '/v1/messages') return sendError(response, httpError(404))
      const request = describe(await json(incoming))
      requests.push(request)
      const reply = await script(request)
      if (reply.status) sendError(response, reply)
      else sendMessage(response, request.model, reply.usage ? reply : {reply})
    } catch (error) {
      if (incoming.complete) failures.push(error)
      sendError(response, httpError(400))
    }
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => {
    server.closeAllConnections()
    server.close()
    if (failures.length > 0) throw failures[0]
  })

  const url = `http://127.0.0.1:${server.address().port}`
  const env = {
    PATH: `${join(PROJECT, 'node_modules/.bin')}:${PATH}`,
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: 'dummy',
    HTTPS_PROXY: url,
    NO_PROXY: '127.0.0.1',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_TELEMETRY: '1',
    DISABLE_ERROR_REPORTING: '1',
    DISABLE_AUTOUPDATER: '1',
  }
  return {env, requests}
}

const blocksOf = (content = []) => (typeof content === 'string' ? [{type: 'text', text: content}] : content)
const textOf = (content) =>
  blocksOf(content)
    .flatMap((block) => block.text ?? [])
    .join('\n')

function describe({messages, system, tools = [], model}) {
  const blocks = messages.flatMap((message) => blocksOf(message.content))
  const everything = `${textOf(system)}\n${textOf(blocks)}`
  return {
    model,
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

function sendMessage(response, model, {reply, usage}) {
  const emit = (type, data) => response.write(`event: ${type}\ndata: ${JSON.stringify({type, ...data})}\n\n`)
  const tokens = {input_tokens: 100, output_tokens: 20, ...usage}
  const isText = typeof reply === 'string'
  response.writeHead(200, {'content-type': 'text/event-stream'})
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
  response.end()
}

function sendError(response, {status, headers}) {
  const type = {401: 'authentication_error', 429: 'rate_limit_error', 529: 'overloaded_error'}[status] ?? 'api_error'
  response.writeHead(status, {'content-type': 'application/json', ...headers})
  response.end(JSON.stringify({type: 'error', error: {type, message: `scripted ${type}`}}))
}
