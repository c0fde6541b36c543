import fc from 'fast-check'
import {expect, test} from 'vitest'
import {parseSettings} from '../../../src/engine/config/settings.ts'
import {WerkError} from '../../../src/engine/errors.ts'
import {withBlock, withoutBlock} from '../../../src/engine/gate/install/hook-script.ts'
import {askGitIn} from '../../../src/engine/gate/push/judge.ts'
import {pushFromCommandLine, updatesFromHook} from '../../../src/engine/gate/push/updates.ts'
import {reachOf} from '../../../src/engine/gate/scopes.ts'
import {verdictOf} from '../../../src/engine/gate/verdict.ts'
import {repoWithRemote} from '../../support/gates.ts'
import {holds} from '../../support/properties.ts'

test('a pass needs one stage that passed, and none that did worse than skip', () => {
  const status = fc.constantFrom('pass', 'fail', 'skip', 'unmeasured', 'not-run')
  holds(
    fc.property(fc.array(status, {maxLength: 5}), (all) => {
      const ran = all.filter((each) => each !== 'skip')
      expect(verdictOf(all.map((each) => ({status: each}))) === 'pass').toBe(
        ran.length > 0 && ran.every((each) => each === 'pass'),
      )
    }),
  )
})

test('a package reaches itself, and all that the packages it uses reach, even in a cycle', () => {
  const folder = fc.constantFrom('a', 'b', 'c', 'd')
  holds(
    fc.property(fc.dictionary(folder, fc.array(folder)), (graph) => {
      const reach = reachOf(Object.entries(graph).map(([name, needs]) => ({names: [name], folder: name, needs})))
      for (const [name, needs] of Object.entries(graph)) {
        const expected = [name, ...needs, ...needs.flatMap((need) => [...(reach.get(need) ?? [])])]
        expect(reach.get(name)).toEqual(new Set(expected))
      }
    }),
  )
})

test("the hook's block goes in once and comes out without a trace", () => {
  const script = fc.tuple(
    fc.constantFrom('', '#!/bin/sh\n', '#!/usr/bin/env bash -e\n'),
    fc.array(fc.stringMatching(/^[^#]*$/)),
  )
  holds(
    fc.property(script, ([shebang, lines]) => {
      const text = shebang + lines.join('\n')
      expect(withBlock(withBlock(text))).toBe(withBlock(text))
      expect(withoutBlock(withBlock(text))).toBe(text)
    }),
  )
})

test('any value under `gate` is read, or refused with its line', () => {
  const key = fc.constantFrom('unit', 'Lint', 'require', 'clean', 'exempt', 'a b', 'constructor')
  const value = fc.oneof(fc.jsonValue(), fc.dictionary(fc.constantFrom('run', 'timeout', 'inputs'), fc.jsonValue()))
  holds(
    fc.property(fc.dictionary(key, value), (gate) => {
      try {
        expect(parseSettings(JSON.stringify({gate})).gate.stages).toBeInstanceOf(Map)
      } catch (error) {
        expect(error).toBeInstanceOf(WerkError)
        expect(error.message).toMatch(/^werk\.yaml:1: /)
      }
    }),
  )
})

test('reads a push from its command line as git itself does', async () => {
  const repo = repoWithRemote()
  repo.sh('git push -qu origin main; git branch side; git tag v1; git commit -q --allow-empty -m more')
  repo.write({'.git/hooks/pre-push': '#!/bin/sh\ncat > ../refs\n'})
  const ask = askGitIn(repo)
  const resolved = (updates) => updates.map(({source, target}) => `${repo.git('rev-parse', source)} ${target}`).sort()
  const lines = [
    '',
    '-u origin side main',
    'origin +side:other',
    'origin HEAD~:refs/heads/x',
    '--all',
    '--tags',
    'origin tag v1',
    'origin v1',
    'origin :',
    'origin :main',
    'origin refs/heads/*:refs/heads/b/*',
  ]
  for (const args of lines.map((line) => line.split(' ').filter(Boolean))) {
    repo.git('push', '--dry-run', ...args)
    expect(resolved((await pushFromCommandLine(args, ask)).updates), args.join(' ')).toEqual(
      resolved(updatesFromHook(repo.read('../refs'))),
    )
  }
})

test('a werk.yaml that was pasted or saved oddly is read, or refused with the cause', () => {
  expect(parseSettings('gate:\r  unit: a\r')).toEqual(parseSettings('gate:\n  unit: a\n'))
  expect(() => parseSettings('```yaml\ngate:\n  unit: a\n```\n')).toThrow('werk.yaml:1: a Markdown fence')
})
