import {setTimeout as sleep} from 'node:timers/promises'
import {asWerkError} from '../engine/errors.ts'
import {paint, printable, warningLine} from './text.ts'

const LEAST_REST_MS = 1000
// In a large checkout a look takes a while, and watching should not keep a core busy.
const REST_PER_LOOK = 5
const SCREEN = {enter: '\x1b[?1049h\x1b[?25l\x1b[?7l', home: '\x1b[H\x1b[J', leave: '\x1b[?7h\x1b[?25h\x1b[?1049l'}

/** Redraws a terminal, and in a pipe prints the board each time that it changes. The last one stays. */
export async function watchBoard(draw: () => Promise<string>, signal: AbortSignal): Promise<void> {
  const {stdout, env} = process
  const isLive = stdout.isTTY && env.TERM !== 'dumb'
  // An error in the first look is the command's. A later one may be a file that is being saved.
  let text = await draw()
  let shown = ''
  using screen = new DisposableStack()
  if (isLive) {
    stdout.write(SCREEN.enter)
    screen.defer(() => stdout.write(`${SCREEN.leave}${printable(text)}\n`))
  }
  while (!signal.aborted) {
    const frame = isLive ? SCREEN.home + printable(fitted(text, stdout.rows)) : `${printable(text)}\n\n`
    if (frame !== shown) stdout.write(frame)
    shown = frame
    const started = performance.now()
    text = await draw().catch((error: unknown) => warningLine(asWerkError(error).message))
    const rest = Math.max(LEAST_REST_MS, REST_PER_LOOK * (performance.now() - started))
    await sleep(rest, undefined, {signal}).catch(() => {})
  }
}

/** The last line says what to do next, so what does not fit is left out above it. */
function fitted(text: string, rows: number): string {
  const lines = text.split('\n')
  const kept = lines.length < rows ? lines : [...lines.slice(0, Math.max(rows - 3, 1)), '…', ...lines.slice(-1)]
  return [...kept, paint('dim', 'Watching. Ctrl-C ends it.')].join('\n')
}
