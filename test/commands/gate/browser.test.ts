/** @module-tag slow */
import {once} from 'node:events'
import {readFileSync} from 'node:fs'
import {createServer} from 'node:http'
import {describe, expect, onTestFinished, test} from 'vitest'
import {findChromium} from '../../../src/engine/browser/chromium.ts'
import {shellRepo} from '../../support/mutation.ts'

// The total is drawn late, and in the dark it can hardly be read.
const pageWith = (darkColour) => `<!doctype html><html lang="en"><title>Cart</title>
<style>
  body {margin: 0; background: #fff} .total {width: 50%; color: #000}
  @media (prefers-color-scheme: dark) {body {background: #000; color: #fff} .total {color: ${darkColour}}}
</style>
<main><h1>Cart</h1></main>
<script>fetch('/slow').then(() => document.querySelector('main').insertAdjacentHTML('beforeend', '<p class="total">Total</p>'))</script>`

const SERVER = `require('node:http').createServer((request, response) => {
  setTimeout(() => response.setHeader('content-type', 'text/html').end(require('node:fs').readFileSync('page.html')), request.url === '/slow' ? 200 : 0)
}).listen(process.env.PORT, '127.0.0.1')`

async function serving(handler) {
  const server = createServer(handler).listen(0, '127.0.0.1')
  onTestFinished(() => server.close())
  await once(server, 'listening')
  return `http://127.0.0.1:${server.address().port}/`
}

test('without a browser the page is unmeasured, and the report says so', async () => {
  const repo = shellRepo({}, {browser: 'no-such-chromium'})
  expect(await repo.json(['gate', 'change', '--start', 'true'])).toMatchObject({
    exit: 3,
    browser: {verdict: 'unmeasured', views: []},
  })
  expect((await repo.json(['gate', 'report'])).markdown).toContain('**Browser verification**: UNMEASURED')
})

describe.runIf(findChromium(undefined))('in Chromium', () => {
  test('a landed change is served from a slot, and measured at two widths in two schemes', async () => {
    const command = `if [ $WERK_ROLE = fixture ]; then echo 'grep -q 222 page.html' > test/page.sh; else sed -i.old 's/#eee/#222/' page.html; rm *.old; fi`
    const repo = shellRepo({'page.html': pageWith('#eee'), 'server.cjs': SERVER}, {agents: {script: {command}}})
    const flags = ['--agent', 'script', '--start', 'node server.cjs', '--selector', '.total']
    const {exit, outcome, browser} = await repo.json(['gate', 'change', 'Dim the total', ...flags])

    expect([exit, outcome, browser.reason ?? browser.verdict]).toEqual([1, 'landed', 'fail'])
    const rows = browser.views.map(({width, scheme, elements: [total], violations, screenshot}) => {
      const pictureWidth = readFileSync(screenshot).readUInt32BE(16)
      return [width, scheme, pictureWidth, total.box.width, total.styles.color, violations.map(({rule}) => rule)]
    })
    expect(rows).toEqual([
      [390, 'light', 390, 195, 'rgb(0, 0, 0)', []],
      [390, 'dark', 390, 195, 'rgb(34, 34, 34)', ['color-contrast']],
      [1280, 'light', 1280, 640, 'rgb(0, 0, 0)', []],
      [1280, 'dark', 1280, 640, 'rgb(34, 34, 34)', ['color-contrast']],
    ])
    const {markdown} = await repo.json(['gate', 'report'])
    expect(markdown).toMatch(/390 px dark: 1 axe violation\n {2}color-contrast[\s\S]*screenshot: \.git\/werk/)
  })

  test('a sound page at a URL passes, and an error page is not measured', async () => {
    const url = await serving((request, response) =>
      response.writeHead(request.url === '/gone' ? 404 : 200, {'content-type': 'text/html'}).end(pageWith('#eee')),
    )
    const repo = shellRepo()
    expect(await repo.json(['gate', 'change', '--url', url])).toMatchObject({exit: 0, browser: {verdict: 'pass'}})
    const gone = await repo.json(['gate', 'change', '--url', `${url}gone`])
    expect([gone.exit, gone.browser.reason]).toEqual([3, `${url}gone did not load: HTTP 404`])
  })

  test('a page that leads to another is not measured in its place', async () => {
    const url = await serving((request, response) =>
      request.url === '/cart'
        ? response.writeHead(302, {location: '/login'}).end()
        : response.writeHead(200, {'content-type': 'text/html'}).end(pageWith('#eee')),
    )
    const {exit, browser} = await shellRepo().json(['gate', 'change', '--url', `${url}cart`])
    expect([exit, browser.reason]).toEqual([3, expect.stringContaining(`leads to ${url}login`)])
  })

  test('a start command that fails, or whose port is taken, leaves the page unmeasured', async () => {
    const repo = shellRepo()
    const reasonOf = async (...flags) => (await repo.json(['gate', 'change', '--start', ...flags])).browser.reason
    expect(await reasonOf('echo no such script; exit 4')).toMatch(/ended with 4.*no such script/)
    expect(await reasonOf('sleep 60', '--url', await serving(() => {}))).toContain('something else is listening')
  })
})
