import {execFileSync} from 'node:child_process'
import {mkdirSync, rmSync, symlinkSync} from 'node:fs'
import {join} from 'node:path'
import {describe, expect, test} from 'vitest'
import {parseSettings} from '../../../src/engine/config/settings.ts'
import {validateWorkflow} from '../../../src/engine/plan/rules/validate.ts'
import {includedFiles} from '../../../src/engine/slots/included-files.ts'
import {validateDesign} from '../../../src/engine/waves/rules/validate.ts'
import {guardedRepo, write} from '../../guards/support.ts'
import {designOf, row} from '../../support/designs.ts'
import {gap, LEDGER, opened} from '../../support/ledgers.ts'
import {createRepo} from '../../support/sandbox.ts'
import {readerOf, sampleOf, TYPED_FILES} from '../../support/typed-files.ts'
import {build, workflow} from '../../support/workflows.ts'

const FRONT_MATTER = /^(?:andonSettings|gap|evidence|stage)$/
const YAML = /^(?:settings|contract|proposal)$/
const JSON_FILE = /^(?:jsonProposal|tree|workflow|design|matrix|pluginBeats|beats)$/
const KEYED = /^(?!log|planDocument)/
const IN_LEDGER = /^(?:gap|evidence|stage|log)$/
const ANY = /./
const FIRST_FIELD = /^ *(?:"\w+": [^\n]*[^[{\n],|\w+: .*)\n/m

const utf16 = (text) => Buffer.from(text, 'utf16le')
const noBreak = (spaces) => spaces.replaceAll(' ', '\u00a0')

const SAME = [
  ['a byte order mark', ANY, (text) => `\ufeff${text}`],
  ['CRLF', ANY, (text) => text.replaceAll('\n', '\r\n')],
  ['CR', ANY, (text) => text.replaceAll('\n', '\r')],
  ['blank lines above', ANY, (text) => `\n\n${text}`],
  ['no-break spaces', KEYED, (text) => text.replace(/^ +|(?<=^[ -]*"?\w+"?:) /gm, noBreak)],
  [
    'capitals',
    /^(?!tree|log|planDocument)/,
    (text) => text.replace(/(?<=^ {0,2}"?)(?!quick)[a-z](?=\w+"?:)/gm, (c) => c.toUpperCase()),
  ],
  ['tabs and trailing commas', JSON_FILE, (text) => text.replace(/^ +/gm, '\t').replace(/"\n/g, '",\n')],
  [
    'comments',
    /^(?:jsonProposal|workflow|design|matrix|beats)$/,
    (text) => text.replace('{', '{ // "a": [\n/* "b": */'),
  ],
  ['curly quotes', /^(?:settings|andonSettings|gap|evidence)$/, (text) => text.replace(/(?<=\w: )[a-z].*/g, '“$&”')],
  ['text above', FRONT_MATTER, (text) => `# Title\n## More\n<!-- a remark -->\nSome words.\n\n${text}`],
  ['UTF-16', IN_LEDGER, (text) => utf16(`\ufeff${text}`)],
  ['no opening line', FRONT_MATTER, (text) => text.slice(4)],
]

const REFUSED = [
  ['UTF-16', /^(?!(?:gap|evidence|stage|log)$)/, (text) => utf16(`\ufeff${text}`), 'is not UTF-8 text'],
  ['UTF-16 without its mark', /^(?!planDocument)/, utf16, ':1: a NUL character'],
  ['a conflict', KEYED, (text) => text.replace(FIRST_FIELD, '<<<<<<< a\n$&=======\n>>>>>>> b\n'), 'conflict marker'],
  [
    'a key twice',
    KEYED,
    (text) => text.replace(FIRST_FIELD, (line) => line + line.replace(/: [^,\n]*/, ': "b"')),
    'given twice',
  ],
  ['a key __proto__', JSON_FILE, (text) => text.replace('{', '{"__proto__": {},'), '"__proto__" cannot be a key'],
  ['an empty block above', FRONT_MATTER, (text) => `---\n${text}`, ':3: this stands below the frontmatter'],
  ['a fence', /^(?:settings|design)$/, (text) => `\`\`\`\n${text}\`\`\`\n`, 'a Markdown fence'],
  ['a key __proto__', YAML, (text) => `${text}__proto__: {}\n`, '"__proto__" cannot be a key'],
  ['curly quotes', JSON_FILE, (text) => text.replace(/"(\w+)"/, '“$1”'), 'only " quotes a text'],
]

describe.each(Object.entries(TYPED_FILES))('%s', (name, kind) => {
  const text = sampleOf(kind)

  test('reads the same however it was saved', async () => {
    const {read} = readerOf(kind)
    const clean = await read(text)
    for (const [how, , save] of SAME.filter(([, names]) => names.test(name))) {
      expect(save(text), how).not.toBe(text)
      expect(await read(save(text)).catch(String), how).toEqual(clean)
    }
  })

  test('is refused with the cause where it is ambiguous', async () => {
    const {read} = readerOf(kind)
    for (const [how, , save, cause] of REFUSED.filter(([, names]) => names.test(name)))
      await expect(read(save(text)), how).rejects.toThrow(cause)
  })
})

test.each(['settings', 'tree', 'beats', 'andonSettings', 'gap', 'log'])('nothing else passes for %s', async (name) => {
  const {read, path} = readerOf(TYPED_FILES[name])
  await read(sampleOf(TYPED_FILES[name]))
  for (const [make, cause] of [
    [() => symlinkSync('nowhere', path), 'is a link that leads nowhere'],
    [() => mkdirSync(path), 'is a folder'],
    [() => execFileSync('mkfifo', [path]), 'is not a file'],
  ]) {
    rmSync(path, {recursive: true})
    make()
    await expect(read()).rejects.toThrow(`${path} ${cause}`)
  }
})

test('a broken link for the beats or for the andon settings denies', async () => {
  for (const name of ['takt.local.md', 'andon.local.md']) {
    const repo = guardedRepo(undefined, {'.claude/notes.md': ''})
    symlinkSync('nowhere', join(repo.root, '.claude', name))
    expect(await repo.judge(write('a.ts'))).toEqual({kind: 'deny', reason: expect.stringContaining('leads nowhere')})
  }
})

test('a ledger that cannot be read stops the line, and a person may allow its repair', async () => {
  const doc = `${LEDGER}/gaps/g.md`
  const repo = guardedRepo(undefined, {[doc]: gap().replace('status', 'status: closed\nstatus')})
  expect((await repo.judge(write('a.ts'))).reason).toContain('g.md:7: "status" is given twice')
  expect(await repo.verdict(write(doc))).toBe('ask')
})

test('a doc in a Windows code page is read', async () => {
  const doc = Buffer.from(`${gap({status: 'closed'})}caf\xe9\n`, 'latin1')
  expect(await guardedRepo(undefined, {[`${LEDGER}/gaps/g.md`]: doc}).judge(write('a.ts'))).toBeUndefined()
})

test('a line in a block of text is no field, and a body may hold anything', () => {
  const text = gap({blast_radius: '>-\n  hard-to-reverse', description: '|\n  status: closed'})
  const {ledger, stops} = opened({'gaps/g': `${text}<<<<<<< HEAD\n\0`})
  expect([ledger.gaps[0].radius, stops]).toEqual(['hard-to-reverse', ['radius gaps/g']])
})

test('aliases and merges stand for what they name', () => {
  const {env, agents} = parseSettings(
    'env: {A: &v 1.10, B: *v}\nagents:\n  a: &a {use: codex}\n  b: {<<: *a, model: m}',
  )
  expect([env, agents.b]).toEqual([
    {A: '1.10', B: '1.10'},
    {use: 'codex', model: 'm'},
  ])
})

test('a misspelt key of a workflow is named, and so is an id that could not be stored', () => {
  const {problems, warnings} = validateWorkflow(workflow([build({id: 'constructor'})], {refereOwned: ['a']}), [])
  expect(problems).toEqual([{where: 'phases', message: 'the id "constructor" is reserved'}])
  expect(warnings).toMatchObject([{message: '"refereOwned" is ignored. Did you mean: refereeOwned'}])
  const design = JSON.stringify(designOf([[row('zed')]]))
  expect(validateDesign(JSON.parse(design.replaceAll('"zed"', '"constructor"'))).problems).toBeUndefined()
  expect(validateDesign(JSON.parse(design.replaceAll('"zed"', '"__proto__"'))).problems).toHaveLength(1)
})

test('.worktreeinclude names the same files, or is refused', async () => {
  const repo = createRepo({'.gitignore': '.env\nlocal\n'})
  const included = (content) => {
    repo.write({'.env': '', local: '', '.worktreeinclude': content})
    return includedFiles(repo)
  }
  expect(await included('\ufeff.env\r\n\r\nlocal\r\n')).toEqual(['.env', 'local'])
  await expect(included('.env\rlocal\r')).rejects.toThrow('end in CR alone')
  await expect(included(utf16('\ufeff.env\n'))).rejects.toThrow('is not UTF-8')
})
