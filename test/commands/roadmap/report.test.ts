/** @module-tag slow */
import {afterAll, expect, test} from 'vitest'
import {roadmapPage} from '../../../src/ui/report/roadmap.ts'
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
import {phase, proposal, roadmapProject, step} from '../../support/roadmaps.ts'

afterAll(closeBrowser)

test('a second plan is compared under its own ids, and a proposal that is gone hides no tree', async () => {
  const repo = roadmapProject()
  await repo.accept(proposal())
  await repo.accept(proposal([phase('p1', [step('s1'), step('s2')])], {goal: 'more files'}))
  await repo.roadmap('update', 'drop', 'r2.s1')
  expect((await repo.roadmap('report')).differences).toMatchObject([{id: 'r2.s1', change: 'removed'}])
  repo.sh('rm -r analysis/roadmap/proposals')
  const {exit, nodes, warnings} = await repo.roadmap('report')
  expect([exit, nodes.length, warnings.length]).toEqual([0, 7, 2])
})

test.runIf(CHROMIUM)('a roadmap, in Chromium', {timeout: 240_000}, async () => {
  const repo = roadmapProject()
  const risks = [{risk: 'It is late', mitigation: 'Start early'}]
  await repo.accept(proposal([phase('p1', [step('s1')]), phase('p2', [step('s2'), step('s3')])], {risks}))
  await repo.roadmap('update', 'close', 's1', 'It was easy')
  const criteria = [{criterion: 'it is really there', check: 'test -f src/s2.txt'}]
  const changes = [
    {op: 'add', phase: 'p2', step: step('s4')},
    {op: 'drop', node: 's3'},
    {op: 'rewrite', node: 's2', criteria},
  ]
  repo.answer('planner', {summary: 'The order was wrong', changes})
  await repo.roadmap('recalibrate', 'p1')
  const report = await repo.roadmap('report')

  const page = await open(report.out)
  expect(await page.locator('h1').innerText()).toMatch(/^1 of 3 steps is done, and /)
  expect(await page.locator('[aria-label="Changes"]').innerText()).toMatch(
    /s2\s+~ changed.*it is there.*it is really there.*s4\s+\+ added.*s3\s+− removed/s,
  )
  expect(await page.locator('main').innerText()).toMatch(/After p1\s+The order was wrong/)
  expect(await page.locator('.board').isVisible()).toBe(false)
  await expectSound(page)
  await page.getByRole('button', {name: 'Board'}).press('Space')
  await page.locator('.board > :first-child .card').press('Enter')
  expect(await openPanel(page).innerText()).toMatch(/Step s4.*waits for approval/s)
  await expectHostileTextToStayText(roadmapPage, report, ['level', 'status', 'decision', 'change'])

  const phases = Array.from({length: 10}, (_, at) =>
    phase(
      `q${at}`,
      Array.from({length: 19}, (_, each) => step(`t${at}-${each}`)),
    ),
  )
  await repo.accept(proposal(phases, {goal: 'many files'}))
  const crowded = await open((await repo.roadmap('report')).out)
  expect(await crowded.locator('.steps .card').count()).toBe(194)
  await expectFitting(crowded)
  await expectWhole(crowded)
})
