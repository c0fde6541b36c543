/** @module-tag slow */
import {existsSync, rmSync, statSync} from 'node:fs'
import {join} from 'node:path'
import {afterAll, describe, expect, test} from 'vitest'
import {andonPage} from '../../src/ui/report/andon.ts'
import {beatsPage} from '../../src/ui/report/beats.ts'
import {matrixPage} from '../../src/ui/report/matrix.ts'
import {runPage} from '../../src/ui/report/run.ts'
import {evidence, gap, ledgerFiles, tierOne} from '../support/ledgers.ts'
import {CHECK, project, RIGHT, verdict, WRONG} from '../support/plans.ts'
import {
  CHROMIUM,
  closeBrowser,
  expectFitting,
  expectHostileTextToStayText,
  expectSound,
  expectWhole,
  fileOf,
  open,
  openPanel,
  violationsIn,
} from '../support/reports.ts'
import {createRepo} from '../support/sandbox.ts'
import {startModel, steps, tool} from '../support/scripted-model.ts'

afterAll(closeBrowser)

const declare = (beats) => ({'.claude/takt.local.md': `\`\`\`json\n${JSON.stringify({beats})}\n\`\`\`\n`})

test('a report leaves the checkout as it is, and never replaces what is no report', async () => {
  const repo = createRepo()
  for (const topic of ['takt', 'andon']) {
    const {exit, out} = await repo.json([topic, 'report'])
    expect(exit).toBe(0)
    expect(statSync(out).size).toBeLessThan(300_000)
  }
  expect(repo.read('.git/werk/reports/beats.html')).toContain('No beats: that is a result')
  expect(repo.read('.git/werk/reports/andon.html')).toContain('andon has never run here.')
  expect(repo.git('status', '--porcelain', '--ignored')).toBe('')

  for (const out of ['README.md', '.'])
    expect(await repo.json(['takt', 'report', '--out', out])).toMatchObject({exit: 2, error: {code: 'bad-out'}})
  expect(repo.read('README.md')).toBe('hello\n')
  expect((await repo.werk(['takt', 'report', '--out', 'new folder/b.html'])).stdout).toContain('new%20folder/b.html')
  expect(existsSync(join(repo.root, 'new folder/b.html'))).toBe(true)
  expect(await repo.json(['plan', 'report'])).toMatchObject({exit: 2, error: {code: 'no-run'}})
})

test('secrets that a builder wrote are in neither the page nor its value', async () => {
  const token = `ghp_${'a1'.repeat(18)}`
  const leak = `${RIGHT}; echo "see ${token} and $(cut -d= -f2 local.cfg)" > src/leak.txt; echo MODE=hunter2 > src/.env`
  const files = {'.gitignore': 'local.cfg\n', '.worktreeinclude': 'local.cfg\n', 'local.cfg': 'DB_PASS=correct-horse\n'}
  const repo = project({leak}, {files})
  await repo.contest()
  const report = await repo.json(['plan', 'report'])
  for (const text of [JSON.stringify(report), repo.read(report.out)]) {
    expect(text).toContain('+see [masked] and [masked]')
    expect(text).toContain('src/.env')
    expect(text).not.toContain('hunter2')
  }
})

test('a run without a winner says why, also as the arbeitsplan plugin would have left it', async () => {
  const repo = project({wrong: WRONG})
  const {dir} = await repo.contest()
  expect((await repo.werk(['plan', 'report'])).stdout).toMatch(/^There is no winner: [a-z].* a1\.\n/)
  rmSync(join(dir, 'state.json'))
  const {candidates, out} = await repo.json(['plan', 'report'])
  expect(candidates).toMatchObject([{agent: 'arbeitsplan', files: [{path: 'src/value.txt', added: 1}]}])
  expect(repo.read(out)).toContain('werk has measured none of it')
})

test('a marker names the plugin or the phase that produces it', async () => {
  const produces = [
    {marker: 'audit', evidence: {kind: 'artifact', path: 'audit.md'}},
    {marker: 'mood', evidence: {kind: 'none', why: 'it only talks'}},
  ]
  const requires = ['audit', 'mood'].map((marker) => ({marker, before: 'ship'}))
  const files = {'plugins/auditor/.claude-plugin/beats.json': JSON.stringify({produces, requires})}
  const repo = project({right: RIGHT, judge: verdict()}, {files})
  const {runId} = await repo.compile()
  const [build] = JSON.parse(repo.read(`analysis/arbeitsplan/${runId}/workflow.json`)).phases
  const markers = ['audit.md', `.takt/${runId}/${build.marker}`]
  repo.write(declare(markers.map((require, at) => ({id: `b${at}`, skills: ['ship'], require, reason: 'Later.'}))))
  const report = await repo.json(['takt', 'report'])
  expect(report.markers.map(({producer}) => producer)).toEqual(['the auditor plugin', `phase build of run ${runId}`])
  expect(repo.read(report.out)).toMatch(/ship-after-mood.*dropped.*it only talks/)
})

describe.runIf(CHROMIUM)('in Chromium', {timeout: 240_000}, () => {
  test('a run', async () => {
    const repo = project({right: RIGHT, wrong: WRONG, absent: 'exit 127', judge: verdict()})
    await repo.contest({checks: [`echo "it is $(cat src/value.txt)"; ${CHECK}`]})
    const report = await repo.json(['plan', 'report'])
    expect(report.candidates.map(({steps}) => steps.map(({stage, isFair}) => isFair && stage))).toEqual([
      ['build', 'measure', 'referee'],
      ['build', 'measure'],
      [false],
    ])

    const page = await open(report.out)
    expect(await page.locator('h1').innerText()).toBe('c1 wins: it is the only one accepted of 3 candidates.')
    expect(await page.locator('.numbers').innerText()).toMatch(/1 of 2 measured.*\n1 unmeasured, so excluded/)
    expect(await page.locator('.cell').allInnerTexts()).toEqual(['✓ met', '✗ NOT met', '– not measured'])
    expect(await openPanel(page).innerText()).toMatch(/winner.*REFEREE.*line 1/s)
    expect(await page.locator('.differs').allInnerTexts()).toEqual(['+41'])
    expect(await page.locator('.lane .bar').count()).toBe(6)

    // By keyboard alone: to the failed cell, into its details, and back.
    const focused = () => page.evaluate(() => document.activeElement.hash ?? document.activeElement.id)
    for (let presses = 0; presses < 20 && (await focused()) !== '#cell-c2.a1'; presses++)
      await page.keyboard.press('Tab')
    await page.keyboard.press('Enter')
    await expect.poll(focused, {timeout: 20_000}).toBe('cell-c2.a1')
    expect(await openPanel(page).innerText()).toMatch(/Exit 1.*it is 41/s)
    await page.keyboard.press('Escape')
    await expect.poll(focused, {timeout: 20_000}).toBe('#cell-c2.a1')
    expect(await openPanel(page).count()).toBe(0)
    await expectSound(page)

    const withoutScripts = await open(report.out, {javaScriptEnabled: false})
    await withoutScripts.locator('.grid a[href="#candidate-c3"]').click()
    expect(await openPanel(withoutScripts).innerText()).toContain('exited with 127')

    await expectHostileTextToStayText(runPage, report, ['state', 'outcome', 'status', 'verdict', 'stage', 'criteria'])

    const [winner, loser] = report.candidates
    const rivals = Array.from({length: 15}, (_, at) => ({
      ...loser,
      id: `c${at + 2}`,
      files: at === 14 ? winner.files : loser.files,
    }))
    const crowded = await open(fileOf(runPage({...report, candidates: [winner, ...rivals]})))
    const {y, height} = await crowded.locator('.grid').boundingBox()
    expect(y + height).toBeLessThan(800)
    expect(await violationsIn(crowded, '.grid')).toEqual([])
    await crowded.getByRole('button', {name: 'c16'}).press('Enter')
    expect(await crowded.locator('.file').innerText()).toMatch(/c16.*The same change as c1/s)
    expect(await crowded.locator('.differs:visible').count()).toBe(0)
  })

  test('a matrix', async () => {
    const matrix = {
      cases: [{id: 'hello', prompt: 'Say hello', expect_skills: ['greet']}],
      models: ['sonnet'],
      plugin_states: [{id: 'with', plugin_dir: 'demo'}, {id: 'without'}],
    }
    const repo = createRepo({
      'matrix.json': JSON.stringify(matrix),
      'demo/.claude-plugin/plugin.json': '{"name": "demo"}',
      'demo/skills/greet/SKILL.md': '---\nname: greet\ndescription: Greets\n---\nHello.\n',
    })
    const {env} = await startModel(steps(tool('Skill', {skill: 'greet'})), repo.env)
    const {dir} = await repo.json(['plan', 'matrix', 'matrix.json', '--skip-probe'], {env})
    const report = await repo.json(['plan', 'report'])
    expect(await repo.json(['plan', 'report', dir], {cwd: repo.dir})).toEqual(report)

    const page = await open(report.out)
    expect(await page.locator('h1').innerText()).toBe(
      '1 of 2 measured cells passed, and no difference between arms is beyond chance.',
    )
    expect(await page.locator('.passed b').allInnerTexts()).toEqual(['100%', '0%'])
    await page.locator('.cells a').last().click()
    expect(await openPanel(page).innerText()).toContain('greet did not fire')
    await expectSound(page)
    await expectHostileTextToStayText(matrixPage, report, ['outcome'])

    const comparisons = report.comparisons.map((each) => ({...each, beyond_chance: true}))
    expect(matrixPage({...report, comparisons}).answer).toBe(
      'On hello (sonnet), "with" is 100 points above "without", which is beyond chance.',
    )
  })

  test('beats', async () => {
    const beats = [
      {id: 'tested', commands: ['git push'], require: '.takt/tested', proof: 'npm test', reason: 'Test first.'},
      {id: 'ui', paths: ['*.tsx'], require: '.takt/design', reason: 'Design first.'},
      {id: 'polish', skills: ['polish'], require: '.takt/design', reason: 'Design first.'},
      {
        id: 'frozen',
        paths: ['db/**'],
        require: 'docs/db.md',
        reason: 'Later.',
        when: {path: 'r.json', equals: {on: true}},
      },
    ]
    const repo = createRepo({...declare(beats), '.takt/tested': ''})
    const report = await repo.json(['takt', 'report'])
    expect(report.markers).toEqual([
      {path: '.takt/tested', exists: true, producer: 'werk takt mark tested, once "npm test" passes', beats: [0]},
      {path: '.takt/design', exists: false, producer: 'werk takt mark ui', beats: [1, 2]},
      {path: 'docs/db.md', exists: false, producer: 'the step that writes it', beats: [3]},
    ])
    const page = await open(report.out)
    expect(await page.locator('h1').innerText()).toBe('2 of 4 beats are blocked, holding back *.tsx, polish.')
    expect(await page.locator('.beat > .card .state').allInnerTexts()).toEqual([
      '✗ blocked',
      '✗ blocked',
      '✓ satisfied',
      '– not in force',
    ])
    await expect.poll(() => page.locator('path').count(), {timeout: 20_000}).toBe(4)
    await expectSound(page)
    await expectHostileTextToStayText(beatsPage, report, ['state', 'requireKind'])

    repo.write(
      declare(Array.from({length: 200}, (_, at) => ({...beats[1], id: `b${at}`, require: `.takt/m${at >> 2}`}))),
    )
    const crowded = await open((await repo.json(['takt', 'report'])).out)
    await expectFitting(crowded)
    await expectWhole(crowded)
  })

  test('the andon board', async () => {
    const repo = createRepo(
      ledgerFiles({
        'evidence/hung': evidence('unknown', {title: 'the tribunal hung'}),
        'evidence/held': `${tierOne('red', {title: 'no such edge', wire: 'b->c'})}It claims\nan edge.\n\n\`\`\`\ncall(b)\n\`\`\`\n`,
        'gaps/wide': gap({
          stage: 'b',
          blast_radius: 'hard-to-reverse',
          proposal: `'{"fix": "Add it", "files_touched": ["b.js"]}'`,
        }),
        'gaps/fixed': gap({status: 'closed', resolved_by: '"[[evidence/retired]]"'}),
      }),
    )
    const report = await repo.json(['andon', 'report'])
    const page = await open(report.out)
    expect(await page.locator('h1').innerText()).toMatch(/^The line is stopped at b->c: a Tier 1/)
    expect(await page.locator('.wire .badge').allInnerTexts()).toEqual(['? unknown', '✗ red'])
    expect(await openPanel(page).innerText()).toMatch(/no such edge.*It claims an edge\.\s+call\(b\)/s)
    const middle = async (selector) => {
      const {x, width} = await page.locator(`.stream ${selector}`).boundingBox()
      return Math.round(x + width / 2)
    }
    expect(await middle('[href="#evidence-held"]')).toBe(await middle('.wire.red'))
    expect(await middle('[href="#gap-wide"]')).toBe(await middle('[href="#stage-1"]'))
    await expectSound(page)
    await expectHostileTextToStayText(andonPage, report, ['status', 'verdict', 'kind'])

    const many = Array.from({length: 1000}, (_, at) => [
      [`evidence/e${at}`, evidence('green', {title: `proof ${at}`})],
      [`gaps/g${at}`, gap({title: `gap number ${at}`})],
    ])
    repo.write(ledgerFiles(Object.fromEntries(many.flat())))
    const crowded = await open((await repo.json(['andon', 'report'])).out)
    expect(await crowded.locator('.stream').innerText()).toMatch(/1000 open gaps.*and 997 more/s)
    await crowded.locator('[aria-label="Search Open gaps"]').fill('NUMBER 777')
    await crowded.locator('[aria-label="Open gaps"] tr:not([hidden]) a').click()
    expect(await crowded.locator('.panel:target h2').innerText()).toBe('gap number 777')
    await expectWhole(crowded)
  })
})
