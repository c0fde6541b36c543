// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these strings are source code
import fc from 'fast-check'
import {describe, expect, test} from 'vitest'
import {findEdits} from '../../../src/engine/mutation/find-edits.ts'
import {languageOfFile} from '../../../src/engine/mutation/languages.ts'
import {applyEdit, mutantOf} from '../../../src/engine/mutation/mutant.ts'
import {readSyntax} from '../../../src/engine/mutation/parser.ts'
import {holds} from '../../support/properties.ts'

const ALL = [[1, Number.POSITIVE_INFINITY]]

const WRAPPERS = {
  ts: (code) => `function f(): number {\n${code}\n}\n`,
  tsx: (code) => `function F() {\n${code}\n}\n`,
  js: (code) => `function f() {\n${code}\n}\n`,
  py: (code) => `def f() -> int:\n${code.replace(/^/gm, '    ')}\n`,
  go: (code) => `package p\nfunc f() (int, error) {\n${code}\n}\n`,
  rs: (code) => `fn f() {\n${code}\n}\n`,
  java: (code) => `class A { int f() {\n${code}\n} }\n`,
  sh: (code) => `f() {\n${code}\n}\n`,
}

async function mutantsOf(extension, source, ranges = ALL) {
  const {edits} = await findEdits(languageOfFile(`a.${extension}`), source, ranges)
  return edits.map((edit) => mutantOf('a', source, edit))
}

const short = ({kind, after}) => `${kind}: ${after.trim().replace(/\n\s*/g, ' / ')}`

const CATALOGUE = [
  ['js', 'if (a) b = c', ['condition: if (true) b = c', 'condition: if (false) b = c']],
  ['js', 'if (a < b) c = d', ['condition: if (false) c = d', 'boundary: if (a <= b) c = d']],
  [
    'js',
    'if (a && b) c = d',
    ['condition: if (false) c = d', 'condition: if (true && b) c = d', 'condition: if (a && true) c = d'],
  ],
  ['js', 'x = a === b', ['operator: x = a !== b']],
  ['js', 'throw new Error(`no ${a + 1}`)', ['error: return;']],
  ['js', 'x = `Dear ${name}`', ['template: x = `Dear `']],
  ['js', "x = 'Dear ' + name", [`template: x = 'Dear ' + ""`]],
  ['js', 'x = rows.filter(isOpen)', ['filter: x = rows']],
  ['js', 'x = rows.sort((a, b) => rank(a, b) || age(a, b))', ['tie-break: x = rows.sort((a, b) => rank(a, b))']],
  ['js', 'db.lock1()\ndb.write()', ['step: ;', 'order: db.write() / db.lock1()', 'step: ;']],
  ['js', 'x = {total: sum(a)}', ['value: x = {total: undefined}']],
  ['js', 'x = Math.max(a, Math.log(b))', ['operator: x = Math.min(a, Math.log(b))']],
  ['js', 'for (;; i++) count++', ['step: for (;; i++) ;']],
  ['ts', 'return size(a)', ['value: return 0']],
  ['ts', 'const limit: Array<number> = 10', ['value: const limit: Array<number> = 11']],
  ['tsx', "x = <p style={{gap: '4px'}} />", ["style: x = <p style={{gap: '137px'}} />"]],
  ['py', 'x = [a for a in b if a]', ['filter: x = [a for a in b if True]', 'filter: x = [a for a in b if False]']],
  ['py', 'x = 0 <= a < b', ['boundary: x = 0 < a < b', 'boundary: x = 0 <= a <= b']],
  ['py', 'x = a not in b', ['operator: x = a in b']],
  ['py', 'raise ValueError(f"{a}")', ['error: return']],
  ['py', 'x = sorted(a, key=lambda r: (r.a, r.b))', ['tie-break: x = sorted(a, key=lambda r: (r.a))']],
  ['py', 'TYPE_CHECKING = False\nSTRICT = False', ['value: STRICT = True']],
  ['py', 'return len(a)', ['value: return 0']],
  ['go', 'return 0, err', ['error: _ = err; return 0, nil']],
  ['go', 'return total, nil', ['value: _ = total; return 0, nil']],
  ['go', 'if ok { x = y }', ['condition: if (true || ok) { x = y }', 'condition: if (false && ok) { x = y }']],
  ['go', 'x = fmt.Sprintf("%d%%", n)', ['template: x = fmt.Sprintf("%T%%", n)']],
  ['go', 'for ; ok; i++ { n++ }', ['step: for ; ok; i++ { if false { n++ } }']],
  ['go', 'save(x)', ['step: if false { save(x) }']],
  ['rs', 'x = parse(a)?;', ['error: x = parse(a).unwrap_or_default();']],
  ['rs', 'x = a.cmp(b).then(c);', ['tie-break: x = a.cmp(b);']],
  ['rs', 'x = format!("{} {}", a.b(), c);', ['template: x = format!("{} {}", "", c);']],
  ['java', 'throw new Stop("no " + a);', ['error: return 0;']],
  ['java', 'x = by(a).thenComparing(b);', ['tie-break: x = by(a);']],
  ['java', 'x = a % b;', ['operator: x = a * b;']],
  ['sh', 'exit 2', ['status: exit 0']],
  ['sh', '[ "$a" -lt 3 ] || return', ['condition: true || return', 'boundary: [ "$a" -le 3 ] || return']],
  [
    'sh',
    'cat a | grep b | sort -k1 -k2',
    ['filter: cat a | cat | sort -k1 -k2', 'tie-break: cat a | grep b | sort -k1'],
  ],
  ['sh', 'echo a >> f\necho b >> f', ['step: :', 'order: echo b >> f / echo a >> f', 'step: :']],
]

describe('the catalogue', () => {
  test.each(CATALOGUE)('%s: %s', async (extension, code, expected) => {
    const source = WRAPPERS[extension](code)
    expect((await mutantsOf(extension, source)).map(short)).toEqual(expected)

    const language = languageOfFile(`a.${extension}`)
    for (const edit of (await findEdits(language, source, ALL)).edits)
      expect(await readSyntax(language.grammar, applyEdit(source, edit), (root) => root.hasError)).toBe(false)
  })

  test.each([
    ['js', '// if (a < b) return 1\n/* a + b */'],
    ['js', "x = 'if (a < b) return 1'"],
    ['js', 'if (verbose) { console.log(`${a + 1}`); this.logger.warn(a < b) }'],
    ['ts', 'type A = B extends C ? 1 : 2'],
    ['py', 'logging.getLogger(__name__).info(f"{a + 1}")\nprint(a < b)\nassert a < b'],
    ['go', 'log.Printf("%d", a+1)\nfmt.Fprintln(os.Stderr, a < b)'],
    ['rs', 'eprintln!("{a}");\nlog::info!("{a}");\n#[cfg(test)]\nmod tests { fn t() -> bool { a < b } }'],
    ['java', 'LOGGER.info("a" + b);\nSystem.err.println(a < b);'],
    ['sh', '# exit 1\necho "no $a" >&2\nlog_info "$a"'],
  ])('leaves comments, logging and tests alone in %s: %s', async (extension, code) => {
    expect(await mutantsOf(extension, WRAPPERS[extension](code))).toEqual([])
  })
})

test.each([
  ['js', 'if (a) {\nb()\nreturn\n}\nc()', ['step: ;']],
  ['js', 'for (;;) { if (a) {\nb()\nbreak\n} }', ['step: ;']],
  ['py', 'for a in b:\n  if a:\n    b()\n    continue\n  c()', ['step: pass']],
  ['go', 'if a {\nb()\nreturn\n}\nc()', ['step: ;']],
  ['rs', 'if a {\nb();\nreturn;\n}\nc();', ['step: ;']],
  ['java', 'if (a) {\nb();\nreturn;\n}\nc();', ['step: ;']],
  ['js', 'if (a) {\nb()\nreturn\n}', []],
  ['js', 'if (a) {\n\nreturn\n}\nc()', []],
])('a jump is left out where that makes a difference of its own, in %s: %j', async (extension, code, expected) => {
  const source = WRAPPERS[extension](code)
  const line = source.split('\n').findIndex((each) => /return|break|continue/.test(each)) + 1
  expect((await mutantsOf(extension, source, [[line, line]])).map(short)).toEqual(expected)
})

describe('a mark', () => {
  const found = (source) => findEdits(languageOfFile('a.js'), source, ALL)

  test('holds for its own line, or for the next if it stands alone', async () => {
    const {edits, equivalent} = await found(
      'x = a < b // werk-equivalent: never equal\n/* werk-equivalent: same */\nx = a + b\nx = a * b\n',
    )
    expect(edits.map(({line}) => line)).toEqual([4])
    expect(equivalent.map(({edit, reason}) => [edit.line, reason])).toEqual([
      [1, 'never equal'],
      [3, 'same'],
    ])
  })

  test('can name the kinds that it is about, and is no mark in a string', async () => {
    const {edits} = await found("x = a + 1 < b // werk-equivalent(boundary): why\nx = ['werk-equivalent', a < b]\n")
    expect(edits.map(({line, kind}) => [line, kind])).toEqual([
      [1, 'operator'],
      [2, 'boundary'],
    ])
  })
})

test('a line that does not parse is reported', async () => {
  expect(await findEdits(languageOfFile('a.js'), 'x = a < b\n) ) @ (\n', ALL)).toMatchObject({unreadLine: 2})
})

test('a construct that the grammar lacks costs the mutants of its own statement, and no others', async () => {
  const source = `const fee = (sum) => sum + 1
export function f(using) {
  const all = [
    ...using.filter((path) => a(path) || b.includes(path)),
    ...files.filter((path) => named.some((name) => \`/\${path}\`.endsWith(\`/\${name}\`))),
  ]
  return [...new Set(all)].filter((path) => !c(path))
}
`
  const {edits, unreadLine} = await findEdits(languageOfFile('a.ts'), source, ALL)
  expect([edits[0]?.line, unreadLine]).toEqual([1, 2])
})

test('a colour that is the replacement already has no mutant', async () => {
  expect((await findEdits(languageOfFile('a.ts'), "const red = '#137137'", ALL)).edits).toEqual([])
})

describe('any program made of these statements', () => {
  const programs = fc.constantFrom(...Object.keys(WRAPPERS)).chain((extension) => {
    const statements = CATALOGUE.filter(([each]) => each === extension).map(([, code]) => code)
    const lines = fc.array(fc.constantFrom(...statements), {minLength: 1, maxLength: 6})
    return lines.map((some) => ({extension, source: WRAPPERS[extension](some.join('\n'))}))
  })

  test('gives, for some of its lines, exactly the mutants that the whole has there', () =>
    holds(
      fc.asyncProperty(programs, fc.integer({min: 1, max: 8}), async ({extension, source}, line) => {
        const whole = await mutantsOf(extension, source)
        expect(await mutantsOf(extension, source, [[line, line]])).toEqual(whole.filter((each) => each.line === line))
      }),
      100,
    ))

  test('gives the same mutants with a byte order mark, CRLF and non-ASCII text', () =>
    holds(
      fc.asyncProperty(programs, async ({extension, source}) => {
        const comment = /py|sh/.test(extension) ? '#' : '//'
        const messy = `\uFEFF${comment} größer 🎉\n${source}`.replaceAll('\n', '\r\n')
        expect(await mutantsOf(extension, messy)).toEqual(await mutantsOf(extension, `${comment} plain\n${source}`))
      }),
      100,
    ))
})
