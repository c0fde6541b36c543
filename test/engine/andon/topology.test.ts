import fc from 'fast-check'
import {describe, expect, test} from 'vitest'
import {lostSignature, reachOfPaths} from '../../../src/engine/andon/propose/radius.ts'
import {parseBrief} from '../../../src/engine/andon/topology/brief.ts'
import {folderOrder} from '../../../src/engine/andon/topology/links.ts'
import {detectTopology, listedStages} from '../../../src/engine/andon/topology/topology.ts'
import {TreeFiles} from '../../../src/engine/andon/verify/tree-files.ts'
import {openStore} from '../../../src/engine/git/object-store.ts'
import {openRepo} from '../../../src/engine/git/repo.ts'
import {ledgerPlaceAt} from '../../../src/engine/ledger/place.ts'
import {holds} from '../../support/properties.ts'
import {createRepo} from '../../support/sandbox.ts'

const npm = (name, more = {}) => JSON.stringify({name, ...more}, null, 2)

describe('the stream', () => {
  test.each([
    [
      'a workspace, by manifests and imports',
      {
        'package.json': npm('root'),
        'packages/api/package.json': npm('@x/api', {dependencies: {core: '*'}}),
        'packages/api/a.js': "import '@x/store'",
        'packages/core/package.json': npm('core', {description: 'under @x/api', scripts: {a: '@x/store'}}),
        'packages/store/package.json': npm('@x/store', {dependencies: {core: '*'}}),
        'packages/store/index.js': '',
        'examples/demo/package.json': npm('demo'),
      },
      ['packages', 'core', 'store', 'api'],
    ],
    [
      'crates',
      {
        'cli/Cargo.toml': '[package]\nname = "cli"\n[dependencies]\ne = { path = "../engine" }',
        'engine/Cargo.toml': 'name = "eng"',
      },
      ['packages', 'engine', 'cli'],
    ],
    [
      'the folders of a Python package',
      {
        'pyproject.toml': '',
        'src/etl/__init__.py': '',
        'src/etl/read/__init__.py': '',
        'src/etl/clean/x.py': 'from etl.read import rows',
        'src/etl/apply/x.py': 'from ..clean.x import rows',
        'src/etl/unused/x.py': '',
        'tests/test_x.py': 'import etl.apply.x',
      },
      ['imports', 'read', 'clean', 'apply'],
    ],
    [
      'folders that only one file runs in turn',
      {'main.js': "import './z/a.js'\nimport './b/a.js'", 'z/a.js': '', 'b/a.js': ''},
      ['imports', 'z', 'b'],
    ],
    [
      'one package',
      {'package.json': npm('x'), 'src/a.js': '', 'src/b.js': "import './a.js'"},
      ['single-package', 'project'],
    ],
  ])('of %s', async (_, files, expected) => {
    const {root} = createRepo(files)
    const tree = await TreeFiles.of(openStore(openRepo(root), 'test'), 'HEAD')
    const {source, stages} = await detectTopology(ledgerPlaceAt(root), tree, [])
    expect([source, ...stages.map(({title}) => title)]).toEqual(expected)
  })

  test('says so when it leaves out most of the source', async () => {
    const modules = {'x/go.mod': 'module x', 'y/go.mod': 'module y', 'x/a.go': ''}
    const {root} = createRepo({...modules, 'go.mod': 'module top', 'a.go': '', 'b.go': ''})
    const tree = await TreeFiles.of(openStore(openRepo(root), 'test'), 'HEAD')
    const {notes} = await detectTopology(ledgerPlaceAt(root), tree, [])
    expect(notes[0]).toMatch(/^Most of the source is in no stage: a\.go.* b\.go/)
  })

  test('has each stage once, and after all that it needs unless that is reported as a cycle', () => {
    const name = fc.constantFrom(...'abcdef')
    holds(
      fc.property(fc.dictionary(name, fc.uniqueArray(name)), (needs) => {
        const links = new Map(
          Object.entries(needs).map(([from, all]) => [from, new Set(all.filter((to) => to !== from))]),
        )
        const {order, cycles} = folderOrder([...'abcdef'], links)
        expect(order.toSorted()).toEqual([...'abcdef'])
        for (const [from, all] of links)
          for (const to of all)
            expect(order.indexOf(to) > order.indexOf(from)).toBe(cycles.includes(`${from} needs ${to}`))
      }),
    )
  })

  test('is listed by names, paths or both', () => {
    const files = ['src/in/a.py', 'out.py', 'lib/x/a.py', 'models/a.{x']
    expect(listedStages(['in, out', 'lib/x/', 'My score=models,lib/*.{py,js}'], files)).toEqual([
      {title: 'in', paths: ['src/in']},
      {title: 'out', paths: ['out.py']},
      {title: 'x', paths: ['lib/x']},
      {title: 'My-score', paths: ['models', 'lib/*.{py,js}']},
    ])
    expect(() => listedStages(['in=src/in,typo'], files)).toThrow('No file belongs')
    expect(() => listedStages(['in', 'IN=lib'], files)).toThrow('Two stages')
  })
})

describe('a brief', () => {
  const summary = ({stages, gaps}) => [stages, gaps.map(({stage, kind, title}) => `${stage} ${kind}: ${title}`)]

  test('in Markdown', () => {
    const markdown = `| Stage | Decision |\n| \`api\` | Split |\n| core | Keep (1:1) |
### Phase 1 — core (leaf)
#### Work Items
1. High · lint-audit · lib/a.py:3 — bare except
#### Advisory notes
- Low · weak assertion
### Phase 2
- **Stages:** \`api\`, \`cli\`
- **Work Items**
  - Low · missing-behaviour · cli/x.py:1 — no --help
- **Behavior Contract**
  - totals are rounded
## Open Questions
- Split api how?`
    expect(
      summary(parseBrief(markdown.replaceAll('\n', '\r\n'), [], {'lib/a.py': 'core', 'lib/sub/b.py': 'core'})),
    ).toEqual([
      [
        {title: 'core', paths: ['lib/']},
        {title: 'api', paths: []},
        {title: 'cli', paths: []},
      ],
      [
        'core bug: High · lint-audit · lib/a.py:3 — bare except',
        'api wire: Split: api',
        'cli feature: Low · missing-behaviour · cli/x.py:1 — no --help',
      ],
    ])
  })

  test('whose summary lists the phases', () => {
    const work_items = [{title: 'unused import'}, {title: 'think it over', fixability: 'advisory'}]
    expect(summary(parseBrief('## Phase 1: core', [{phase_number: 1, decision: 'Merge', work_items}], {}))).toEqual([
      [{title: 'core', paths: []}],
      ['core wire: Merge: core', 'core bug: unused import'],
    ])
  })
})

describe('a blast radius', () => {
  test.each([
    ['local+reversible', ['a/x.js', 'test/b.test.js', 'b/README.md']],
    ['hard-to-reverse', ['a/x.js', 'b/y.js']],
    ['hard-to-reverse', ['shared/util.js']],
    ['shared-state-visible', ['a/migrations/0002.py']],
    ['shared-state-visible', ['a/events.proto']],
  ])('is %s for %j', (radius, paths) => {
    expect(
      reachOfPaths(
        paths,
        ['a', 'b'].map((title) => ({title, paths: []})),
      ).radius,
    ).toBe(radius)
  })

  test.each([
    [
      'export function f(a, b) { return 1 }',
      'export function f(\n  a,\n  b,\n) { return 2 }\nexport const g = 1',
      undefined,
    ],
    ['export const LIMIT = (1 + 2)', 'export const LIMIT = (3 + 4)', undefined],
    ['def _own(a):', 'def _own(a, b):', undefined],
    ['export const f = (a) => 1', 'export const f = (a, b) => 1', 'export const f = (a)'],
    ['def rows(path):', 'def rows(path, unit):', 'def rows(path)'],
    ['func (s *S) Run(a int) {', '', 'func (s *S) Run(a int)'],
  ])('sees what %j loses in %j', (before, after, lost) => expect(lostSignature(before, after)).toBe(lost))
})
