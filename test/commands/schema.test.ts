import {readFileSync} from 'node:fs'
import {join} from 'node:path'
import Ajv from 'ajv'
import {expect, test} from 'vitest'
import {parse} from 'yaml'
import {jsonSchemaOf} from '../../src/engine/agents/role.ts'
import {parseSettings} from '../../src/engine/config/settings.ts'
import {jsonSchemaFor, TYPED_FILE_NAMES, TYPED_FILES} from '../../src/engine/schemas/schemas.ts'
import {stepsOf} from '../manual/pages.ts'
import {createRepo, PROJECT} from '../support/sandbox.ts'

const read = (path) => readFileSync(join(PROJECT, path), 'utf8')
const samplesIn = (page) => stepsOf(`docs/${page}.md`).flatMap(({text}) => text ?? [])
const validatorOf = (name) => new Ajv({allowUnionTypes: true}).compile(jsonSchemaFor(name))
const fitsSettings = validatorOf('werk')

test.each(TYPED_FILE_NAMES)('werk schema %s prints the committed file, which is valid draft 7', async (name) => {
  const {stdout} = await createRepo().werk(['schema', name])
  expect(`${stdout}\n`).toBe(read(`schemas/${name}.schema.json`))
  expect(validatorOf(name)(42)).toBe(false)
})

test.each([
  samplesIn('configuration')[0],
  samplesIn('gate')[0],
  samplesIn('roadmap')[0],
  read('werk.yaml'),
  read('example/werk.yaml'),
  'plan: {agents: codex}',
  'setup: false',
  'env: {PORT: 8080, DEBUG: true}',
  'gate:',
  'gate: {e2e: false, docs: [make a, make b], unit: {timeout: 90, inputs: src}, require: unit}',
])('werk and the schema both take: %s', (text) => {
  expect(() => parseSettings(text)).not.toThrow()
  expect(fitsSettings(parse(text)), JSON.stringify(fitsSettings.errors)).toBe(true)
})

test.each([
  'agnts: {}',
  'agents: {a: {use: gpt}}',
  'plan: {candidates: 17}',
  'checks: {passEnv: [1]}',
  'gate: {unit: {timeout: soon}}',
  'gate: {docs: {command: make}}',
  'gate: {clean: maybe}',
])('werk and the schema both refuse: %s', (text) => {
  expect(() => parseSettings(text)).toThrow()
  expect(fitsSettings(parse(text))).toBe(false)
})

test("the manual's workflow fits its schema, and does not without its phases", () => {
  const [fits, workflow] = [validatorOf('workflow'), JSON.parse(samplesIn('workflows')[0])]
  expect([fits(workflow), fits({...workflow, phases: []})]).toEqual([true, false])
})

test("the manual's contracts fit their schema", () => {
  const fits = validatorOf('contract')
  const samples = samplesIn('andon-verify').map((text) => parse(text))
  expect(samples.length).toBeGreaterThan(0)
  expect(samples.filter((sample) => !fits(sample))).toEqual([])
  expect([fits({checks: 'make test'}), fits({chekcs: 'make test'})]).toEqual([true, false])
})

test("the manual's matrix fits its schema, with remarks and without allowed_tools", () => {
  const [fits, matrix] = [validatorOf('matrix'), JSON.parse(samplesIn('matrix')[0])]
  expect(
    fits({
      ...matrix,
      $schema: 'matrix.schema.json',
      note: 'for Ada',
      models: 'haiku',
      plugin_states: [{id: 'without', plugin_dir: null}],
    }),
  ).toBe(true)
  expect([fits({...matrix, allowed_tools: []}), fits({...matrix, models: undefined})]).toEqual([false, false])
})

test("the manual's proposal fits its schema, and does not without its goal", () => {
  const [fits, proposal] = [validatorOf('proposal'), parse(samplesIn('roadmap')[1])]
  expect([fits(proposal), fits({...proposal, goal: undefined})]).toEqual([true, false])
})

test("what is noted for editors stays out of a model's schema", () => {
  expect(jsonSchemaOf({answer: TYPED_FILES.proposal.schema})).not.toContain('typedAs')
})

test("the example's design fits its schema, and does not without its nodes", () => {
  const [fits, design] = [validatorOf('design'), JSON.parse(read('example-waves/designs/split-cli.design.json'))]
  expect([fits(design), fits({...design, nodes: undefined})]).toEqual([true, false])
})
