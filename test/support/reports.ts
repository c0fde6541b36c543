import {writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {pathToFileURL} from 'node:url'
import axe from 'axe-core'
import {type Browser, chromium} from 'playwright-core'
import {expect, onTestFinished} from 'vitest'
import {findChromium} from '../../src/engine/browser/chromium.ts'
import {renderPage} from '../../src/ui/report/kit/page.ts'
import {tempDir} from './sandbox.ts'

export const CHROMIUM = findChromium(undefined)

const VIEWS = [
  [390, 'light'],
  [390, 'dark'],
  [1280, 'dark'],
  [1280, 'light'],
]
const HOSTILE = `"'></title></style></script><img src=x onerror=alert(1) class=injected>\u202e[a](javascript:x) &lt;`

let browser: Promise<Browser> | undefined

/** For the `afterAll` of each file that opens a page. */
export async function closeBrowser() {
  await (await browser)?.close()
  browser = undefined
}

/** The file in a page that notes every request, error and dialog in `trouble`. */
export async function open(file, options = {}) {
  browser ??= chromium.launch({executablePath: CHROMIUM})
  const page = await (await browser).newPage({viewport: {width: 1280, height: 800}, offline: true, ...options})
  onTestFinished(() => page.close())
  const url = pathToFileURL(file).href
  const trouble = []
  page.on('request', (request) => request.url() === url || trouble.push(request.url()))
  page.on('console', (message) => trouble.push(message.text()))
  page.on('pageerror', (error) => trouble.push(error.message))
  page.on('dialog', (dialog) => trouble.push('dialog') && dialog.dismiss())
  await page.goto(url)
  return Object.assign(page, {trouble})
}

export function fileOf(page) {
  const file = join(tempDir(), 'report.html')
  writeFileSync(file, renderPage(page))
  return file
}

/** What holds for every report, at both widths and in both schemes. */
export async function expectSound(page) {
  for (const [width, colorScheme] of VIEWS) {
    await page.setViewportSize({width, height: 800})
    await page.emulateMedia({colorScheme})
    expect(await violationsIn(page, 'html'), `${width} ${colorScheme}`).toEqual([])
    await expectFitting(page)
  }
  // axe sees only what is open, so one panel of each kind is.
  const ids = await page.locator('.panel').evaluateAll((panels) => panels.map(({id}) => id))
  for (const [id] of Map.groupBy(ids, (each) => each.split('-')[0]).values()) {
    await page.evaluate((hash) => location.assign(hash), `#${id}`)
    expect(await violationsIn(page, '.panel:target'), id).toEqual([])
  }
  await expectWhole(page)
}

/** No link leads nowhere, and no id is there twice. */
export async function expectWhole(page) {
  const [ids, links] = await page.evaluate(() => [
    [...document.querySelectorAll('[id]')].map(({id}) => `#${id}`),
    [...document.querySelectorAll('a')].map((link) => link.getAttribute('href')),
  ])
  const known = new Set(ids)
  expect(known.size).toBe(ids.length)
  expect(links.filter((href) => !known.has(href))).toEqual([])
  expect(page.trouble).toEqual([])
}

/** The page does not scroll sideways, and its figure starts on the first screen. */
export async function expectFitting(page) {
  expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBe(0)
  expect(
    await page.evaluate(() => document.querySelector('.figure').getBoundingClientRect().top + scrollY),
  ).toBeLessThan(500)
}

/** Renders `value` with markup after every text in it, but for the keys in `words`, whose values are werk's own. */
export async function expectHostileTextToStayText(pageOf, value, words) {
  const poisoned = (data, key) => {
    if (typeof data === 'string') return words.includes(key) ? data : data + HOSTILE
    if (Array.isArray(data)) return data.map((item) => poisoned(item, key))
    if (typeof data !== 'object' || data === null) return data
    const isRecordOfWords = words.includes(key) && Object.values(data).every((each) => typeof each === 'string')
    return Object.fromEntries(
      Object.entries(data).map(([name, each]) =>
        isRecordOfWords ? [name + HOSTILE, each] : [name, poisoned(each, name)],
      ),
    )
  }
  const page = await open(fileOf(pageOf(poisoned(value))), {viewport: {width: 390, height: 800}})
  expect(await page.locator('img, .injected, [onerror], a:not([href^="#"])').count()).toBe(0)
  expect(await page.locator('script').count()).toBe(1)
  const text = await page.locator('main').textContent()
  expect(text).toContain(HOSTILE.replace('\u202e', '\\u{202e}'))
  expect(await page.content()).not.toContain('\u202e')
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390)
  expect(page.trouble).toEqual([])
}

export const openPanel = (page) => page.locator('.panel:visible')

export async function violationsIn(page, selector) {
  if (!(await page.evaluate(() => 'axe' in globalThis))) await page.evaluate(axe.source)
  const options = {resultTypes: ['violations'], preload: false}
  const {violations} = await page.evaluate(([within, how]) => globalThis.axe.run(within, how), [selector, options])
  return violations.flatMap(({id, nodes}) =>
    nodes.slice(0, 3).map(({html, failureSummary}) => `${id}: ${html.slice(0, 150)} ${failureSummary}`),
  )
}
