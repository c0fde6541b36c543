// `npm run readme`: runs the example, and puts what it printed and a picture of its report into the README.
import {readFileSync, writeFileSync} from 'node:fs'
import {pathToFileURL} from 'node:url'
import {chromium} from 'playwright-core'
import {findChromium} from '../src/engine/browser/chromium.ts'
import {remove} from '../src/engine/store/files.ts'
import {COMPILE, copyExample, WERK} from './example-copy.ts'

const RUN_IN_README = /(?<=in the example:\n\n```text\n)[^`]*(?=```)/

const executablePath = findChromium(undefined)
if (executablePath === undefined) throw new Error('The picture needs Chromium or Chrome')
const readme = readFileSync('README.md', 'utf8')
if (!RUN_IN_README.test(readme)) throw new Error(`README.md has nothing that matches ${RUN_IN_README}`)

const {folder, run} = await copyExample()
await run(WERK, COMPILE)
const {stdout} = await run(WERK, ['plan', 'run'])
const {out} = JSON.parse((await run(WERK, ['plan', 'report', '--json'])).stdout)
writeFileSync('README.md', readme.replace(RUN_IN_README, () => `${stdout}\n`))

await using browser = await chromium.launch({executablePath})
const page = await browser.newPage({viewport: {width: 1280, height: 800}})
await page.goto(pathToFileURL(out).href)
// Down to the end of the first file of the diffs.
const {y = 0, height = 0} = (await page.locator('.file').first().boundingBox()) ?? {}
await page.setViewportSize({width: 1280, height: Math.ceil(y + height + 8)})
await page.screenshot({path: 'docs/report.png'})
remove(folder)
