import fc from 'fast-check'
import {Lexer} from 'marked'
import {expect, test} from 'vitest'
import {findingsIn} from '../../../src/engine/roadmap/lint/form.ts'
import {documentOf} from '../../../src/engine/roadmap/plans/document.ts'
import {proposedPlan} from '../../../src/engine/roadmap/plans/plans.ts'
import {proposalSchema} from '../../../src/engine/roadmap/plans/proposal.ts'
import {holds} from '../../support/properties.ts'
import {phase, proposal, step} from '../../support/roadmaps.ts'
import {createRepo, WERK} from '../../support/sandbox.ts'

const PLAN = `# Plan 7: Problems with invitations

**Status:** design. Nothing built. **Leaves alone:** billing.

## 1. Problem

Nobody can be invited.

## 2. Decisions

**D1 — By mail.** It is known. _Rejected:_ a link, which leaks.

**D2 — One table.**

_Rejected:_ two.

### What the decisions affect

- The schema.

## 3. Phases

**P0 — Measure.** _Exit:_ the figures are here.

**P1 — Build.** _Exit, without a live stack:_ the tests pass.

## 4. How it is proven

An invited user can log in.

## 5. Open questions

- How long is one valid? Recommended: a week.
`
const PHASES = /\*\*P0.*tests pass\./s
const lint = (text) => findingsIn(text).map(({grade, rule, line}) => `${grade} ${rule} ${line}`)

test.each([
  ['', '', []],
  [/\n/g, '\r\n', []],
  ['## 1. Problem', '## 1. Background', ['major problem 1']],
  ['Nobody can be invited.', 'TBD', ['major problem 1']],
  ['_Rejected:_ two.', '', ['major rejected 13']],
  ['_Rejected:_ two.', '_Rejected:_', ['major rejected 13']],
  ['_Rejected:_ two.', '```\nRejected: two.\n```', ['major rejected 13']],
  ['_Rejected:_ two.', '<!-- Rejected: two. -->', ['major rejected 13']],
  ['_Exit:_ the figures are here.', 'Then exit.', ['major exit 23']],
  ['_Exit:_ the figures are here.', '_Exit:_ TODO', ['major exit 23']],
  ['How it is proven', 'Notes', ['major proof 1']],
  [' Recommended: a week.', '', ['minor recommendation 33']],
  [/- How long.*/, 'None.', []],
  [' **Leaves alone:** billing.', '', ['minor leaves-alone 1']],
  ['**Status:** design. Nothing built. ', '', ['major status 1']],
  [PHASES, '### Phase 0\n\n#### Exit\n\nFigures.\n\n### Phase 1\n\nSoon.', ['major exit 29']],
  [PHASES, '1. Measure\n   - Exit: figures\n\n2. Build', ['major exit 26']],
  [PHASES, '| Phase | Exit |\n| - | - |\n| P0 | figures |\n| P1 | |', ['major exit 26']],
])('%s as %j', (from, to, expected) => expect(lint(PLAN.replace(from, to))).toEqual(expected))

test.each([
  ['done', 0, false],
  ['done', 1, false],
  ['done', 2, true],
  ['draft', 1, false],
  ['in progress', 1, true],
  ['in progress', 2, false],
  ['P0 built; P1 next', 1, true],
  ['P0 built; P1 next', 0, false],
  ['P0 built; P1 not built', 2, false],
  ['P0–P1 shipped', 1, false],
  ['P0, P1 done', 2, true],
  ['P7 done', 2, false],
])('the status "%s" with %i phases done', (status, done, agrees) => {
  const marked = PLAN.replace(/\*\*P(\d) — \w+/g, (head, number) => (number < done ? `${head} (done)` : head))
  expect(lint(marked.replace('design. Nothing built', status))).toEqual(agrees ? [] : ['major status 3'])
})

test('a printed plan is in form, and its text stays text', () => {
  const pieces = ['# ', '\n', '`', '<b>', '[a](b)', '- ', '1. ', '*', '_', '|', '> ', '\\', '---', '~~', '&amp;', ' ']
  const texts = fc.array(fc.constantFrom(...pieces), {maxLength: 6}).map((each) => `${each.join('')}word`)
  const printed = (text) => {
    const criteria = [{criterion: text, check: text}]
    const plan = proposal([phase('p1', [step('s1', {goal: text, criteria})], {title: text, exit: text, criteria})], {
      ...{goal: text, problem: text, leavesAlone: [text], risks: [{risk: text}]},
      ...{decisions: [{decision: text, rejected: text}], questions: [{question: text, recommended: text}]},
    })
    return documentOf(proposedPlan('x', proposalSchema.parse(plan)))
  }
  const markupOf = (text) => JSON.stringify(Lexer.lex(text)).match(/"type":"(?!text|escape)\w+"/g)
  holds(
    fc.property(texts, (text) => {
      expect(lint(printed(text))).toEqual([])
      expect(markupOf(printed(text))).toEqual(markupOf(printed('word')))
    }),
    100,
  )
})

test('as a gate stage, it fails a changed plan and passes over an old one', async () => {
  const repo = createRepo({
    'docs/plans/001-old.md': '# Old\n',
    'werk.yaml': 'gate:\n  plans: $WERK roadmap lint --changed\n',
  })
  const verify = () => repo.json(['gate', 'verify'], {env: {WERK}})
  repo.git('switch', '-qc', 'topic')
  repo.write({'docs/plans/002-new.md': PLAN.replace(' Recommended: a week.', '')})
  expect(await verify()).toMatchObject({verdict: 'pass'})
  expect(await repo.json(['roadmap', 'lint', '--changed', '--strict'])).toMatchObject({major: 0, minor: 1, exit: 1})
  repo.write({'docs/plans/002-new.md': PLAN.replace('_Rejected:_ two.', '')})
  repo.commit()
  expect(await verify()).toMatchObject({verdict: 'fail'})
  expect((await repo.json(['roadmap', 'lint'])).files).toHaveLength(2)
})
