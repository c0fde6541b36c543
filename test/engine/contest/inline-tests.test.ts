import {expect, test} from 'vitest'
import {withInlineTestsOf} from '../../../src/engine/contest/inline-tests.ts'

const TESTS = '#[cfg(test)]\nmod tests {\n    #[test]\n    fn é() { assert_eq!(f(), "}"); }\n}\n'
const rust = (body, tests = TESTS) => `// ü\nfn f() { ${body} }\n${tests}`
const rustDoc = (prose, example, body) =>
  `/// ${prose}\n/// \`\`\`\n/// ${example}\n/// \`\`\`\npub fn f() { ${body} }\n`
const python = (prose, result, body) =>
  `class A:\n    def f():\n        """${prose}\n\n        >>> f()\n        ${result}\n        """\n        ${body}\n`
const vitest = (body, check) => `export const f = ${body}\nif (import.meta.vitest) {\n  ${check}\n}\n`

test.each([
  ['weakened', 'a.rs', rust(1), rust(2, TESTS.replace('assert_eq!', 'drop')), rust(2)],
  ['ignored', 'a.rs', rust(1), rust(2, TESTS.replace('#[test]', '#[test] #[ignore]')), rust(2)],
  ['deleted', 'a.rs', rust(1), rust(2, ''), rust(2)],
  [
    'deleted from a module',
    'a.rs',
    'mod m {\n#[tokio::test]\nasync fn t() {}\n}\n',
    'mod m {\n}\n',
    'mod m {\n#[tokio::test]\nasync fn t() {}\n}\n',
  ],
  ['left alone', 'a.rs', rust(1), rust(2), undefined],
  ['all new', 'a.rs', rust(1, ''), rust(2), undefined],
  ['given a stand-in', 'a.rs', rust(1), `#[cfg(test)]\nfn g() {}${rust(2)}`, rust(2)],
  ['weakened', 'doc.rs', rustDoc('a', 'x', 1), rustDoc('a', 'y', 2), rustDoc('a', 'x', 2)],
  ['deleted', 'doc.rs', rustDoc('a', 'x', 1), 'pub fn f() { 2 }\n', rustDoc('a', 'x', 2)],
  ['reworded', 'doc.rs', rustDoc('a', 'x', 1), rustDoc('b', 'x', 2), undefined],
  ['weakened', 'a.py', python('a', 1, 'x'), python('a', 2, 'y'), python('a', 1, 'y')],
  ['deleted', 'a.py', python('a', 1, 'x'), 'class A:\n    def f():\n        y\n', python('a', 1, 'y')],
  ['reworded', 'a.py', python('a', 1, 'x'), python('b', 1, 'y'), undefined],
  ['weakened', 'a.ts', vitest(1, 'it()'), vitest(2, ''), vitest(2, 'it()')],
])('tests that are %s in %s', async (_, path, before, after, restored) => {
  expect(await withInlineTestsOf(path, before, after)).toBe(restored)
})
