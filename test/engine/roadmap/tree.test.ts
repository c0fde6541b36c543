import {appendFileSync} from 'node:fs'
import {join} from 'node:path'
import fc from 'fast-check'
import {describe, expect, test} from 'vitest'
import {stringify} from 'yaml'
import {openRepo} from '../../../src/engine/git/repo.ts'
import {acceptProposal} from '../../../src/engine/roadmap/accept.ts'
import {decideNext} from '../../../src/engine/roadmap/next/next.ts'
import {comparePlans} from '../../../src/engine/roadmap/plans/compare.ts'
import {plant, proposalSchema} from '../../../src/engine/roadmap/plans/proposal.ts'
import {applyChanges, diffSchema} from '../../../src/engine/roadmap/recalibrate/diff.ts'
import {historyOf} from '../../../src/engine/roadmap/tree/history.ts'
import {readTree} from '../../../src/engine/roadmap/tree/read.ts'
import {Tree} from '../../../src/engine/roadmap/tree/tree.ts'
import {updateTree} from '../../../src/engine/roadmap/update.ts'
import {holds} from '../../support/properties.ts'
import {phase, proposal, step, TREE} from '../../support/roadmaps.ts'
import {createRepo} from '../../support/sandbox.ts'

const IDLE = {building: new Set(), rescued: new Set()}
const PLAN = proposal([
  phase('p1', [step('s1'), step('s2', {dependsOn: ['s1']}), step('s3')]),
  phase('p2', [step('s4')]),
])

function treeOf(changes = {}, plan = PLAN) {
  const tree = new Tree(plant(proposalSchema.parse(plan), new Tree([])))
  for (const [id, fields] of Object.entries(changes)) Object.assign(tree.get(id), fields)
  return tree
}

async function accepted(plan = PLAN) {
  const sandbox = createRepo({'plan.yaml': stringify(plan)}, {commit: false})
  const repo = openRepo(sandbox.root)
  const accept = (answers = {}) => acceptProposal(repo, {file: join(repo.root, 'plan.yaml'), answers})
  await accept()
  const update = (action, node, more = {}) => updateTree(repo, {action, node, ...more})
  return {...sandbox, repo, accept, update, node: (id) => readTree(repo).get(id)}
}

describe('a proposal', () => {
  const one = (fields) => proposal([phase('p1', [step('s1', fields)])])
  test.each([
    ['a phase needs an exit', proposal([phase('p1', [step('s1')], {exit: undefined})])],
    ['a phase needs an exit', proposal([phase('p1', [step('s1')], {exit: ' '})])],
    ['a step needs criteria', one({criteria: []})],
    ['a step needs criteria', one({criteria: undefined})],
    ['longer than 64,000', one({goal: 'x'.repeat(64_001)})],
    ['"P1" is used twice', proposal([phase('P1', [step('p1')])])],
    ['there is no "s9"', one({dependsOn: ['s9']})],
    ['there is no evidence "e1"', one({evidence: ['e1']})],
    ['s1 → s1', one({dependsOn: ['s1']})],
    ['wait for each other', one({dependsOn: ['p1']})],
    ['wait for each other', proposal([phase('p1', [step('s1', {dependsOn: ['s2']})]), phase('p2', [step('s2')])])],
    ['would write the roadmap', one({scope: ['./analysis/{roadmap,x}/**']})],
    ['would write the roadmap', one({criteria: [{criterion: 'x', check: 'werk roadmap update close s1 ok'}]})],
  ])('is refused: %s', (words, value) => {
    expect(proposalSchema.safeParse(value).error.issues[0].message).toContain(words)
  })

  test('may have 64,000 characters in a field, and a chain of 5,000 dependencies', () => {
    expect(proposalSchema.parse(one({goal: 'x'.repeat(64_000)})).phases[0].steps[0].goal).toHaveLength(64_000)
    const chain = Array.from({length: 5000}, (_, at) => step(`s${at}`, {dependsOn: at ? [`s${at - 1}`] : []}))
    expect(decideNext(treeOf({}, proposal([phase('p1', chain)])), IDLE).node.id).toBe('s0')
  })

  test('that was typed has its mistake named by line, and changes nothing', async () => {
    const {write, accept, read} = await accepted()
    const before = read(TREE)
    write({
      'plan.yaml':
        'goal: more\nphases:\n  - id: a\n    title: A\n    exit: x\n    steps:\n      - id: b\n        goal: B\n        estimate: 1\n',
    })
    await expect(accept()).rejects.toThrow(/plan.yaml:7: phases\[0\].steps\[0\].criteria: a step needs criteria/)
    write({'plan.yaml': 'goal: more\n<<<<<<< HEAD\n'})
    await expect(accept()).rejects.toThrow('plan.yaml:2: a merge conflict marker')
    expect(read(TREE)).toBe(before)
  })

  test('is taken for a file without --file, and the board leads to the options of a blocked root', async () => {
    const {werk, write, update} = await accepted()
    await update('block', 'r1', {text: 'the contract'})
    expect((await werk(['roadmap', 'board'])).stdout).toContain('Next: werk roadmap next')
    write({'plan.yaml': stringify({...PLAN, goal: 'more'})})
    expect((await werk(['roadmap', 'accept', 'plan.yaml'])).stdout).toContain('Accepted as r2')
  })

  test('is accepted once, and a second plan keeps its ids apart', async () => {
    const {write, accept, node, repo} = await accepted()
    await expect(accept()).rejects.toThrow('has this goal already, as r1')
    const questions = [
      {question: 'a?', recommended: 'yes'},
      {question: 'b?', recommended: 'no'},
    ]
    write({'plan.yaml': stringify({...PLAN, goal: 'more', questions})})
    await expect(accept({3: 'x'})).rejects.toThrow('no question 3')
    await accept({2: 'maybe'})
    expect(node('r2.s2')).toMatchObject({parent: 'r2.p1', dependsOn: ['r2.s1']})
    expect(node('r2').questions).toEqual([questions[0], {...questions[1], answer: 'maybe'}])
    const [{id, fields}, ...others] = comparePlans(repo, 'r1', 'r2').differences
    expect([id, fields.map(({field}) => field), others]).toEqual(['(plan)', ['goal', 'questions'], []])
  })
})

describe('next', () => {
  const done = {status: 'done'}
  const blocked = (timesBlocked, more) => ({
    status: 'blocked',
    stop: {kind: 'failed', reason: 'no'},
    timesBlocked,
    ...more,
  })
  const steps = {s1: done, s2: done, s3: {status: 'dropped'}}
  const over = {...done, recalibratedFor: ['closed']}
  test.each([
    ['starts at the first step', {}, 'continue s1'],
    ['goes past a blocked step and what depends on it', {s1: blocked(1)}, 'continue s3'],
    ['asks once nothing else is left', {s1: blocked(1), s3: done}, 'decide s1'],
    ['recalibrates at the second block', {s1: blocked(2)}, 'recalibrate s1'],
    ['does so once', {s1: blocked(3, {recalibratedFor: ['blocked']}), s3: done}, 'decide s1'],
    ['finishes what has begun', {s3: {run: 'x'}}, 'continue s3'],
    ['measures an exit', steps, 'continue p1'],
    ['asks about an exit that has no check', {...steps, p1: {criteria: []}}, 'decide p1'],
    ['recalibrates when a phase closes', {...steps, p1: done}, 'recalibrate p1'],
    ['and then goes on', {...steps, p1: over}, 'continue s4'],
    ['runs nothing unapproved', {...steps, p1: over, s4: {status: 'proposed'}}, 'decide s4'],
    ['nor under changed checks', {...steps, p1: over, s4: {proposedCriteria: []}}, 'decide s4'],
    ['leaves a decision to a person', {...steps, p1: over, s4: {kind: 'decide'}}, 'decide s4'],
    ['and a step with no check', {...steps, p1: over, s4: {criteria: [{criterion: 'x'}]}}, 'decide s4'],
    ['holds the steps of a blocked phase', {p1: blocked(1)}, 'decide p1'],
    ['ends', {...steps, p1: over, s4: done, p2: over}, 'finished undefined'],
  ])('%s', (_, changes, expected) => {
    const {decision, node, options = []} = decideNext(treeOf(changes), IDLE)
    expect(`${decision} ${node?.id}`).toBe(expected)
    expect(options.length >= 2).toBe(decision === 'decide')
  })

  test('offers only what can be pasted, and shows the tests that an approval lets change', () => {
    const optionsOf = (changes) => decideNext(treeOf(changes), IDLE).options
    expect(optionsOf({p1: blocked(1)}).map(({id}) => id)).not.toContain('close')
    expect(optionsOf({s1: {kind: 'decide', options: ['--force']}, s3: done})[0].command).toMatch(
      /answer s1 -- '?--force/,
    )
    expect(optionsOf({s1: {status: 'proposed', changesTests: ['test/**']}, s3: done})[0].label).toContain('test/**')
  })

  test('waits for work in flight', () => {
    expect(decideNext(treeOf(), {...IDLE, working: 's1'}).decision).toBe('wait')
    expect(decideNext(treeOf({s3: done}), {...IDLE, building: new Set(['s1'])}).decision).toBe('wait')
  })

  test('reaches every step after its dependencies, but for those behind a blocked one', () => {
    const graphs = fc.array(fc.tuple(fc.array(fc.nat(), {maxLength: 3}), fc.nat(5)), {minLength: 1, maxLength: 12})
    holds(
      fc.property(graphs, (graph) => {
        const needs = graph.map(([picks], at) => (at === 0 ? [] : picks.map((pick) => pick % at)))
        const isStuck = (at) => graph[at][1] === 0 || needs[at].some(isStuck)
        const all = needs.map((each, at) => step(`s${at}`, {dependsOn: each.map((other) => `s${other}`)}))
        const stops = Object.fromEntries(graph.flatMap(([, roll], at) => (roll === 0 ? [[`s${at}`, blocked(1)]] : [])))
        const tree = treeOf(stops, proposal([phase('p1', all.toReversed())]))
        let next = decideNext(tree, IDLE)
        for (; next.decision === 'continue' && next.node.level === 'step'; next = decideNext(tree, IDLE)) {
          const node = tree.get(next.node.id)
          expect(node.dependsOn.map((id) => tree.get(id).status).filter((status) => status !== 'done')).toEqual([])
          node.status = 'done'
        }
        expect(all.map(({id}) => tree.get(id).status !== 'done')).toEqual(all.map((_, at) => isStuck(at)))
      }),
    )
  })
})

describe('a diff', () => {
  const applied = (changes, isApproved = false) => {
    const tree = treeOf()
    const terms = {root: 'r1', isApproved, isInFlight: ({id}) => id === 's1'}
    applyChanges(tree, diffSchema.parse({summary: 'x', changes}).changes, terms)
    return tree
  }
  const rewrite = (...criteria) => [{op: 'rewrite', node: 's3', criteria}]

  test('adds, drops and reorders', () => {
    const tree = applied([
      {op: 'add', phase: 'p1', step: step('s5'), before: 's2'},
      {op: 'drop', node: 's4'},
      {op: 'reorder', phase: 'p1', order: ['s3', 's5']},
    ])
    expect(
      tree
        .inOrder()
        .map(({id, status}) => `${id} ${status[0]}`)
        .join(),
    ).toBe('r1 a,p1 a,s1 a,s3 a,s2 a,s5 p,p2 a,s4 d')
  })

  test.each([
    ['new words', [{criterion: 'reworded', check: 'test -f src/s3.txt'}], false],
    ['a new command', [{criterion: 'x', check: 'true'}], true],
    ['no command', [{criterion: 'x'}], true],
  ])('with %s in the criteria', (_, criteria, waits) => {
    const node = applied(rewrite(...criteria)).get('s3')
    expect([node.criteria, node.proposedCriteria]).toEqual(
      waits ? [step('s3').criteria, criteria] : [criteria, undefined],
    )
    expect(applied(rewrite(...criteria), true).get('s3').criteria).toEqual(criteria)
  })

  test.each([
    [{op: 'drop', node: 's1'}, 's1 is in flight'],
    [{op: 'drop', node: 'p2'}, 'p2 is not a step'],
    [{op: 'add', phase: 'p1', step: step('S4')}, 'The id S4 is taken'],
    [{op: 'reorder', phase: 'p1', order: ['s4']}, 's4 is not a step of p1'],
  ])('cannot %j', (change, words) => expect(() => applied([change])).toThrow(words))
})

describe('the writer', () => {
  test('does what a person does, and keeps the history', async () => {
    const {update, node, repo} = await accepted()
    await update('add', 'p1', {text: 'pick a name', fields: {kind: 'decide'}, before: 's1'})
    await update('edit', 's3', {criteria: ['it reads well'], fields: {dependsOn: ['S5']}})
    await update('move', 's4', {after: 's1'})
    await update('answer', 's5', {text: 'werk'})
    await update('learn', 'r1', {text: 'above'})
    await update('learn', 'p2', {text: 'beside'})
    await update('learn', 's1', {text: 'own'})
    await update('drop', 'p1')
    await update('reopen', 's2')
    const tree = readTree(repo)
    expect(tree.below(tree.get('p1')).map(({id, status}) => `${id} ${status}`)).toEqual([
      ...['p1 active', 's5 done', 's1 dropped', 's4 dropped', 's2 active', 's3 dropped'],
    ])
    expect(node('s3')).toMatchObject({
      dependsOn: ['s5'],
      criteria: [...step('s3').criteria, {criterion: 'it reads well'}],
    })
    expect(tree.learningsOf(tree.get('s1'))).toEqual(['above', 'own'])
    expect(historyOf(repo, tree, 's5')).toMatchObject([
      {action: 'add', by: 'person'},
      {action: 'answer', changes: [{revision: 2, from: {status: 'active'}, to: {status: 'done', outcome: 'werk'}}]},
    ])
    expect(comparePlans(repo).differences.map(({id, change}) => `${id} ${change}`)).toContain('s1 removed')
  })

  test.each([
    ['edit', 's1', {fields: {dependsOn: ['s2']}}, 'wait for each other'],
    ['edit', 's1', {checks: ['']}, 'a step needs criteria'],
    ['edit', 's1', {checks: [' ']}, 'is blank'],
    ['edit', 's1', {fields: {goal: ''}}, 's1: goal'],
    ['edit', 's1', {text: 'x', revision: 2}, 's1 is at revision 1, not 2'],
    ['move', 's1', {parent: 'r1'}, 'must be a phase'],
    ['move', 'p1', {parent: 's1'}, 'must be a root'],
    ['add', 'p1', {text: 'x', checks: ['true'], id: 'S1'}, 'is used twice'],
    ['close', 'p1', {text: 'x'}, 'cannot close while s1 is open'],
    ['close', 's1', {}, 'needs what came of it'],
    ['learn', 's1', {text: 'x'.repeat(64_001)}, 's1: learnings'],
    ['approve', 's1', {}, 'Nothing of s1 waits'],
    ['choose', 's1', {text: '1'}, 'no such option'],
    ['drop', 'zz', {}, 'no node "zz"'],
  ])('refuses to %s %s with %#', async (action, id, more, words) => {
    const {update, read} = await accepted()
    const before = read(TREE)
    await expect(update(action, id, more)).rejects.toThrow(words)
    expect(read(TREE)).toBe(before)
  })

  test('reopens a step that was never approved as one that waits for approval', async () => {
    const {update, node, read, write} = await accepted()
    write({[TREE]: read(TREE).replace(/("id": "s3".*?"status": )"active"/s, '$1"proposed"')})
    await update('reject', 's3')
    await update('reopen', 's3')
    expect(node('s3').status).toBe('proposed')
  })

  test('lets one of several writers of the same revision through', async () => {
    const {werk, node} = await accepted()
    const learn = (text) => werk(['roadmap', 'update', 'learn', 's1', text, '--revision', '1'])
    const results = await Promise.all(['a', 'b', 'c'].map(learn))
    expect(results.map(({exitCode}) => exitCode).sort()).toEqual([0, 1, 1])
    expect(node('s1')).toMatchObject({revision: 2, learnings: [expect.any(String)]})
  })

  test('leaves out of the history a write that a kill cut off', async () => {
    const {repo, update} = await accepted()
    const entry = {version: 1, at: 'then', by: 'person', action: 'lost', changes: [{node: 's1', revision: 2}]}
    appendFileSync(join(repo.root, 'analysis/roadmap/history.jsonl'), `${JSON.stringify(entry)}\n{"vers`)
    const actions = () => historyOf(repo, readTree(repo)).map(({action}) => action)
    expect(actions()).toEqual(['accept'])
    await update('learn', 's1', {text: 'x'})
    expect(actions()).toEqual(['accept', 'learn'])
  })

  test.each([
    ['<<<<<<< HEAD', 'a merge conflict marker'],
    ['"id": "again",', '"id" is given twice'],
    ['"stauts": "done",', 'Unrecognized key: "stauts"'],
    ['"dependsOn": ["s9"],', 's3: there is no "s9"'],
    ['"outcome": 3,', 'expected string'],
    ['// soon', 'a comment would be lost'],
    ['oops', 'the JSON is broken'],
  ])('names the line of %s, and overwrites nothing', async (typed, words) => {
    const {read, write, update} = await accepted()
    const lines = read(TREE).split('\n')
    const at = lines.findIndex((line) => line.includes('"id": "s3"')) + 1
    const edited = lines.toSpliced(at, 0, typed).join('\r\n')
    write({[TREE]: edited})
    const {message} = await update('learn', 's1', {text: 'x'}).catch((error) => error)
    expect(message).toContain(`${TREE}:${at + 1}: `)
    expect(message).toContain(words)
    expect(read(TREE)).toBe(edited)
  })
})
