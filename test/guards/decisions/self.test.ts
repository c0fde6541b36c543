import {mkdirSync, symlinkSync} from 'node:fs'
import {join} from 'node:path'
import {expect, test} from 'vitest'
import {UNKNOWN} from '../../../src/engine/globs.ts'
import {controlReached, controlsOf, decisionIn} from '../../../src/guards/self-guard.ts'
import {tempDir, writeFiles} from '../../support/sandbox.ts'

const runs = (decision) => `runs "werk ${decision}", which is a person's decision`
const SETS = 'sets TAKT_DISABLE_GUARD, which switches a guard off'

test.each([
  ['werk hook pause', runs('hook pause')],
  ['/opt/werk --json hook:install', runs('hook install')],
  [`${process.execPath} plan approve`, runs('plan approve')],
  ['werk andon settle x', runs('andon settle')],
  ['werk plan land --vouch=c1', runs('plan land --vouch')],
  ['werk roadmap recalibrate --skip', runs('roadmap recalibrate --skip')],
  ['werk ? list', runs('hook pause')],
  ['werk plan ?', runs('plan approve')],
  ['werk job ?', undefined],
  ['werk plan land', undefined],
  ['werk plan status', undefined],
  ['werk hook pause --help', undefined],
  ['werk hook pause -h', undefined],
  ['handwerk hook pause', undefined],
  ['ls', SETS, {variables: ['A', 'TAKT_DISABLE_GUARD']}],
  ['werk plan approve', undefined, {variables: ['TAKT_DISABLE_GUARD'], isPaused: true}],
  ['werk hook pause', runs('hook pause'), {isPaused: true}],
])('%s: %s', (line, expected, {variables = [], isPaused = undefined} = {}) => {
  const commands = [['ls'], line.replace('?', UNKNOWN).split(' ')]
  expect(decisionIn({commands, variables}, {isPaused})).toBe(expected)
})

test('each guard keeps its own files, and a pause only the record of itself', () => {
  const root = tempDir()
  const RUNS = 'analysis/arbeitsplan'
  writeFiles(root, {[`${RUNS}/begun/state.json`]: '', [`${RUNS}/draft/workflow.json`]: '', 'dotfiles/claude.json': ''})
  mkdirSync(join(root, '.claude'))
  symlinkSync('../dotfiles/claude.json', join(root, '.claude/settings.json'))
  symlinkSync('settings.local.json', join(root, '.claude/settings.local.json'))
  symlinkSync('dotfiles', join(root, '.codex'))
  const ledger = {root, dir: join(root, 'ledger'), settings: {outputDir: 'out'}}
  const SETTINGS = "an agent's hook settings"

  for (const [path, what, site] of [
    ['state/pauses.jsonl', "werk's own record", {isPaused: true}],
    ['.claude/settings.json', undefined, {isPaused: true}],
    [process.execPath, 'the guard itself'],
    ['.claude/settings.json', SETTINGS],
    ['dotfiles/claude.json', SETTINGS],
    ['.codex/config.toml', SETTINGS],
    ['.codex/hooks.json', SETTINGS],
    ['dotfiles/hooks.json', SETTINGS],
    ['.gemini/config.toml', undefined],
    ['.claude/takt.local.md', 'the declaration of the beats', {hasBeats: true}],
    ['.claude/takt.local.md', undefined],
    ['analysis/roadmap/tree.json', 'the roadmap', {hasRoadmap: true}],
    ['analysis/roadmap/tree.json', undefined],
    ['ledger/log.md', "andon's log", {ledger}],
    ['ledger/evidence/e.md', "andon's verdicts", {ledger}],
    ['out/contracts/a--b.yaml', "what andon's wires have to prove", {ledger}],
    ['ledger/gaps/g.md', undefined, {ledger}],
    [`${RUNS}/begun/workflow.json`, "a run's record", {hasRuns: true}],
    [`${RUNS}/begun/workflow.json`, undefined],
    [`${RUNS}/draft/workflow.json`, undefined, {hasRuns: true}],
    [`${RUNS}/draft/workflow.json`, "a run's record", {hasRuns: true, lock: 'open'}],
  ]) {
    const controls = controlsOf([{root, roots: [root], stateDir: join(root, 'state'), ...site}], {
      HOME: join(root, 'home'),
    })
    const write = {path: path.startsWith('/') ? path : join(root, path), aliases: [], effect: 'write'}
    expect(controlReached(write, controls)?.what, path).toBe(what)
  }
})
