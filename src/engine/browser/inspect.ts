import {join} from 'node:path'
import {SETTINGS_FILE} from '../config/settings.ts'
import {badUsage, messageOf} from '../errors.ts'
import type {Revision} from '../git/trees.ts'
import {maskSecrets} from '../secrets.ts'
import {leaseSlot, type Pool} from '../slots/pool.ts'
import {prepareSlot} from '../slots/prepare.ts'
import {sha256} from '../store/hash.ts'
import {lastLines} from '../words.ts'
import {findChromium, launchChromium} from './chromium.ts'
import {DevTools} from './devtools.ts'
import {type Inspection, SCHEMES, type View, verdictOf, WIDTHS} from './inspection.ts'
import {measureView} from './measure-view.ts'
import {serve} from './serve.ts'

const PATIENCE_SECONDS = 120

/** The page to measure, and what on it. */
export interface PageRequest {
  /** With `start` it may be a path. */
  readonly url?: string | undefined
  readonly start?: string | undefined
  readonly selectors: readonly string[]
}

export interface Bench {
  readonly pool: Pool
  readonly revision: Revision
  /** The folder for screenshots and logs. */
  readonly dir: string
  readonly signal: AbortSignal
}

/** Refuses an address that cannot be the real page, before anything is paid for. */
export function checkPageRequest({url = '/', start}: PageRequest): void {
  const parsed = URL.parse(url, start !== undefined && url.startsWith('/') ? 'http://localhost' : undefined)
  if (parsed === null || !/^https?:$/.test(parsed.protocol)) {
    const hint = 'Give a whole address, such as http://localhost:5173/cart, or a path such as /cart along with --start.'
    throw badUsage(`"${url}" is not the address of a page`, hint)
  }
  if (parsed.pathname.endsWith('/iframe.html') && parsed.searchParams.has('id')) {
    const hint = "Give the address of the page that holds the component. A story has none of that page's styles."
    throw badUsage(`${url} is a Storybook story`, hint)
  }
}

/** Measures a page in a real Chromium. Whatever keeps it from doing so leaves the page unmeasured. */
export async function inspectPage(bench: Bench, request: PageRequest): Promise<Inspection> {
  const subject = {page: maskSecrets(request.url ?? '/'), start: request.start && maskSecrets(request.start)}
  const unmeasured = (reason: string): Inspection => ({
    verdict: 'unmeasured',
    ...subject,
    reason: maskSecrets(reason),
    views: [],
  })
  const {browser} = bench.pool.settings
  const program = findChromium(browser)
  if (program === undefined) {
    const missing = browser === undefined ? 'no Chromium is on PATH' : `there is no program ${browser}`
    return unmeasured(`${missing}. Install Chromium, or give its path as "browser" in ${SETTINGS_FILE}`)
  }
  try {
    const views = await measureViews(bench, program, request)
    return {verdict: verdictOf(views), ...subject, views}
  } catch (error) {
    bench.signal.throwIfAborted()
    const isSilence = error instanceof Error && error.name === 'AbortError'
    return unmeasured(
      isSilence ? `the browser closed, or the page took over ${PATIENCE_SECONDS} seconds` : messageOf(error),
    )
  }
}

async function measureViews(
  bench: Bench,
  program: string,
  {url: page = '/', start, selectors}: PageRequest,
): Promise<View[]> {
  const {pool, revision, dir} = bench
  const file = (name: string): string => join(dir, `page-${sha256(page).slice(0, 6)}-${name}`)
  await using cleanup = new AsyncDisposableStack()
  const patiently = (): AbortSignal => AbortSignal.any([bench.signal, AbortSignal.timeout(PATIENCE_SECONDS * 1000)])
  let url = page
  if (start !== undefined) {
    const slot = cleanup.use(leaseSlot(pool, 'measure'))
    const prepared = await prepareSlot(slot, {revision, setupLog: file('setup.log'), signal: bench.signal})
    if ('failure' in prepared)
      throw new Error(`"${prepared.failure.command}" failed: ${lastLines(prepared.failure.output, 3)}`)
    url = cleanup.use(await serve(slot, {command: start, page, log: file('server.log'), signal: patiently()})).url
  }

  const signal = patiently()
  const endpoint = await cleanup.use(launchChromium(program, file('chromium.log'), signal)).endpoint
  const views: View[] = []
  for (const width of WIDTHS) {
    for (const scheme of SCHEMES) {
      using tab = await DevTools.openPage(endpoint, signal)
      const view = {width, scheme, screenshot: file(`${width}-${scheme}.png`)}
      views.push(await measureView(tab, {...view, url, selectors: selectors.length > 0 ? selectors : ['body']}, signal))
    }
  }
  return views
}
