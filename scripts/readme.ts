// `npm run readme`: runs the example, and puts what it printed and a picture of its report into the README.
import {readFileSync, writeFileSync} from 'node:fs'
import {dirname} from 'node:path'
import {execa} from 'execa'
import {chromium} from 'playwright-core'
import {findChromium} from '../src/engine/browser/chromium.ts'
import {remove} from '../src/engine/store/files.ts'

const RUN_IN_README = /(?<=in the example:\n\n```text\n)[^`]*(?=```)/

function find(pattern: RegExp, text: string): string {
  const [found] = pattern.exec(text) ?? []
  if (found === undefined) throw new Error(`Nothing matches ${pattern} in:\n${text}`)
  return found
}

const executablePath = findChromium(undefined)
if (executablePath === undefined) throw new Error('The picture needs Chromium or Chrome')

const {stdout} = await execa(process.execPath, ['scripts/example.ts'])
const readme = readFileSync('README.md', 'utf8')
const printed = find(/(?<=^\$ werk plan run\n).*?\n(?=\nPhases )/ms, stdout)
writeFileSync(
  'README.md',
  readme.replace(find(RUN_IN_README, readme), () => printed),
)

await using browser = await chromium.launch({executablePath})
const page = await browser.newPage({viewport: {width: 1280, height: 800}})
await page.goto(find(/file:\S+/, stdout))
// Down to the end of the first file of the diffs.
const {y = 0, height = 0} = (await page.locator('.file').first().boundingBox()) ?? {}
await page.setViewportSize({width: 1280, height: Math.ceil(y + height + 8)})
// WebP is a third of the size of a PNG, and only the browser's own protocol offers it.
const session = await page.context().newCDPSession(page)
const {data} = await session.send('Page.captureScreenshot', {format: 'webp', quality: 75})
writeFileSync('docs/report.webp', data, 'base64')
remove(dirname(find(/(?<=example\/ in ).*(?=\.$)/m, stdout)))
