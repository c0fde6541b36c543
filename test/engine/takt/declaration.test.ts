import fc from 'fast-check'
import {describe, expect, test} from 'vitest'
import {jsonStartIn} from '../../../src/engine/takt/fence.ts'
import {readBeats} from '../../../src/engine/takt/read-beats.ts'
import {parseTypedJson} from '../../../src/engine/typed/json.ts'
import {agent, DECLARATION, fenced, guardedRepo, write} from '../../guards/support.ts'

const BEAT = {id: 'b', paths: ['src/ui/*'], require: '.takt/go', reason: 'Wait.'}
const JSON_TEXT = JSON.stringify({beats: [BEAT]}, null, 2)
const withBeat = (more) => fenced({beats: [{...BEAT, ...more}]})

describe('what the author plainly meant is enforced', () => {
  test.each([
    ['a byte order mark and CRLF', `\ufeff${withBeat().replaceAll('\n', '\r\n')}`],
    ['an upper-case fence', `\`\`\`JSON\n${JSON_TEXT}\n\`\`\``],
    ['an unclosed fence', `\`\`\`json\n${JSON_TEXT}\n`],
    ['a fence of tildes', `~~~ json\n${JSON_TEXT}\n~~~`],
    ['a fence without a language', `\`\`\`\n${JSON_TEXT}\n\`\`\``],
    ['no fence', JSON_TEXT],
    ['all on one line', `\`\`\`json ${JSON.stringify({beats: [BEAT]})} \`\`\` and prose`],
    ['prose about fences', `Beats go in a \`\`\`json block.\nLike so:\n${withBeat()}`],
    ['backticks in a reason', withBeat({reason: 'Run ```design``` first.'})],
    [
      'a trailing comma and a comment',
      `\`\`\`jsonc\n// it's "ours\n${JSON_TEXT.replace('"Wait."', '"Wait.",')}\n\`\`\``,
    ],
    ['a string for a list', withBeat({paths: 'src/ui/*', tools: 'Write'})],
    ['a matcher for a list', withBeat({tools: 'edit|write'})],
    ['a glob with ./', withBeat({paths: ['./src/ui/*']})],
    ['a glob with /', withBeat({paths: ['/src/ui/*']})],
    ['an absolute glob', withBeat({paths: ['ROOT/src/ui/*']})],
    ['a folder', withBeat({paths: ['src/ui']})],
    ['spaces around a glob', withBeat({paths: [' src/ui/ ']})],
    [
      'keys in another case or number',
      fenced({Beats: [{ID: 'b', path: 'src/ui/*', Requires: '.takt/go', require_kind: 'FILE'}]}),
    ],
    [
      'unknown keys and empty values',
      withBeat({note: 'x', tools: [], when: null, requireKind: '', paths: [3, 'src/ui/*']}),
    ],
  ])('%s', async (_, text) => {
    const repo = guardedRepo()
    repo.write({[DECLARATION]: text.replace('ROOT', repo.root)})
    expect((await repo.judge(write('src/ui/a.css'))).reason).toContain("runs ahead of beat 'b'")
    expect(await repo.verdict(write('README.md'))).toBe('pass')
  })

  test('skills without tools', async () => {
    const repo = guardedRepo([{id: 'b', skills: ['deploy*'], require: '.takt/go'}])
    expect(await repo.verdict(agent('deploy-prod'))).toBe('deny')
    expect(await repo.verdict({tool_name: 'Skill', tool_input: {skill: 'deploy'}})).toBe('deny')
    expect(await repo.verdict(agent('review'))).toBe('pass')
  })
})

test.each([
  ['', ':1: there is no ```json fence'],
  [withBeat().replace('"b",', '"b"'), ':8: the JSON is broken: comma expected at "paths": ['],
  [withBeat().replace('"b"', '\u201cb\u201d'), ':7: the JSON is broken: only " quotes a text, at \u201cb\u201d'],
  [`\`\`\`json\n\n${'['.repeat(100_000)}`, ':3: it nests more than 64 levels deep'],
  [fenced([BEAT]), ':4: the declaration must be {"beats": [...]}'],
  [fenced({beats: ['b']}), ':6: a beat must be an object'],
  [fenced({runId: '../x', beats: [BEAT]}), ':5: "runId" must be'],
  [withBeat({Paths: ['a']}), ':13: "paths" is given twice, once as "Paths"'],
  [withBeat({paths: '“a/*”'}), 'has quotes of its own'],
  [withBeat({commands: 'make {1..1001}'}), 'more than 1000 alternatives'],
  [withBeat({paths: []}), ":8: beat 'b' gates nothing"],
  [withBeat({tools: ['Skill']}), `:8: "paths" of beat 'b' gates nothing`],
  [withBeat({tools: ['Write', 'Edti']}), ':13: "Edti" is not a tool'],
  [withBeat({require: undefined}), `:6: beat 'b' has no "require"`],
  [withBeat({require: ['a', 'b']}), ':11: "require" must be one string'],
  [withBeat({require: '.'}), ':11: "require" is the project itself'],
  [withBeat({requireKind: 'link'}), ':13: "requireKind" must be'],
  [withBeat({paths: ['!src/gen/*']}), 'cannot be negated'],
  [withBeat({paths: ['src\\ui\\*']}), 'has a backslash'],
  [withBeat({paths: ['.*\\.tsx$']}), 'is a regular expression'],
  [withBeat({paths: '*.tsx, *.jsx'}), 'is several globs'],
  [withBeat({paths: '*.tsx,*.jsx'}), 'is several globs'],
  [withBeat({commands: ['npm test && git push']}), 'is not one command'],
  [withBeat({when: {path: 's.json', equals: {}}}), ':13: "when" must be'],
  [withBeat({when: {path: '../s.json', equals: {a: 1}}}), ':14: "path" of "when" must be relative'],
  [Buffer.from(`\ufeff${withBeat()}`, 'utf16le'), 'is not UTF-8'],
  [withBeat({reason: 'x'.repeat(2 ** 20)}), 'larger than 1 MB'],
])('anything else denies with the line and the cause: %#', async (text, cause) => {
  const repo = guardedRepo()
  repo.write({[DECLARATION]: text})
  expect(await repo.judge(write('README.md'))).toEqual({kind: 'deny', reason: expect.stringContaining(cause)})
})

describe('properties', () => {
  test('the block that is found is the JSON that was written', () => {
    const awkward = fc
      .array(fc.constantFrom('```', '~~~', '"', '\\', '{', '\n', '//', '```json\n{'))
      .map((all) => all.join(''))
    fc.assert(
      fc.property(awkward, (reason) => {
        const text = `${fenced({reason})}\n${fenced({later: true})}`
        expect(parseTypedJson({text}, {start: jsonStartIn(text)}).value).toEqual({reason})
      }),
      {seed: 3},
    )
  })

  test('a beat without an error has something to gate and a marker', () => {
    const values = fc.oneof(fc.constantFrom('a', ['a'], ['Write'], 'Skill', [], ' '), fc.jsonValue({maxDepth: 1}))
    const beats = fc.record(
      {tools: values, paths: values, skills: values, commands: values, require: values},
      {requiredKeys: []},
    )
    fc.assert(
      fc.property(beats, (typed) => {
        const {beats, findings} = readBeats({beats: [typed]}, [])
        fc.pre(findings.every(({severity}) => severity === 'warning'))
        const [{tools, paths, skills, commands, require}] = beats
        return require !== '' && (commands.length > 0 || (tools.length > 0 && paths.length + skills.length > 0))
      }),
      {seed: 3, numRuns: 300},
    )
  })
})
