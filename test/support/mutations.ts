// Arbitraries that damage a valid file.
import fc from 'fast-check'

const SYNTAX = [
  ...'{}[]"\':,#-*&!|>?%@`\\/ \t\r\n\0\u00a0\u2028\ufeff“”',
  ...['---\n', '...\n', '```', '```json\n', '~~~', '/*', '//', '<<: ', '&a ', '*a', '!!binary ', '!!set ', '? ', '- '],
  ...['\n<<<<<<< HEAD\n', '__proto__', 'constructor', '\\u0000', '\\ud800', '{a,b}', '**/', '+(', '..', '1e999'],
]
const NAMES = ['__proto__', 'constructor', 'toString', 'valueOf', 'length', '', 'id', 'ID', 'env']
const ODD = [
  ...[null, true, false, 0, -1, 1.5, 1e21, [], {}, [[]], [null], [{}], {toString: 1}, {length: 1e9}],
  ...[
    ...NAMES,
    ' ',
    '.',
    '..',
    '../x',
    '/',
    '*',
    '[',
    '(',
    '\\',
    '\0',
    '\ud800',
    'a\nb',
    '{1..9999}',
    '@('.repeat(300),
  ],
  ...['x'.repeat(5000), {$ref: '#'}, {type: 'string', pattern: '('}],
]

const spliced = (bytes, at, cut, added) =>
  Buffer.concat([bytes.subarray(0, at), Buffer.from(added), bytes.subarray(at + cut)])

/** The text with up to three stretches of bytes cut out, replaced or copied. */
export function damagedBytes(text) {
  const bytes = Buffer.from(text)
  const place = fc.noBias(fc.nat(bytes.length))
  const copy = fc.tuple(place, fc.nat(80)).map(([from, length]) => bytes.subarray(from, from + length))
  const added = fc.oneof(fc.constantFrom('', ...SYNTAX), fc.uint8Array({maxLength: 2}), copy)
  const edit = fc.tuple(place, fc.constantFrom(0, 0, 1, 1, 4, 40), added)
  return fc
    .array(edit, {minLength: 1, maxLength: 3})
    .map((edits) => edits.reduce((each, edit) => spliced(each, ...edit), bytes))
}

/** The value with up to three members replaced, renamed, repeated or removed. */
export function damagedValue(value) {
  const paths = pathsIn(value)
  const known = fc.constantFrom(...paths.map((path) => path.reduce((each, key) => each[key], value)))
  const edit = fc.tuple(
    fc.noBias(fc.constantFrom(...paths)),
    fc.constantFrom('replace', 'replace', 'rename', 'repeat', 'remove'),
    fc.oneof({arbitrary: fc.noBias(fc.constantFrom(...ODD)), weight: 4}, known),
    fc.constantFrom(...NAMES),
  )
  return fc
    .array(edit, {minLength: 1, maxLength: 3})
    .map((edits) => edits.reduce((each, edit) => edited(each, ...edit), value))
}

function pathsIn(value) {
  if (typeof value !== 'object' || value === null) return []
  return Object.entries(value).flatMap(([key, member]) => [[key], ...pathsIn(member).map((path) => [key, ...path])])
}

function edited(value, [first, ...rest], kind, other, name) {
  if (typeof value !== 'object' || value === null) return value
  const entries = Object.entries(value).flatMap(([key, member]) => {
    if (key !== first) return [[key, member]]
    if (rest.length > 0) return [[key, edited(member, rest, kind, other, name)]]
    const [kept, renamed] = [key, name].map((each) => [each, member])
    return {replace: [[key, other]], rename: [renamed], repeat: [kept, renamed], remove: []}[kind]
  })
  return Array.isArray(value) ? entries.map(([, member]) => member) : Object.fromEntries(entries)
}

/** The value once for each of its members, with `other` in that one's place. */
export function withEachReplaced(value, other) {
  return pathsIn(value).map((path) => edited(value, path, 'replace', other))
}
