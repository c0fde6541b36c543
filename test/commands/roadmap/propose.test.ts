import {join} from 'node:path'
import {expect, test} from 'vitest'
import {DOMAINS} from '../../../src/engine/roadmap/propose/domains.ts'
import {CHECK} from '../../support/plans.ts'
import {deedsOf, phase, proposal, roadmapProject, step, TREE} from '../../support/roadmaps.ts'
import {createRepo} from '../../support/sandbox.ts'
import {answers, startModel, steps, tool, withUsage} from '../../support/scripted-model.ts'

function proposing(options) {
  const repo = roadmapProject(options)
  repo.answer('investigator', {findings: [{finding: 'the value is 1', refs: ['src/value.txt:1']}]})
  repo.answer('proposer', proposal())
  repo.answer('reviewer', {verdict: 'approve', findings: []})
  return repo
}

test('a reviewer that always says revise yields two proposals and one hand-off, and no tree', async () => {
  const repo = proposing()
  repo.answer('reviewer', {verdict: 'revise', findings: [{finding: 'NO-ROLLBACK', where: 's1'}]})
  const {stdout, exitCode} = await repo.werk(['roadmap', 'propose', 'some files'])
  expect(exitCode).toBe(0)
  expect(stdout).toMatch(/\$ test -f src\/s1.txt.*still asks for changes.*s1: NO-ROLLBACK/s)
  expect(['investigator', 'proposer', 'reviewer'].map(repo.callsOf)).toEqual([1, 2, 2])
  expect(repo.briefOf('proposer')).toContain('NO-ROLLBACK')
  expect(repo.briefOf('reviewer')).toMatch(/the value is 1.*write src\/s1.txt/s)
  expect(repo.git('status', '--porcelain', '-uall')).toMatch(/^\?\? analysis\/roadmap\/proposals\/[\w-]+\.json$/)

  const {proposal: id, warnings} = await repo.roadmap('accept')
  expect(warnings).toEqual(['The reviewer still has 1 finding'])
  const ref = `analysis/roadmap/proposals/${id}.json`
  expect(repo.node('r1').links).toEqual([
    {kind: 'proposal', ref},
    {kind: 'review', ref, label: 'revise'},
  ])
  expect(await repo.roadmap('diff', `${id.slice(-4)}@1`, 'r1')).toMatchObject({differences: []})
})

test('findings cite code and records, and a ref that does not exist is caught', async () => {
  const gap = '---\ntype: gap\ntitle: Values are not checked\nstatus: open\n---\n'
  const repo = proposing({files: {'analysis/andon/ledger/gaps/unchecked.md': gap}})
  const {runId} = await repo.compile()
  const real = ['src/value.txt:1', `run:${runId}`, 'ledger:gaps/unchecked', `commit:${repo.git('rev-parse', 'HEAD')}`]
  const made = [
    'src/value.txt:2',
    'src/none.txt',
    'run:ap-0',
    'ledger:gaps/none',
    '../home/.gitconfig',
    'commit:abcdef12',
  ]
  repo.answer('investigator', {
    findings: [
      {finding: 'SEEN', refs: [...real, made[0]]},
      {finding: 'INVENTED', refs: made},
    ],
  })
  const {findings, unverified} = await repo.roadmap('propose', 'some files')
  expect(repo.briefOf('investigator')).toContain(`run:${runId} (compiled) make it 42`)
  expect(repo.briefOf('investigator')).toContain('ledger:gaps/unchecked (open) Values are not checked')
  expect(findings).toEqual([{finding: 'SEEN', refs: real}])
  expect(unverified.map(({ref}) => ref)).toEqual(made)
  expect(repo.briefOf('proposer')).not.toContain('INVENTED')
})

test('domains differ only in the investigator and the checklist', async () => {
  expect(Object.keys(DOMAINS)).toEqual(['repository', 'web-app', 'competition', 'portfolio'])
  const garden = {investigator: 'soil', investigate: 'Read the soil.', checklist: ['Is there frost?']}
  const repo = proposing({
    agents: {soil: 'echo soil >> "$HOME/calls"; cat > "$HOME/brief-investigator"; cat "$HOME/investigator.json"'},
    roadmap: {domains: {garden}},
  })
  const rests = new Set()
  for (const [name, {investigate, checklist}] of Object.entries({...DOMAINS, garden})) {
    expect(await repo.roadmap('propose', 'some files', '--domain', name)).toMatchObject({domain: name, exit: 0})
    const briefs = ['investigator', 'proposer', 'reviewer'].map(repo.briefOf).join('')
    const own = [investigate, ...checklist.map((each) => `- ${each}\n`)]
    for (const text of own) expect(briefs).toContain(text)
    rests.add(own.reduce((rest, text) => rest.replace(text, ''), briefs))
  }
  expect([rests.size, repo.callsOf('soil')]).toEqual([1, 1])
})

test('a proposal without an exit goes back once, and what was answered is not paid for again', async () => {
  const repo = proposing()
  repo.answer('proposer', proposal([phase('p1', [step('s1')], {exit: undefined})]))
  const {error, exit} = await repo.roadmap('propose', 'some files')
  expect([exit, error.reason]).toEqual([3, expect.stringContaining('phases[0].exit: a phase needs an exit')])
  expect(repo.briefOf('proposer')).toContain('a phase needs an exit')
  expect(repo.git('status', '--porcelain')).toBe('')
  repo.answer('proposer', proposal())
  expect(await repo.roadmap('propose', 'some files')).toMatchObject({exit: 0})
  expect(['investigator', 'proposer'].map(repo.callsOf)).toEqual([1, 3])
})

test('a workflow that would write the tree is refused at compile', async () => {
  const repo = roadmapProject()
  const compile = (check, scope) => repo.json(['plan', 'compile', 'x', '--check', check, '--scope', scope])
  for (const [check, scope] of [
    [CHECK, 'analysis/roadmap/**'],
    ['werk roadmap update close s1 ok', 'src'],
    [`echo > ${TREE}`, 'src'],
  ])
    expect(await compile(check, scope)).toMatchObject({problems: [{rule: 'WERK-WRITES-ROADMAP'}], exit: 1})
  expect(await compile(`cat ${TREE}`, '**')).toMatchObject({exit: 0})
})

test('with Claude Code: an idea becomes a reviewed tree, whose first phase lands and is recalibrated', async () => {
  const repo = createRepo({'src/value.txt': '1\n'})
  const plan = proposal([phase('p1', [step('s1', {evidence: ['e1']})]), phase('p2', [step('s2')])], {
    evidence: [{id: 'e1', ref: 'src/value.txt:1'}],
  })
  const writes = (path) => (request) => tool('Write', {file_path: join(request.cwd, path), content: 'yes\n'})
  const scripts = {
    '# Investigate': steps(
      (request) => tool('Read', {file_path: join(request.cwd, 'src/value.txt')}),
      answers({findings: [{finding: 'the value is 1', refs: ['src/value.txt:1']}]}),
    ),
    '# Propose a plan': steps(answers(plan)),
    '# Review a plan': steps(answers({verdict: 'approve', findings: []})),
    '# Referee one diff': steps(
      answers({verdict: 'accepted', perCriterion: [{id: 'a1', met: true, evidence: 'seen'}]}),
    ),
    '# Recalibrate': steps(
      answers({
        summary: 's1 made s2 needless',
        changes: [
          {op: 'drop', node: 's2'},
          {op: 'add', phase: 'p2', step: step('s3')},
        ],
      }),
    ),
    'This is step s1': steps(writes(TREE), writes('src/s1.txt')),
  }
  const roleOf = ({prompt}) => Object.keys(scripts).find((title) => prompt.includes(title))
  const model = await startModel((request) => scripts[roleOf(request)](request), repo.env)
  const roadmap = (...args) => repo.json(['roadmap', ...args], {env: model.env})

  expect(await roadmap('propose', 'some files')).toMatchObject({review: {verdict: 'approve'}, unverified: [], exit: 0})
  const modelOf = (title) => model.requests.find((request) => roleOf(request) === title).model
  expect([modelOf('# Propose a plan'), modelOf('# Review a plan')]).toEqual([
    expect.stringMatching(/sonnet/),
    expect.stringMatching(/opus/),
  ])
  expect(await roadmap('accept')).toMatchObject({root: 'r1', exit: 0})

  const ran = await roadmap('run', '--candidates', '1')
  expect(deedsOf(ran)).toEqual(['s1 landed', 'p1 closed', 'p1 recalibrated'])
  expect(ran).toMatchObject({decision: 'decide', node: {id: 's3', status: 'proposed'}, spent: {dispatches: 3}, exit: 4})
  expect(repo.read('src/s1.txt')).toBe('yes\n')
  const [root] = JSON.parse(repo.read(TREE)).nodes
  expect(root.links.map(({kind}) => kind)).toEqual(['proposal', 'review', 'recalibration'])
  expect(JSON.parse(repo.read(root.links[2].ref))).toMatchObject({node: 'p1', summary: 's1 made s2 needless'})
}, 240_000)

test('with Claude Code: a run ends at its budget, and the step that is left is not blamed', async () => {
  const repo = roadmapProject()
  await repo.accept(proposal([phase('p1', [step('s1'), step('s2')])]))
  const write = ({cwd}) => tool('Write', {file_path: join(cwd, 'src/s1.txt'), content: 'yes\n'})
  const model = await startModel(
    steps((request) => withUsage(write(request), {input_tokens: 100_000})),
    repo.env,
  )
  const ran = await repo.json(['roadmap', 'run', '--agent', 'claude', '--budget-usd', '1'], {env: model.env})
  expect(deedsOf(ran)).toEqual(['s1 landed', 's2 held'])
  expect(ran).toMatchObject({halt: expect.stringContaining('too little'), spent: {dispatches: 1}, exit: 3})
  expect(ran.spent.usd).toBeGreaterThan(0.1)
  expect(repo.node('s2').status).toBe('active')
}, 240_000)
