// Strategy e, on syntax trees and on the real scip-typescript.
import {utimesSync} from 'node:fs'
import {join} from 'node:path'
import {describe, expect, test} from 'vitest'
import {detailOf, pointsOf, verdictsOf, wiredRepo} from '../../support/wires.ts'

const TYPESCRIPT = {
  'package.json': '{"name": "pipeline", "version": "1.0.0"}',
  'tsconfig.json': '{"compilerOptions": {"module": "nodenext", "noLib": true, "types": []}, "include": ["src"]}',
  'src/score/intake.ts': `export function accept(row: number) { return row }
export const weigh = (row: number) => row
export function unused() {}
export function handedOn() {}
export function untyped() {}
export function namesake() {}
export interface Sink { put(row: number): void }
export class Store implements Sink { put(row: number) {} flush() {} }
export default function start() {}
`,
  'src/score/index.ts': "export {accept} from './intake.js'\n",
  'src/score/sinks.ts':
    "import type {Sink} from './intake.js'\nexport class Queue implements Sink { put(row: number) {} }\n",
  'src/enrich/join.ts': `import {accept as take} from '../score/index.js'
// unused() is only talked about, as is import '../publish/out.js'
export function join() { const größe = '名'; return take(1) }
export function other() { return 'unused()' }
`,
  'src/enrich/more.ts': `import * as intake from '../score/intake.js'
import begin, {handedOn, type Sink, Store} from '../score/intake.js'
export function more(sink: Sink, anything: any) {
  intake.weigh(1); begin(); sink.put(1); new Store().flush(); anything.untyped()
  const mine = {namesake: 0}; new Local().namesake()
  return [handedOn, mine]
}
class Local { namesake() {} }
`,
  'src/enrich/join.test.ts': "import {unused} from '../score/intake.js'\nunused()\n",
  'src/publish/out.ts':
    "import 'node:fs'\nexport const out = (weigh: () => void, row: any) => [weigh(), row.accept()]\n",
}

// The verdict on syntax trees, and then the verdict and the tier with an index.
const CLAIMS = {
  'enrich imports score': ['green', 'green', 1],
  'src/enrich/join.ts imports src/score/intake.ts': ['green', 'green', 1],
  'src/enrich/join.ts imports src/score/sinks.ts': ['red', 'red', 1],
  'enrich imports src/publish': ['red', 'red', 1],
  'score does not import enrich': ['green', 'green', 1],
  'enrich does not import score': ['red', 'red', 1],
  'src/publish does not call score': ['green', 'green', 1],
  'src/enrich/join.ts#join calls src/score/intake.ts#accept': ['green', 'green', 1],
  'src/enrich/join.ts#other calls score#accept': ['red', 'red', 1],
  'enrich calls score#weigh': ['green', 'green', 1],
  'enrich calls score#start': ['green', 'green', 1],
  'enrich calls score#Store': ['green', 'green', 1],
  'enrich calls score#flush': ['green', 'green', 1],
  'enrich calls score#unused': ['red', 'red', 1],
  'src/enrich/join.test.ts calls score#unused': ['green', 'green', 1],
  'enrich calls score#namesake': ['unknown', 'red', 1],
  'enrich calls score#handedOn': ['unknown', 'unknown'],
  'enrich uses score#handedOn': ['green', 'green', 1],
  'enrich calls src/score/sinks.ts#put': ['unknown', 'unknown'],
  'enrich does not call score#untyped': ['unknown', 'unknown'],
  'enrich does not call score#misspelt': ['unknown', 'unknown'],
  'src/nowhere does not import score': ['unknown', 'unknown'],
}
const column = (at) => Object.fromEntries(Object.entries(CLAIMS).map(([claim, row]) => [claim, row[at]]))

describe('with scip-typescript', () => {
  test('each claim is answered at Tier 1, unless the index cannot tell', async () => {
    const repo = wiredRepo(TYPESCRIPT)
    const proof = await repo.verify({edges: Object.keys(CLAIMS)}, [], repo.withIndexer())
    expect(verdictsOf(proof)).toEqual(column(1))
    const tiers = pointsOf(proof).map(({claim, detail}) => [claim, Number(/Tier (\d)/.exec(detail)?.[1]) || undefined])
    expect(Object.fromEntries(tiers)).toEqual(column(2))
    expect(proof).toMatchObject({exit: 1, strategy: 'e', tier: 1, tierCeiling: 1, nonOverridable: true})
    expect(proof.steps[0].runs).toMatchObject([{command: expect.stringContaining('scip-typescript'), tree: proof.tree}])
    expect(repo.git('status', '--porcelain', '--ignored')).toBe('?? analysis/')
  })

  test('a contradiction is a hold behind a red type check too, and only Tier 1 on changed code lifts it', async () => {
    const repo = wiredRepo(TYPESCRIPT)
    repo.withLedger()
    const options = repo.withIndexer()
    const edges = ['enrich calls score#unused']
    const red = await repo.verify({edges, checks: [{run: 'false', rung: 'type-system'}]}, ['--record'], options)
    expect(red).toMatchObject({strategy: 'e', tier: 1, hold: 'enrich-score-e1'})
    expect(repo.read(red.recorded)).toMatch(/^non_overridable: true$/m)

    repo.write({'src/enrich/fix.ts': "import {unused} from '../score/intake.js'\nunused()\n"})
    expect(await repo.verify({edges}, ['--record'])).toMatchObject({verdict: 'green', tier: 2, hold: 'enrich-score-e1'})
    expect(await repo.verify({edges}, ['--record'], options)).toMatchObject({exit: 0, tier: 1, hold: null})
    expect((await repo.json(['andon', 'status'])).wires).toMatchObject([{status: 'green'}])
  })

  test('an index that is older than the code is not Tier 1, whether it is committed or not', async () => {
    const repo = wiredRepo(TYPESCRIPT)
    const contract = {edges: ['enrich does not call score#unused']}
    const tierOf = async () => {
      const {verdict, tier, tierCeiling} = await repo.verify(contract)
      return [verdict, tier, tierCeiling]
    }
    repo.sh(`PATH=${repo.withIndexer().env.PATH} scip-typescript index --no-progress-bar`)
    expect(await tierOf()).toEqual(['green', 1, 1])

    const {'src/enrich/more.ts': more} = TYPESCRIPT
    repo.write({'src/enrich/more.ts': `${more}intake.unused()\n`})
    utimesSync(join(repo.root, 'src/enrich/more.ts'), 1, 1)
    expect(await tierOf()).toEqual(['red', 2, 2])

    repo.write({'src/enrich/more.ts': more})
    repo.sh('git add -f index.scip && git commit -qm index')
    expect(await tierOf()).toEqual(['green', 1, 1])
    repo.write({'src/enrich/more.ts': `${more}intake.unused()\n`})
    repo.sh('git commit -qam later && touch index.scip')
    expect(await tierOf()).toEqual(['red', 2, 2])
    // Nor does an indexer that writes nothing make the committed one fresh.
    expect(await repo.verify({...contract, index: 'echo done'})).toMatchObject({verdict: 'red', tierCeiling: 2})
  })
})

describe('on syntax trees', () => {
  test('TypeScript', async () => {
    const proof = await wiredRepo(TYPESCRIPT).verify({edges: Object.keys(CLAIMS)})
    expect(verdictsOf(proof)).toEqual(column(0))
    expect(proof).toMatchObject({tier: 2, tierCeiling: 2, nonOverridable: false})
  })

  const LANGUAGES = {
    'CommonJS in a workspace': {
      'packages/score/package.json': '{"name": "@acme/scoring"}',
      'packages/score/index.js': 'exports.accept = () => 1\nexports.unused = () => 2\n',
      'packages/enrich/join.js': "const {accept: take} = require('@acme/scoring')\ntake()\n",
    },
    Python: {
      'src/app/__init__.py': '',
      'src/app/score/__init__.py': 'from .intake import accept\n',
      'src/app/score/intake.py': 'import json\ndef accept(): pass\ndef unused(): pass\n',
      'src/app/enrich/json.py': '',
      'src/app/enrich/__init__.py': '',
      'src/app/enrich/join.py': 'from app.score import intake as i\ndef unused(): pass\ni.accept()\nunused()\n',
    },
    Go: {
      'go.mod': 'module example.com/app\n',
      'score/intake.go': 'package score\nfunc accept() {}\nfunc unused() {}\n',
      'enrich/join.go': 'package enrich\nimport s "example.com/app/score"\nfunc Join() { s.accept() }\n',
    },
    Rust: {
      'Cargo.toml': '[package]\nname = "app"\n',
      'src/lib.rs': 'mod enrich;\nmod score;\n',
      'src/score/mod.rs': 'pub fn accept() {}\npub fn unused() {}\n',
      'src/enrich.rs': 'use crate::{score::{self, accept as take}};\nfn join() { take() }\n',
    },
    Java: {
      'src/app/score/Intake.java': 'package app.score;\nclass Intake { static void accept() {} void unused() {} }\n',
      'src/app/enrich/Join.java':
        'package app.enrich;\nimport app.score.Intake;\nclass Join { void go() { Intake.accept(); } }\n',
    },
    shell: {
      'score.sh': 'accept() { :; }\nunused() { :; }\n',
      'enrich.sh': '. "$(dirname "$0")/score.sh"\naccept unused\n',
    },
  }
  test.each(Object.entries(LANGUAGES))('%s', async (_, files) => {
    const expected = {
      'enrich imports score': 'green',
      'score does not import enrich': 'green',
      'enrich calls score#accept': 'green',
      'enrich calls score#unused': 'red',
    }
    expect(verdictsOf(await wiredRepo(files).verify({edges: Object.keys(expected)}))).toEqual(expected)
  })

  test.each([
    ['a language without a grammar', {'enrich/join.rb': 'require "x"\n'}, 'cannot be parsed'],
    ['a syntax error', {'enrich/join.js': 'import {{{\n'}, 'cannot be parsed'],
    ['a computed import', {'enrich/join.js': 'await import(process.argv[2])\n'}, 'computed'],
    ['an alias that only a bundler knows', {'enrich/join.js': "import '@app/score/intake'\n"}, 'cannot trace'],
  ])('an absence is unknown with %s', async (_, files, why) => {
    const proof = await wiredRepo({'score/intake.js': '', ...files}).verify({edges: 'enrich does not import score'})
    expect(proof).toMatchObject({exit: 3, verdict: 'unknown'})
    expect(detailOf(proof)).toContain(why)
  })
})
