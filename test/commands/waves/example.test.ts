// The two-wave example, with the real Claude Code CLI against a scripted model on loopback.
import {cpSync} from 'node:fs'
import {join} from 'node:path'
import {expect, test} from 'vitest'
import {filesFor} from '../../../example-waves/agents/work.js'
import {nodeOf, row, sh, statuses} from '../../support/designs.ts'
import {createRepo, PROJECT} from '../../support/sandbox.ts'
import {answers, startModel, steps, tool} from '../../support/scripted-model.ts'

const FILE = 'designs/split-cli.design.json'

// Claude Code puts the latest commits first, and they name the goals of earlier rows.
const briefIn = ({prompt}) => prompt.split('# Build one change')[1] ?? ''

test('it goes red at the second gate, is fixed and resumes', {timeout: 240_000}, async () => {
  const repo = createRepo({'.claude/skills/style/SKILL.md': 'Name things for what they do.\n'}, {commit: false})
  cpSync(join(PROJECT, 'example-waves'), repo.root, {recursive: true})
  const design = JSON.parse(repo.read(FILE))
  const own = {agentType: 'split-cli-careful', tools: ['Read', 'Write'], skills: ['style']}
  Object.assign(nodeOf(design, 'w1-parse'), own)
  repo.write({[FILE]: JSON.stringify(design)})
  repo.commit()
  const model = await startModel((request) => {
    if (request.prompt.includes('# One step of a design'))
      return steps(answers({blocking: false, findings: []}))(request)
    const writes = Object.entries(filesFor(briefIn(request))).map(([path, content]) =>
      tool('Write', {file_path: join(request.cwd, path), content}),
    )
    return steps(tool('Read', {file_path: join(request.cwd, 'src/cli/main.js')}), ...writes)(request)
  }, repo.env)
  const werk = (...args) => repo.json(['plan', ...args], {env: model.env})
  const asked = (words) => model.requests.filter((request) => request.turn === 0 && briefIn(request).includes(words))

  expect(await werk('compile', '--spec', FILE)).toMatchObject({exit: 0, warnings: []})
  await werk('approve')
  const red = await werk('run')
  expect(red).toMatchObject({exit: 1, halt: {node: 'gate-2'}, findings: [{gate: 'test', source: 'both'}]})
  expect(repo.git('diff', '--name-only', 'main', 'integration/split-cli')).toBe('src/cli/main.js')
  expect(repo.read('src/parse/index.js')).toContain('export function parse')

  const [[parse], [render]] = [asked('Move the parsing'), asked('Move the output')]
  expect(parse).toMatchObject({model: expect.stringContaining('opus'), effort: 'high', tools: ['Read', 'Write']})
  expect(render).toMatchObject({model: expect.stringContaining('haiku'), tools: expect.arrayContaining(['Bash'])})
  expect([parse, render].map(({prompt}) => prompt.includes('Name things for what'))).toEqual([true, false])

  nodeOf(design, 'w2-cli').goal += ' Keep --json working.'
  repo.write({[FILE]: JSON.stringify(design)})
  expect(await werk('run')).toMatchObject({exit: 4})
  await werk('approve')
  const done = await werk('run')
  expect(done).toMatchObject({exit: 0, state: 'done', spent: {dispatches: 5}})
  expect(statuses(done)).toMatchObject({smoke: 'done', review: 'done', fix: 'skipped'})
  expect(done.spent.usd).toBeGreaterThan(0)
  expect(asked('Move the parsing')).toHaveLength(1)
  expect(repo.sh('node src/cli/main.js --json a')).toBe('{"a":1}')
  expect(repo.git('status', '--porcelain')).toBe(` M ${FILE}`)
})

test('Claude Code drafts a design without a shell', async () => {
  const repo = createRepo()
  const table = {name: 'demo', gates: [{id: 'test', ...sh('true')}], waves: [{rows: [row('a'), row('b')]}]}
  const model = await startModel(steps(answers(table)), repo.env)
  const design = await repo.json(['plan', 'design', 'split it'], {env: model.env})
  expect(design.nodes.map(({id}) => id)).toEqual(['preflight', 'a', 'b', 'gate-1', 'smoke', 'review', 'fix'])
  expect(model.requests[0].tools).toEqual(['Glob', 'Grep', 'Read', 'StructuredOutput'])
})
