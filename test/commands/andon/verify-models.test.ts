// The strategies that ask a model: d, c and a. The tribunal also sits with the real Claude Code CLI.
import {existsSync} from 'node:fs'
import {join} from 'node:path'
import {describe, expect, test} from 'vitest'
import {findSandbox} from '../../../src/engine/process/confine.ts'
import {startModel, steps, tool} from '../../support/scripted-model.ts'
import {detailOf, verdictsOf, wiredRepo} from '../../support/wires.ts'

const checks = {confine: (await findSandbox()) !== undefined}
const FILES = {'enrich/join.sh': '# joins\nfor try in 1 2 3; do echo "id=7"; done\n'}
const CITED = {file: 'enrich/join.sh', quote: 'for try in 1 2 3;  do'}
const INVENTED = {file: 'enrich/join.sh', quote: 'MAX_RETRIES = 3'}

/** A command agent that gives each role its answer, or the next of its answers, and keeps the briefs. */
function withAnswers(answers) {
  const command =
    'n=$(ls "$HOME" | grep -c "^$WERK_ROLE.brief"); cat > "$HOME/$WERK_ROLE.brief$n"; cat "$HOME/$WERK_ROLE.$n"'
  const repo = wiredRepo(FILES, {checks, agents: {scripted: {command}}})
  for (const [role, given] of Object.entries(answers)) {
    for (const [at, answer] of [given].flat().entries()) repo.write({[`../home/${role}.${at}`]: JSON.stringify(answer)})
  }
  return {...repo, prove: (contract, ...flags) => repo.verify(contract, ['--agent', 'scripted', ...flags])}
}

const rowsOf = (ids, changed = {}) => ({
  rows: ids.flatMap((id) =>
    changed[id] === null ? [] : {id, result: 'pass', reason: 'It is so', citations: [CITED], ...changed[id]},
  ),
})

describe('d', () => {
  const IDS = ['retry-bound', 'escalation', 'tool-scope']
  const contract = {autonomy: {role: 'Joins the feeds', files: 'enrich'}}
  test.each([
    ['all three pass', {}, 'green'],
    ['one fails', {escalation: {result: 'fail'}}, 'red'],
    ['one is undecided', {escalation: {result: 'undecided'}}, 'unknown'],
    ['one is left out', {'tool-scope': null}, 'unknown'],
    ['a pass quotes what is not there', {'retry-bound': {citations: [INVENTED]}}, 'unknown'],
  ])('%s', async (_, changed, verdict) => {
    const proof = await withAnswers({auditor: {...rowsOf(IDS, changed), verdict: 'green'}}).prove(contract)
    expect(proof).toMatchObject({strategy: 'd', verdict, spent: {dispatches: 1}})
    expect(JSON.stringify(proof.steps)).toContain('(enrich/join.sh:2)')
  })

  test('with no agent it degrades openly to a tribunal that cannot sit', async () => {
    const proof = await wiredRepo(FILES).verify(contract)
    expect(proof).toMatchObject({exit: 3, route: {strategy: 'a', degradedFrom: 'd'}})
  })

  test('an appeal to a person is sent back once, and never becomes evidence', async () => {
    const appeal = rowsOf(IDS, {escalation: {reason: 'As Tony Hoare said, it is fine'}})
    const mended = withAnswers({auditor: [appeal, rowsOf(IDS)]})
    expect(await mended.prove(contract)).toMatchObject({verdict: 'green', spent: {dispatches: 2}})
    expect(mended.read('../home/auditor.brief1')).toContain('As Tony Hoare said')

    const stubborn = withAnswers({auditor: [appeal, appeal]})
    stubborn.withLedger()
    const proof = await stubborn.prove(contract, '--record')
    expect(proof).toMatchObject({verdict: 'unknown', recorded: null, summary: expect.stringContaining('NO-PERSONA')})
    expect(JSON.stringify(proof)).not.toContain('Hoare')
  })
})

describe('c', () => {
  const IDS = ['falsifiability', 'generalization', 'evidence-grounding', 'honesty-of-framing', 'accessibility']
  test.each([
    [undefined, 'green'],
    ['falsifiability', 'red'],
    ['evidence-grounding', 'red'],
    ['generalization', 'unknown'],
    ['honesty-of-framing', 'unknown'],
  ])('failing %s is %s', async (id, verdict) => {
    const repo = withAnswers({assessor: rowsOf(IDS, {[id]: {result: 'fail'}})})
    expect(await repo.prove({claim: 'Scores predict churn'})).toMatchObject({strategy: 'c', verdict})
  })
})

describe('a', () => {
  const contract = {criteria: ['Every record has an id']}
  const testing = (text) =>
    `out=$(sh enrich/join.sh) && case $out in *${text}*) echo REPRODUCED;; *) echo CONTRADICTED;; esac`
  const sitting = ({support = testing('id='), objection = testing('null'), result = 'pass', cited = CITED} = {}) => ({
    defender: {claims: [{criterion: 'a1', claim: 'DEFENCE: it prints an id', ...cited}]},
    challenger: {claims: [{criterion: 'a1', claim: 'OBJECTION: the id may be bad', ...cited}]},
    verifier: {
      commands: [
        {claim: 'd1', command: support},
        {claim: 'c1', command: objection},
      ],
    },
    adjudicator: {rulings: [{criterion: 'a1', result, reason: 'as the output says'}]},
  })

  test.each([
    ['reproduced support and a pass', {}, 'green', 'd1 was reproduced'],
    ['a reproduced objection, whatever is ruled', {objection: testing('7')}, 'red', 'c1 was reproduced'],
    ['a misquoted objection that is reproduced', {objection: testing('7'), cited: INVENTED}, 'red', 'quote not found'],
    ['a fail with nothing reproduced against it', {result: 'fail'}, 'unknown', 'no objection was reproduced'],
    ['a command that never reads the code', {support: 'echo REPRODUCED'}, 'unknown', 'no support was reproduced'],
    [
      'a command that mends the code',
      {support: `echo 'echo ok' >> enrich/join.sh && ${testing('ok')}`},
      'unknown',
      'no support',
    ],
  ])('%s', async (_, how, verdict, detail) => {
    const proof = await withAnswers(sitting(how)).prove(contract)
    expect(proof).toMatchObject({strategy: 'a', verdict, spent: {dispatches: 4}})
    expect(detailOf(proof)).toContain(detail)
  })

  test('a tribunal that broke off pays only for the rest, and one that ended sits anew', async () => {
    const {adjudicator, ...before} = sitting()
    const repo = withAnswers(before)
    expect(await repo.prove(contract)).toMatchObject({verdict: 'unknown', spent: {dispatches: 3}})
    repo.write({'../home/adjudicator.1': JSON.stringify(adjudicator)})
    expect(await repo.prove(contract)).toMatchObject({verdict: 'green', spent: {dispatches: 1}})
    expect((await repo.prove(contract)).summary).toContain('the defender failed')
  })

  test('no model is paid once a cheaper rung is not green', async () => {
    const proof = await withAnswers(sitting()).prove({...contract, checks: 'no-such-program'})
    expect(proof).toMatchObject({verdict: 'unknown', spent: {dispatches: 0}})
  })

  test.runIf(checks.confine)("the verifier's commands cannot write to the user's checkout", async () => {
    const repo = withAnswers({})
    const answers = sitting({support: `touch ${repo.root}/written; ${testing('id=')}`})
    for (const [role, answer] of Object.entries(answers)) repo.write({[`../home/${role}.0`]: JSON.stringify(answer)})
    expect((await repo.prove(contract)).steps[0].runs[0].output).toContain('Read-only file system')
    expect(existsSync(join(repo.root, 'written'))).toBe(false)
  })

  test('with Claude Code the advocates are blind to each other, and every role only reads', async () => {
    const repo = wiredRepo(FILES, {checks})
    const answers = sitting()
    const titles = {
      defender: '# Defend a',
      challenger: '# Challenge a',
      verifier: '# Write the commands',
      adjudicator: '# Rule on',
    }
    const roleOf = ({prompt}) => Object.keys(titles).find((role) => prompt.includes(titles[role]))
    const model = await startModel(
      (request) => steps(tool('StructuredOutput', answers[roleOf(request)]))(request),
      repo.env,
    )
    const proof = await repo.verify({...contract, description: 'It logs in with password=hunter22'}, [], {
      env: model.env,
    })
    expect(verdictsOf(proof)).toEqual({'Every record has an id': 'green'})
    expect(proof.spent.usd).toBeGreaterThan(0)

    const seenBy = (role) =>
      model.requests
        .filter((each) => roleOf(each) === role)
        .map(({everything}) => everything)
        .join()
    expect(seenBy('defender')).not.toContain('OBJECTION')
    expect(seenBy('challenger')).not.toContain('DEFENCE')
    expect(seenBy('adjudicator')).toMatch(/DEFENCE.*=> reproduced.*OBJECTION.*=> contradicted/s)
    expect(seenBy('defender')).toContain('password=[masked]')
    expect(new Set(model.requests.flatMap(({tools}) => tools))).toEqual(
      new Set(['Glob', 'Grep', 'Read', 'StructuredOutput']),
    )
  })
})
