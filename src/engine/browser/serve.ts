import {once} from 'node:events'
import {connect} from 'node:net'
import {setTimeout as sleep} from 'node:timers/promises'
import {freePort, runCheck} from '../checks/run-check.ts'
import type {Slot} from '../slots/pool.ts'
import {lastLines} from '../words.ts'

const POLL_MS = 100

export interface Server extends AsyncDisposable {
  readonly url: string
}

export interface ServeRequest {
  readonly command: string
  /** A path on the port in `PORT`, or a whole URL if the command picks its own port. */
  readonly page: string
  readonly log: string
  readonly signal: AbortSignal
}

/** Runs a start command as a check in a prepared slot, and waits until it takes connections. */
export async function serve(slot: Slot, {command, page, log, signal}: ServeRequest): Promise<Server> {
  const port = await freePort()
  const url = new URL(page, `http://localhost:${port}`)
  if (await isListening(url))
    throw new Error(`something else is listening at ${url.origin} already, and would be measured instead`)

  const stop = new AbortController()
  let ending: string | undefined
  const check = {
    command: `export PORT=${port} WERK_PORT=${port}\n${command}`,
    log,
    signal: AbortSignal.any([signal, stop.signal]),
  }
  const ended = runCheck(slot, check)
    .then(
      ({exit, tail}) =>
        `"${command}" ended with ${exit} before anything listened at ${url.origin}: ${lastLines(tail, 3)}`,
      () => `nothing listened at ${url.origin} in time`,
    )
    .then((why) => {
      ending = why
    })
  while (!(await isListening(url))) {
    if (ending !== undefined) throw new Error(ending)
    await sleep(POLL_MS)
  }
  const close = (): Promise<void> => {
    stop.abort()
    return ended
  }
  return {url: url.href, [Symbol.asyncDispose]: close}
}

async function isListening({hostname, port, protocol}: URL): Promise<boolean> {
  const host = hostname.replace(/^\[|\]$/g, '')
  const socket = connect({host, port: Number(port || (protocol === 'https:' ? 443 : 80)), autoSelectFamily: true})
  try {
    await once(socket, 'connect', {signal: AbortSignal.timeout(1000)})
    return true
  } catch {
    return false
  } finally {
    socket.destroy()
  }
}
