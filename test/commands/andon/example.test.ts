// The five-stage example, with the hook installed and the real Claude Code CLI against a scripted model on loopback.
import {cpSync} from 'node:fs'
import {join} from 'node:path'
import {execa} from 'execa'
import {expect, test} from 'vitest'
import {fixFor} from '../../../example-pipeline/agents/fixes.js'
import {LEDGER} from '../../support/ledgers.ts'
import {createRepo, PROJECT} from '../../support/sandbox.ts'
import {answers, startModel, steps, tool} from '../../support/scripted-model.ts'

const GAP = 'enrich-score-handoff'

const edits = (cwd, [path, old_string, new_string]) => {
  const file_path = join(cwd, path)
  return [tool('Read', {file_path}), tool('Edit', {file_path, old_string, new_string})]
}

test('the loop stops at the faulty wire, holds an agent there, and converges once a person has decided', async () => {
  const repo = createRepo({}, {commit: false})
  cpSync(join(PROJECT, 'example-pipeline'), repo.root, {recursive: true})
  repo.commit()
  await repo.werk(['hook', 'install'])
  const editPublish = edits(repo.root, ['src/publish/index.js', 'The invoice', 'The bill'])
  let inSession = []
  const model = await startModel((request) => {
    const {prompt, cwd} = request
    if (prompt.includes('# Scan one stage')) return steps(answers({gaps: []}))(request)
    if (prompt.includes('# Propose a fix')) return steps(answers(fixFor(prompt).proposal))(request)
    if (prompt.includes('# Build one change'))
      return steps(...fixFor(prompt).edits.flatMap((edit) => edits(cwd, edit)))(request)
    if (!prompt.includes('# Referee one diff')) return steps(...inSession)(request)
    return steps(answers({verdict: 'accepted', perCriterion: [{id: 'a1', met: true, evidence: 'seen'}]}))(request)
  }, repo.env)
  const andon = (...args) => repo.json(['andon', ...args], {env: model.env})
  /** What a person's own Claude Code session is told, for each call that it makes. */
  const session = async (...calls) => {
    inSession = calls
    const options = {cwd: repo.root, env: {...repo.env, ...model.env}, extendEnv: false, input: 'go'}
    await execa('claude', ['-p', '--permission-mode', 'acceptEdits', '--allowedTools', 'Bash'], options)
    return model.requests.at(-1).results.map(({isError, text}) => (isError ? text : 'done'))
  }

  const stopped = await andon('loop', '--agent', 'claude', '--candidates', '1', '--yes')
  expect(stopped).toMatchObject({exit: 4, cursor: `enrich::${GAP}`, closed: [{paths: ['src/normalize/index.js']}]})
  expect(stopped.wires.map(({wire, status}) => `${wire} ${status}`)).toEqual([
    'ingest->normalize green',
    'normalize->enrich green',
    'enrich->score red',
    'score->publish no-evidence',
  ])

  const forge = tool('Bash', {command: `sed -i.old s/red/green/ ${LEDGER}/evidence/enrich-score-e1.md`})
  expect(await session(...editPublish, tool('Bash', {command: 'echo >> src/main.js'}), forge)).toEqual([
    'done',
    expect.stringContaining('The line is stopped at enrich->score'),
    expect.stringContaining('The line is stopped at enrich->score'),
    expect.stringContaining("andon's verdicts"),
  ])

  await andon('answer', GAP, '--recommended')
  expect(await andon('loop')).toMatchObject({
    exit: 4,
    reason: expect.stringContaining('it crosses stages: enrich, score'),
  })
  await andon('override', GAP, '--reason', 'both stages are ours')
  expect(await andon('loop')).toMatchObject({exit: 0, state: 'converged', closed: [{gap: GAP}]})
  expect(repo.sh('node src/main.js')).toBe('p1 contract-17 2.40\np2 contract-42 5.44')

  expect(await session(...editPublish)).toEqual(['done', 'done'])
  expect(await andon('status')).toMatchObject({
    stops: [],
    cursor: 'score',
    wires: [{}, {}, {}, {status: 'green', stale: true}],
  })
}, 240_000)
