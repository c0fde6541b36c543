import {execaSync} from 'execa'
import fc from 'fast-check'
import {minimatch} from 'minimatch'
import {describe, expect, test} from 'vitest'
import {fnmatch} from '../../src/engine/fnmatch.ts'
import {
  globMatcher,
  globProblem,
  mayMatch,
  mayOverlap,
  normalizeGlob,
  overlappingPairs,
  UNKNOWN,
} from '../../src/engine/globs.ts'
import {findProgram} from '../../src/engine/process/environment.ts'

const RUNS = {seed: 20_270_102, numRuns: 3000}
const joined = (pieces, maxLength) =>
  fc.array(fc.constantFrom(...pieces), {minLength: 1, maxLength}).map((all) => all.join(''))
const paths = fc.array(joined(['a', 'b', '.a', 'a.b'], 2), {minLength: 1, maxLength: 3}).map((names) => names.join('/'))
const globs = joined(
  ['a', 'b', '.a', '/', '*', '**', '**/', '?', '[ab]', '[!a]', '{a,b}', '{a/b,}', '@(a|b)', '\\a'],
  5,
).map(normalizeGlob)
const nameOf = (path) => path.split('/').at(-1)

test.each([
  ['src/ui/*', 'src/ui/a/B.tsx', true],
  ['src/ui/*', 'pkg/src/ui/a.ts', false],
  ['*.tsx', 'a/b/C.tsx', true],
  ['*.tsx', 'A.TSX', false],
  ['*', '.env', true],
  ['src/**/*.ts', 'src/a.ts', true],
  ['**/.env', '.env', true],
  ['a?b', 'a/b', true],
  ['[^a]', '^', true],
  ['[]]', ']', true],
  ['[z-a]', 'm', false],
  ['[!z-a]', 'm', true],
  ['*.{ts,js}', 'a.ts', true],
  ['*.{ts,js}', 'deep/down/a.ts', true],
  ['Makefile', 'a/b/Makefile', true],
  ['run', 'plugin:run', false],
  ['./src/*', 'src/a.ts', true],
  ['src/', 'src/a/b.ts', true],
  ['app/[id]/page.tsx', 'app/[id]/page.tsx', true],
  ['app/(shop)/*', 'app/(shop)/page.tsx', true],
  ['!src/gen/**', 'README.md', false],
  ['caf\u00e9/*', 'cafe\u0301/a', true],
])('%s on %s: %s', (glob, path, expected) => {
  expect(globMatcher([glob])(path)).toBe(expected)
})

test('case is folded only on request', () => {
  expect(globMatcher(['src/*.TSX'], {ignoreCase: true})('SRC/a.tsx')).toBe(true)
})

describe('properties', () => {
  test.runIf(findProgram('python3'))("fnmatch agrees with Python's", () => {
    const pairs = fc.sample(
      fc.tuple(joined([...'ab/-]!^\\\n😀'], 3), joined([...'ab/-[[]]!^**??\\😀', '[a-b]', '[!a]'], 5)),
      {...RUNS, numRuns: 20_000},
    )
    const script =
      'import fnmatch,json,sys; print(json.dumps([fnmatch.fnmatchcase(*p) for p in json.load(sys.stdin.buffer)]))'
    const expected = JSON.parse(execaSync('python3', ['-c', script], {input: JSON.stringify(pairs)}).stdout)
    expect(expected.filter(Boolean).length).toBeGreaterThan(200)
    expect(pairs.filter(([text, pattern], index) => fnmatch(text, pattern) !== expected[index])).toEqual([])
  })

  test('no shortcut loses a match of either reading', () => {
    fc.assert(
      fc.property(globs, paths, (glob, path) => {
        fc.pre(fnmatch(path, glob) || fnmatch(nameOf(path), glob) || minimatch(path, glob, {dot: true}))
        return globMatcher([glob])(path)
      }),
      RUNS,
    )
  })

  test('without braces, nothing else matches', () => {
    fc.assert(
      fc.property(globs, paths, (glob, path) => {
        fc.pre(!glob.includes('{') && globMatcher([glob])(path))
        return fnmatch(path, glob) || fnmatch(nameOf(path), glob) || minimatch(path, glob, {dot: true})
      }),
      RUNS,
    )
  })

  test('a path matches itself, whatever is in it', () => {
    const names = joined([...'a[]*?{},()!+@\\# '], 8)
    fc.assert(
      fc.property(names, names, (folder, name) => globMatcher([`${folder}/${name}`])(`${folder}/${name}`)),
      RUNS,
    )
  })

  test('hiding part of a path never rules out a glob that matches it', () => {
    fc.assert(
      fc.property(globs, paths, fc.nat(8), fc.nat(8), (glob, path, start, length) => {
        fc.pre(globMatcher([glob])(path))
        return mayMatch([glob], path.slice(0, start) + UNKNOWN + path.slice(start + length))
      }),
      RUNS,
    )
  })
})

test.each([
  ['src/ui/*', 'src/**', true],
  ['*.tsx', 'src/**', true],
  ['src/ui/*', 'src/api/**', false],
  ['*.tsx', 'src/**/*.{css,md}', false],
  ['src/ui/*', 'src/ui/a.ts', true],
  ['src/ui/*.ts', 'README.md', false],
  ['Cargo.toml', 'crates/a/**', true],
  ['./Cargo.toml', 'crates/a/Cargo.toml', true],
  ['Cargo.toml', 'crates/a/MyCargo.toml', false],
  ['src/a.ts', 'src/a.ts/*', false],
  ['src/*/a.ts', 'src/b.ts', false],
  ['a*', 'b*', true],
  ['app/[id]/page.tsx', 'app/[id]/layout.tsx', false],
])('%s and %s may overlap: %s', (glob, other, expected) => {
  expect([mayOverlap([glob], other), mayOverlap([other], glob)]).toEqual([expected, expected])
})

test('two globs that match the same path always may overlap, whether or not the file system folds case', () => {
  const cased = fc.tuple(globs, fc.boolean()).map(([glob, shout]) => (shout ? glob.toUpperCase() : glob))
  const pool = [...new Set(fc.sample(fc.oneof(cased, paths), {...RUNS, numRuns: 500})), 'a[/b]', 'b/A', 'b/[!a]']
  const files = [...fc.sample(paths, {...RUNS, numRuns: 120}), 'b/A', 'b/ab']
  for (const [folds, asked] of [
    [false, false],
    [false, true],
    [true, true],
  ]) {
    const pairs = overlappingPairs(
      pool.map((glob) => ({glob})),
      {ignoreCase: asked},
    )
    const found = new Set(pairs.map(([a, b]) => `${a.glob} ${b.glob}`))
    const overlap = (a, b) => a === b || found.has(`${a} ${b}`) || found.has(`${b} ${a}`)
    const matchers = pool.map((glob) => [glob, globMatcher([glob], {ignoreCase: folds})])
    const groups = files.map((file) => matchers.filter(([, matches]) => matches(file)).map(([glob]) => glob))
    const missed = groups.flatMap((group) =>
      group.flatMap((a) => group.filter((b) => !overlap(a, b)).map((b) => [a, b])),
    )
    expect(groups.filter((group) => group.length > 10).length).toBeGreaterThan(100)
    expect(missed.slice(0, 5)).toEqual([])
  }
})

describe('pathological globs', () => {
  const long = 'a'.repeat(3000)

  // A backtracking matcher would run into the test's time limit, or give up and say no.
  test.each([
    [`${'*a'.repeat(40)}*b*`, long, false],
    [`${'*a'.repeat(40)}*b*`, `${long}b`, true],
    [`${'**/a/'.repeat(20)}**/b/*`, `${'a/'.repeat(500)}c`, false],
    ['@(+(a|aa)b|a*c)', `${long}c`, true],
  ])('%s', (glob, path, expected) => {
    expect(globMatcher([glob])(path)).toBe(expected)
  })

  test.each([
    ['{a..z}{a..z}{a..z}{a..z}', 'more than 1000 alternatives'],
    ['a'.repeat(2000), 'longer than 1024'],
  ])('one past a limit is refused: %#', (glob, problem) => {
    expect(globProblem(glob)).toContain(problem)
    expect(() => globMatcher([glob])).toThrow(problem)
  })
})
