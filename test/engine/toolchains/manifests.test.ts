import {parse} from 'smol-toml'
import {expect, test} from 'vitest'
import {withTestSettingsOf} from '../../../src/engine/toolchains/manifests.ts'

const json = (test, dependencies) => JSON.stringify({scripts: {test}, dependencies})

test('test settings are put back, and dependencies stay', () => {
  expect(withTestSettingsOf('package.json', json('jest', {}), `\uFEFF${json('jest', {a: 'file:a'})}`)).toBeUndefined()
  const restored = withTestSettingsOf('package.json', json('jest', {}), json('true', {a: '1'}))
  expect(JSON.parse(restored)).toEqual(JSON.parse(json('jest', {a: '1'})))
})

test('a dependency cannot be swapped for a local copy', () => {
  const restored = withTestSettingsOf('package.json', json('jest', {jest: '1'}), json('jest', {jest: 'file:fake'}))
  expect(JSON.parse(restored).dependencies).toEqual({jest: '1'})
})

test.each([
  ['pyproject.toml', '[tool.pytest.ini_options]\naddopts = "-k nothing"'],
  ['pyproject.toml', '[tool]\npytest.ini_options.addopts = "-k nothing"'],
  ['pyproject.toml', '  [ tool . "pytest" ]\r\naddopts = ["-k", "nothing"]'],
  ['Cargo.toml', '[lib]\ntest = false'],
  ['Cargo.toml', '[[test]]\nname = "nothing"\nharness = false'],
])('%s loses %j', (path, setting) => {
  const restored = withTestSettingsOf(path, '[dependencies]\n', `[dependencies]\na = "1"\n${setting}\n`)
  expect(restored).not.toMatch(/nothing|false/)
  expect(parse(restored).dependencies).toEqual({a: '1'})
})

test.each([
  ['setup.cfg', '[options]\na = 1\n', '[options]\na = 2\n[tool:pytest]\naddopts = --co\n', '[options]\na = 2\n'],
  ['setup.cfg', '[options]\na = 1\n', '[options]\na = 2\n', undefined],
  ['tsconfig.json', '{"compilerOptions": {}}', '{"compilerOptions": {"paths": {}}} // new', undefined],
  ['tsconfig.json', '{"exclude": []}', '{"exclude": ["src"]}', '{"exclude": []}'],
  ['pnpm-workspace.yaml', 'packages: []\n', 'packages: []\nscriptShell: "true"\n', 'packages: []\n'],
  ['package.json', '{}', '{"scripts": ', '{}'],
])('%s from %j to %j', (path, before, after, restored) => {
  expect(withTestSettingsOf(path, before, after)).toBe(restored)
})

test('comments in TOML are kept', () => {
  const toml = (needs, options) =>
    `[project]\ndependencies = [${needs}] # Few.\n\n[tool.pytest]\nx = "${options}" # Why.\n`
  expect(withTestSettingsOf('pyproject.toml', toml('', ''), toml('"a"', '-k nothing'))).toBe(toml('"a"', ''))
})
