/** @module-tag slow */
import {existsSync, readFileSync} from 'node:fs'
import {afterAll, expect, test} from 'vitest'
import {designPage} from '../../../src/ui/report/design.ts'
import {approved, designOf, nodeOf, row, sh, strict, WRITES_OUT} from '../../support/designs.ts'
import {
  CHROMIUM,
  closeBrowser,
  expectFitting,
  expectHostileTextToStayText,
  expectSound,
  expectWhole,
  open,
  openPanel,
} from '../../support/reports.ts'
import {createRepo} from '../../support/sandbox.ts'

afterAll(closeBrowser)

const WORDS = ['state', 'status', 'job', 'outcome']

test("a draft's own probe is not run, and a cycle is not drawn", async () => {
  const design = designOf([[row('a', {acceptance: [{runtime: 'mine', command: 'touch a/out'}]})]])
  design.toolchains = {mine: {executables: ['touch'], version: 'touch probed'}}
  const repo = createRepo({'design.json': JSON.stringify(design)})
  const {toolchains} = await repo.json(['plan', 'report', '--spec', 'design.json'])
  expect(toolchains).toMatchObject([
    {name: 'mine', status: 'not-probed'},
    {name: 'shell', status: 'present'},
  ])
  expect(existsSync(`${repo.root}/probed`)).toBe(false)

  nodeOf(design, 'a').depends_on.push('gate-1')
  repo.write({'design.json': JSON.stringify(design)})
  expect(await repo.json(['plan', 'report', '--spec', 'design.json'])).toMatchObject({
    exit: 1,
    error: {code: 'invalid-design'},
  })
})

test('secrets that a script prints are masked in the status, the page and its JSON', async () => {
  const printed = {password: 'hunter', apiKey: '1234', note: `ghp_${'a'.repeat(30)}`, token: 'comma', user: 'ada'}
  const design = designOf([[row('a')]], {scripts: [{id: 'show', goal: 'Show', ...sh('cat login.json')}]})
  const show = nodeOf(design, 'show')
  show.script.parse = 'json'
  show.output_schema = strict(Object.fromEntries(Object.keys(printed).map((key) => [key, {type: 'string'}])))
  const repo = await approved(design, {}, {files: {'login.json': JSON.stringify(printed)}})
  const [run, report] = [await repo.run(), await repo.json(['plan', 'report'])]
  const masked = {...printed, password: '[masked]', apiKey: '[masked]', note: '[masked]'}
  expect([run, report].map((view) => nodeOf(view, 'show').output)).toEqual([masked, masked])
  expect(readFileSync(report.out, 'utf8')).not.toMatch(/hunter|ghp_/)
})

test.runIf(CHROMIUM)('a design, in Chromium', {timeout: 240_000}, async () => {
  const design = designOf([
    [row('a'), row('b')],
    [row('c'), row('d')],
  ])
  design.nodes.push({id: 'ask', kind: 'human-gate', goal: 'Go on?', depends_on: ['gate-1']})
  for (const id of ['c', 'd']) nodeOf(design, id).depends_on.push('ask')
  const repo = await approved(design, {b: `${WRITES_OUT}; echo BAD > b/out`})
  await repo.run()
  const stopped = await repo.json(['plan', 'report'])
  expect(stopped.nodes.filter(({id}) => ['b', 'gate-1', 'ask', 'c'].includes(id))).toMatchObject([
    {id: 'b', band: 1, layer: 0, status: 'done'},
    {id: 'gate-1', band: 1, layer: 1, status: 'failed'},
    {id: 'ask', band: 1.5},
    {id: 'c', band: 2, layer: 0, after: ['ask']},
  ])
  const page = await open(stopped.out)
  expect(await page.locator('h1').innerText()).toMatch(/^The run stopped at gate-1: /)
  expect(await openPanel(page).innerText()).toContain('The last run stopped here.')
  expect(await page.locator('.cut').innerText()).toContain('Human gate: Go on?')
  await expect
    .poll(() => page.locator('path').count(), {timeout: 20_000})
    .toBe(stopped.nodes.flatMap(({after}) => after).length)
  await expectSound(page)

  repo.edit(() => {
    nodeOf(design, 'd').writeScope.push('c/*.md')
  })
  const rejected = await repo.json(['plan', 'report'])
  expect(rejected).toMatchObject({
    exit: 0,
    halt: {node: 'gate-1'},
    overlaps: [{rows: ['c', 'd'], globs: ['c/**', 'c/*.md']}],
  })
  const revised = await open(rejected.out)
  expect(await revised.locator('h1').innerText()).toBe('The design is rejected: c and d can write the same file.')
  await expect.poll(() => revised.locator('path.overlap').count(), {timeout: 20_000}).toBe(1)
  await expectHostileTextToStayText(designPage, rejected, WORDS)

  const waves = [3, 47, 150].map((rows, wave) => Array.from({length: rows}, (_, at) => row(`w${wave}r${at}`)))
  repo.write({'large.json': JSON.stringify({...designOf(waves), runId: 'large'})})
  const crowded = await open((await repo.json(['plan', 'report', '--spec', 'large.json'])).out)
  expect(await crowded.locator('.crowd > small').allInnerTexts()).toEqual(['47 side by side', '150 side by side'])
  await expectFitting(crowded)
  await expectWhole(crowded)
})
