import {childEnv, findProgram} from '../process/environment.ts'
import {runProcess} from '../process/run-process.ts'
import {killStraysIn, markFor} from '../process/strays.ts'
import {remove} from '../store/files.ts'
import {makeTempDir} from '../store/temp.ts'
import {lastLines} from '../words.ts'

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable']
const ON_MACOS = [
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
]

const FLAGS = [
  ...['--headless', '--disable-gpu', '--hide-scrollbars', '--no-first-run', '--remote-debugging-port=0'],
  // It loads the page and talks to nobody else.
  ...['--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic'],
]

export interface Chromium extends AsyncDisposable {
  /** Its DevTools address, once it is up. */
  readonly endpoint: Promise<string>
}

/** The browser that the settings name, or else the first that is installed. */
export function findChromium(configured: string | undefined): string | undefined {
  return (configured === undefined ? [...NAMES, ...ON_MACOS] : [configured])
    .map((name) => findProgram(name))
    .find(Boolean)
}

/** Starts a browser with an empty profile, which ends when it is disposed of or when werk does. */
export function launchChromium(program: string, log: string, signal: AbortSignal): Chromium {
  const profile = makeTempDir('werk-chromium-')
  const stop = new AbortController()
  const listening = Promise.withResolvers<string>()
  // Chromium refuses to start as root with its sandbox on.
  const asRoot = process.getuid?.() === 0 ? ['--no-sandbox'] : []
  let said = ''
  const ended = runProcess({
    argv: [program, ...FLAGS, ...asRoot, `--user-data-dir=${profile}`, 'about:blank'],
    cwd: profile,
    env: {...childEnv(), ...markFor(profile)},
    log,
    signal: AbortSignal.any([signal, stop.signal]),
    onOutput: (chunk) => {
      said = (said + chunk.toString()).slice(-4000)
      const endpoint = /DevTools listening on (\S+)\r?\n/.exec(said)?.[1]
      if (endpoint !== undefined) listening.resolve(endpoint)
    },
  }).then(
    ({exit, output}) => listening.reject(new Error(`${program} ended with ${exit}: ${lastLines(output, 2)}`)),
    listening.reject,
  )

  const close = async (): Promise<void> => {
    stop.abort()
    await ended
    killStraysIn(profile)
    remove(profile)
  }
  return {endpoint: listening.promise, [Symbol.asyncDispose]: close}
}
