import {EventEmitter, once} from 'node:events'
import type {ProtocolMapping} from 'devtools-protocol/types/protocol-mapping.js'

type Commands = ProtocolMapping.Commands

/** A connection to one page of a Chromium. The drivers on npm read their own files from disk, so werk cannot embed one. */
export class DevTools implements Disposable {
  readonly #messages = new EventEmitter()
  readonly #closed = new AbortController()
  readonly #signal: AbortSignal
  #lastId = 0
  #sessionId: string | undefined

  private constructor(
    private readonly socket: WebSocket,
    signal: AbortSignal,
  ) {
    this.#signal = AbortSignal.any([signal, this.#closed.signal])
    socket.addEventListener('close', () => this.#closed.abort())
    socket.addEventListener('message', ({data}) => {
      const message = JSON.parse(String(data)) as {id?: number; method?: string}
      this.#messages.emit(String(message.id ?? message.method), message)
    })
  }

  /** Opens a new, empty page in the browser at `endpoint`. */
  static async openPage(endpoint: string, signal: AbortSignal): Promise<DevTools> {
    const page = new DevTools(new WebSocket(endpoint), signal)
    await once(page.socket, 'open', {signal: page.#signal})
    const {targetId} = await page.send('Target.createTarget', {url: 'about:blank'})
    page.#sessionId = (await page.send('Target.attachToTarget', {targetId, flatten: true})).sessionId
    return page
  }

  async send<Method extends keyof Commands>(
    method: Method,
    ...[params]: Commands[Method]['paramsType']
  ): Promise<Commands[Method]['returnType']> {
    const id = ++this.#lastId
    this.socket.send(JSON.stringify({id, method, params, sessionId: this.#sessionId}))
    const [{result, error}] = await once(this.#messages, String(id), {signal: this.#signal})
    if (error !== undefined) throw new Error(`${method}: ${error.message}`)
    return result
  }

  on<Name extends keyof ProtocolMapping.Events>(
    name: Name,
    listener: (...event: ProtocolMapping.Events[Name]) => void,
  ): void {
    this.#messages.on(name, ({params}) => listener(...([params] as ProtocolMapping.Events[Name])))
  }

  [Symbol.dispose](): void {
    this.socket.close()
  }
}
