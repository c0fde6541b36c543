// A 24-cell matrix on the real Claude Code CLI, against a model on loopback that takes two seconds a reply.
import {once} from 'node:events'
import {mkdtempSync} from 'node:fs'
import {createServer, type ServerResponse} from 'node:http'
import type {AddressInfo} from 'node:net'
import {join, resolve} from 'node:path'
import {execa} from 'execa'
import {disallowedBeside, USUALLY_EXPECTED} from '../src/engine/matrix/tools.ts'
import {writeAtomically} from '../src/engine/store/files.ts'
import {table} from '../src/ui/text.ts'
import {ms, scratchDir, WERK} from './support.ts'

const REPLY_MS = 2000
const TARGET = 4
const MATRIX = {
  cases: ['Greet Ada', 'Greet Grace'].map((prompt, at) => ({id: `case${at}`, prompt})),
  models: ['haiku', 'sonnet'],
  plugin_states: [{id: 'with', plugin_dir: 'plugin'}, {id: 'without'}],
  repeats: 3,
}

type Env = Record<string, string>

export async function benchMatrix(): Promise<string[]> {
  using scratch = scratchDir()
  const {dir} = scratch
  writeAtomically(join(dir, 'matrix.json'), JSON.stringify(MATRIX))
  writeAtomically(join(dir, 'plugin/.claude-plugin/plugin.json'), '{"name": "greeter"}')
  writeAtomically(join(dir, 'plugin/skills/greet/SKILL.md'), '---\ndescription: Greets people\n---\nSay hello.\n')

  let replies = 0
  await using server = createServer((request, response) => {
    if (request.url?.split('?')[0] !== '/v1/messages') return void response.writeHead(404).end()
    replies++
    request.resume().on('end', () => setTimeout(() => reply(response), REPLY_MS))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const env = offlineEnv(dir, `http://127.0.0.1:${(server.address() as AddressInfo).port}`)
  const timed = async (work: () => Promise<unknown>): Promise<{took: number; replies: number}> => {
    const [start, before] = [performance.now(), replies]
    await work()
    return {took: performance.now() - start, replies: replies - before}
  }
  const sweep = (): Promise<unknown> =>
    execa(WERK, ['plan', 'matrix', 'matrix.json'], {cwd: dir, env, extendEnv: false})

  const serial = await timed(() => oneAfterAnother(dir, env))
  const werk = await timed(sweep)
  const again = await timed(sweep)
  const rows = Object.entries({'one after another': serial, 'werk plan matrix': werk, 'the same, once done': again})
  return [
    `werk plan matrix: 24 cells and the probe, at ${ms(REPLY_MS)} a reply`,
    ...table(rows.map(([name, {took, replies}]) => [name, ms(took), `${replies} replies`])),
    `  ${(serial.took / werk.took).toFixed(1)} times as fast; the target is ${TARGET}`,
  ]
}

/** The processes that the arbeitsplan plugin's runner starts, in its order, without its scoring. */
async function oneAfterAnother(dir: string, env: Env): Promise<void> {
  const claude = (prompt: string, model: string, more: readonly string[]): Promise<unknown> => {
    const args = ['-p', prompt, '--model', model, '--permission-mode', 'plan', '--output-format', 'json', ...more]
    return execa('claude', args, {cwd: mkdtempSync(join(dir, 'cell-')), env, extendEnv: false, stdin: 'ignore'})
  }
  const isolation = [
    '--disallowedTools',
    disallowedBeside(USUALLY_EXPECTED).join(','),
    '--setting-sources',
    'project',
    '--strict-mcp-config',
  ]
  await claude('Reply with OK', 'haiku', [])
  for (const {prompt} of MATRIX.cases) {
    for (const model of MATRIX.models) {
      for (const {plugin_dir} of MATRIX.plugin_states) {
        const plugin = plugin_dir ? ['--plugin-dir', join(dir, plugin_dir)] : []
        for (let repeat = 0; repeat < MATRIX.repeats; repeat++) await claude(prompt, model, [...isolation, ...plugin])
      }
    }
  }
}

/** An empty home folder, a dummy key, and no server but this one. */
function offlineEnv(dir: string, url: string): Env {
  const switches = [
    'CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC',
    'DISABLE_TELEMETRY',
    'DISABLE_ERROR_REPORTING',
    'DISABLE_AUTOUPDATER',
  ]
  return {
    PATH: `${resolve(import.meta.dirname, '../node_modules/.bin')}:${process.env.PATH}`,
    HOME: mkdtempSync(join(dir, 'home-')),
    TMPDIR: dir,
    ...{ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: 'dummy', HTTPS_PROXY: url, NO_PROXY: '127.0.0.1'},
    ...Object.fromEntries(switches.map((name) => [name, '1'])),
  }
}

function reply(response: ServerResponse): void {
  const usage = {input_tokens: 100, output_tokens: 20}
  const events = {
    message_start: {message: {id: 'msg_1', type: 'message', role: 'assistant', model: 'scripted', content: [], usage}},
    content_block_start: {index: 0, content_block: {type: 'text', text: ''}},
    content_block_delta: {index: 0, delta: {type: 'text_delta', text: 'Hello.'}},
    content_block_stop: {index: 0},
    message_delta: {delta: {stop_reason: 'end_turn'}, usage},
    message_stop: {},
  }
  const stream = Object.entries(events).map(
    ([type, data]) => `event: ${type}\ndata: ${JSON.stringify({type, ...data})}\n\n`,
  )
  response.writeHead(200, {'content-type': 'text/event-stream'}).end(stream.join(''))
}
