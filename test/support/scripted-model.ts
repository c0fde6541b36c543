import {once} from 'node:events'
import {createServer} from 'node:http'
import {join, resolve} from 'node:path'
import {json} from 'node:stream/consumers'
import {onTestFinished} from 'vitest'
import * as anthropic from './model-apis/anthropic.ts'
import * as google from './model-apis/google.ts'
import * as openai from './model-apis/openai.ts'
import {PROJECT, writeFiles} from './sandbox.ts'

/** Replies that a script can give, beside a plain string. */
export const tool = (name, input) => ({type: 'tool_use', name, input})
export const httpError = (status, headers = {}, body = undefined) => ({status, headers, body})
export const withUsage = (reply, usage) => ({reply, usage})
export const hang = () => new Promise(() => {})

/** Replies that each CLI is given in its own tools. */
export const runs = (command) => (request) =>
  ({
    claude: tool('Bash', {command}),
    codex: tool('exec_command', {cmd: command}),
    gemini: tool('run_shell_command', {command}),
  })[request.agent]
export const creates = (path, line) => (request) =>
  ({
    claude: tool('Write', {file_path: resolve(request.cwd, path), content: `${line}\n`}),
    codex: tool('apply_patch', `*** Begin Patch\n*** Add File: ${path}\n+${line}\n*** End Patch`),
    gemini: tool('write_file', {file_path: path, content: `${line}\n`}),
  })[request.agent]
export const answers = (value) => (request) =>
  request.agent === 'claude' ? tool('StructuredOutput', value) : `Here it is.\n${JSON.stringify(value)}`

/** Gives reply N on turn N, then "Done.". A reply may be a function of the request. */
export const steps =
  (...replies) =>
  (request) => {
    const reply = replies[request.turn] ?? 'Done.'
    return typeof reply === 'function' ? reply(request) : reply
  }

/**
 * Serves the APIs of Anthropic, OpenAI and Google on loopback from `script(request)`, until the test ends.
 * Add the returned `env` to a scratch environment: it puts the real agent CLIs on PATH, with dummy keys, this
 * server as their only model, and all their other traffic off or sent to a proxy that refuses it (this server again).
 */
export async function startModel(script, {PATH, HOME}) {
  const requests = []
  const failures = []
  const server = createServer(async (incoming, response) => {
    const [path] = incoming.url.split('?')
    const api = [anthropic, openai, google].find((each) => each.path.test(path))
    if (api === undefined) return sendError(response, anthropic, httpError(404))
    try {
      const request = {...api.describe(await json(incoming), path), headers: incoming.headers}
      requests.push(request)
      const reply = await script(request)
      if (reply.status) sendError(response, api, reply)
      else sendEvents(response, api, reply.usage ? reply : {reply}, request)
    } catch (error) {
      if (incoming.complete) failures.push(error)
      sendError(response, api, httpError(400))
    }
  })
  const refusedHosts = []
  server.on('connect', ({url}, socket) => {
    refusedHosts.push(url)
    socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n')
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => {
    server.closeAllConnections()
    server.close()
    if (failures.length > 0) throw failures[0]
  })

  const url = `http://127.0.0.1:${server.address().port}`
  writeFiles(HOME, homeFiles(url))
  const env = {
    PATH: `${join(PROJECT, 'node_modules/.bin')}:${PATH}`,
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: 'dummy',
    CODEX_API_KEY: 'dummy',
    GEMINI_API_KEY: 'dummy',
    GOOGLE_GEMINI_BASE_URL: url,
    HTTPS_PROXY: url,
    NO_PROXY: '127.0.0.1',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_TELEMETRY: '1',
    DISABLE_ERROR_REPORTING: '1',
    DISABLE_AUTOUPDATER: '1',
  }
  return {env, url, requests, refusedHosts}
}

function sendEvents(response, api, reply, request) {
  response.writeHead(200, {'content-type': 'text/event-stream'})
  const emit = (type, data) =>
    response.write(`${type ? `event: ${type}\n` : ''}data: ${JSON.stringify({type, ...data})}\n\n`)
  api.stream(emit, reply, request)
  response.end()
}

function sendError(response, api, {status, headers, body = api.errorBody(status)}) {
  response.writeHead(status, {'content-type': 'application/json', ...headers})
  response.end(JSON.stringify(body))
}

/** Codex and Gemini CLI take their switches from files. Without a model named, Gemini CLI first asks a router. */
function homeFiles(url) {
  return {
    '.codex/config.toml': `model_provider = "scripted"
analytics = {enabled = false}
feedback = {enabled = false}

[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
env_key = "CODEX_API_KEY"
request_max_retries = 0
stream_max_retries = 2
`,
    '.gemini/settings.json': JSON.stringify({
      security: {auth: {selectedType: 'gemini-api-key'}},
      general: {maxAttempts: 1},
      model: {name: 'gemini-scripted'},
      privacy: {usageStatisticsEnabled: false},
    }),
  }
}
