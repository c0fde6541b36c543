import {setTimeout as sleep} from 'node:timers/promises'
import axe from 'axe-core/axe.min.js' with {type: 'text'}
import {writeAtomically} from '../store/files.ts'
import type {DevTools} from './devtools.ts'
import {readingsSchema, type View} from './inspection.ts'

const HEIGHT = 900
const TALLEST_SCREENSHOT = 8000
// A page that polls never goes quiet. It is measured this long after it has loaded.
const MOST_SETTLING_MS = 3000
const PROPERTIES = ['color', 'background-color', 'font-size', 'display']

// Runs in the page. It is text because the executable holds no source for its own functions.
const READ_PAGE = `async (selectors, properties) => {
  await document.fonts.ready
  const elements = selectors.map((selector) => {
    const element = document.querySelector(selector)
    if (element === null) return {selector, box: null, styles: {}}
    const {x, y, width, height} = element.getBoundingClientRect()
    const box = Object.fromEntries(Object.entries({x, y, width, height}).map(([key, px]) => [key, Math.round(px)]))
    const style = getComputedStyle(element)
    return {selector, box, styles: Object.fromEntries(properties.map((name) => [name, style.getPropertyValue(name)]))}
  })
  const found = await axe.run(document, {resultTypes: ['violations']})
  const violations = found.violations.map(({id, impact, help, nodes}) => {
    return {rule: id, impact: impact ?? 'minor', help, targets: nodes.slice(0, 20).map(({target}) => target.join(' '))}
  })
  const {scrollWidth, clientWidth} = document.documentElement
  return {elements, violations, overflowPx: scrollWidth - clientWidth}
}`

export interface ViewRequest extends Pick<View, 'width' | 'scheme' | 'screenshot'> {
  readonly url: string
  readonly selectors: readonly string[]
}

/** Loads a page anew at one width and in one colour scheme, measures it and saves a picture of it. */
export async function measureView(
  page: DevTools,
  {url, selectors, ...view}: ViewRequest,
  signal: AbortSignal,
): Promise<View> {
  const {width, scheme, screenshot} = view
  await page.send('Emulation.setDeviceMetricsOverride', {width, height: HEIGHT, deviceScaleFactor: 1, mobile: false})
  await page.send('Emulation.setEmulatedMedia', {features: [{name: 'prefers-color-scheme', value: scheme}]})
  const frameId = await load(page, url, signal)

  // In a world of its own, the page's scripts can neither disturb axe nor answer for it.
  const {executionContextId: contextId} = await page.send('Page.createIsolatedWorld', {frameId})
  const expression = `${axe}\n;(${READ_PAGE})(${JSON.stringify(selectors)}, ${JSON.stringify(PROPERTIES)})`
  const {result, exceptionDetails} = await page.send('Runtime.evaluate', {
    expression,
    contextId,
    awaitPromise: true,
    returnByValue: true,
  })
  if (exceptionDetails)
    throw new Error((exceptionDetails.exception?.description ?? exceptionDetails.text).split('\n')[0])

  const {cssContentSize} = await page.send('Page.getLayoutMetrics')
  const clip = {x: 0, y: 0, width, height: Math.min(cssContentSize.height, TALLEST_SCREENSHOT), scale: 1}
  const {data} = await page.send('Page.captureScreenshot', {clip, captureBeyondViewport: true})
  writeAtomically(screenshot, Buffer.from(data, 'base64'))
  return {...view, ...readingsSchema.parse(result.value)}
}

/** Waits until the page has loaded and its requests have ceased, since many pages draw only then. Returns its frame. */
async function load(page: DevTools, url: string, signal: AbortSignal): Promise<string> {
  const reached = new Map<string, number>()
  const statuses = new Map<string, number>()
  page.on('Page.lifecycleEvent', ({frameId, loaderId, name}) => {
    if (name === 'init') reached.delete(`${frameId} load`) // The page has sent the browser on to another.
    if (loaderId !== '') reached.set(`${frameId} ${name}`, performance.now())
  })
  page.on(
    'Network.responseReceived',
    ({type, frameId = '', response}) => type === 'Document' && statuses.set(frameId, response.status),
  )
  await Promise.all([page.send('Page.enable'), page.send('Network.enable')])
  await page.send('Page.setLifecycleEventsEnabled', {enabled: true})

  const {frameId, errorText} = await page.send('Page.navigate', {url})
  const at = (name: string): number => reached.get(`${frameId} ${name}`) ?? Number.NaN
  const hasSettled = (): boolean =>
    statuses.has(frameId) &&
    at('load') >= at('init') &&
    (at('networkIdle') >= at('init') || performance.now() - at('load') > MOST_SETTLING_MS)
  while (!errorText && !hasSettled()) await sleep(25, undefined, {signal})

  // An error page is not the page, however accessible it is.
  const status = statuses.get(frameId) ?? 0
  if (status >= 400 || errorText)
    throw new Error(`${url} did not load: ${status >= 400 ? `HTTP ${status}` : errorText}`)
  // Nor is the login page that it sends a stranger to.
  const shown = (await page.send('Page.getFrameTree')).frameTree.frame.url
  if (pathOf(shown) !== pathOf(url))
    throw new Error(`${url} leads to ${shown}. If that is the page to measure, give it as --url`)
  return frameId
}

/** Servers add and drop these endings as they please. */
function pathOf(url: string): string {
  return new URL(url).pathname.replace(/(?:\/index)?(?:\.html|\/)?$/, '')
}
