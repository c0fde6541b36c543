import {existsSync, readdirSync} from 'node:fs'
import {join} from 'node:path'
import {execaSync} from 'execa'
import fc from 'fast-check'
import {describe, expect, onTestFinished, test, vi} from 'vitest'
import {asWerkError} from '../../src/engine/errors.ts'
import {mentionsIn, reachOf} from '../../src/engine/gate/scopes.ts'
import {openStore} from '../../src/engine/git/object-store.ts'
import {openRepo} from '../../src/engine/git/repo.ts'
import {globMatcher, mayOverlap} from '../../src/engine/globs.ts'
import {fillTemplate, openWorkspace, workOf} from '../../src/engine/matrix/workspace.ts'
import {findProgram} from '../../src/engine/process/environment.ts'
import {makePoolDir} from '../../src/engine/slots/cache.ts'
import {readText} from '../../src/engine/store/files.ts'
import {makeTempDir} from '../../src/engine/store/temp.ts'
import {copyVenv} from '../../src/engine/toolchains/python.ts'
import {hintQuote, hookQuote, inFolder, shellQuote} from '../../src/engine/words.ts'
import {isPlainHookCommand} from '../../src/guards/install/entries.ts'
import {jsonText, paint, printable} from '../../src/ui/text.ts'
import {ESCAPES, OBEYED, ODD} from '../support/odd.ts'
import {holds} from '../support/properties.ts'
import {createRepo, tempDir, WERK, writeFiles} from '../support/sandbox.ts'

const oddText = fc.string({unit: fc.constantFrom(...ODD, ...ESCAPES, '\t', '7'), minLength: 1})

function withVariable(name, value) {
  vi.stubEnv(name, value)
  onTestFinished(() => vi.unstubAllEnvs())
}

describe('what is printed', () => {
  test('has nothing that a terminal would obey, and JSON keeps its value', () => {
    holds(
      fc.property(oddText, (text) => {
        expect(printable(text) + jsonText({text})).not.toMatch(OBEYED)
        expect(JSON.parse(jsonText({text}))).toEqual({text})
      }),
    )
  })

  test("keeps werk's own colours, and no other", () => {
    withVariable('NO_COLOR', '')
    withVariable('TERM', 'xterm')
    expect(printable(paint('red', 'a\x1b[31mb', {isTTY: true}))).toBe('\x1b[31ma\\u{1b}[31mb\x1b[39m')
  })
})

describe('a quoted word', () => {
  const words = fc.sample(oddText, {seed: 42, numRuns: 300})
  const readBack = (shell, quote) =>
    execaSync(shell, ['-c', `printf '%s\\0' ${words.map(quote).join(' ')}`]).stdout.split('\0')

  test.each([shellQuote, hookQuote])('is read back by sh', (quote) => {
    expect(readBack('sh', quote)).toEqual([...words, ''])
  })

  test.runIf(findProgram('bash'))('in a hint is read back from what is shown, on one line', () => {
    expect(readBack('bash', (word) => printable(hintQuote(word)))).toEqual([...words, ''])
    expect(words.map(hintQuote).join()).not.toContain('\n')
  })

  test('in a hook has no variable for Gemini CLI to fill in', () => {
    const command = `${hookQuote('/a $HOME/werk')} hook pretooluse`
    expect(command).not.toMatch(/\$\w/)
    expect(isPlainHookCommand('gemini', command)).toBe(true)
  })

  test('is no option of cd', () => {
    const cwd = tempDir()
    writeFiles(cwd, {'-P/file': 'here'})
    expect(execaSync('sh', ['-c', inFolder('-P', 'cat file')], {cwd}).stdout).toBe('here')
  })
})

test.each([
  ['app/[id]/**', 'app/[id]/page.tsx', true],
  ['app/[[...slug]]/*.{ts,tsx}', 'app/[[...slug]]/page.tsx', true],
  ['**/[id]/*.[ch]', 'a/b/[id]/x.c', true],
  ['app/[id]/**', 'app/i/page.tsx', true],
  ['app/[id]/**', 'app/[key]/page.tsx', false],
])('the glob %s and %s: %s', (glob, path, matches) => {
  expect(globMatcher([glob])(path)).toBe(matches)
  if (matches) expect(mayOverlap([glob], path)).toBe(true)
})

test('a package is known to use a sibling whatever that is called', async () => {
  const uses = {
    'my lib': "import '../my lib/index.js'",
    "it's": `read(join(here, '..', "it's"))`,
    'ü+': "import 'ü+'",
    unused: '',
  }
  const members = ['app', 'my', ...Object.keys(uses)].map((name) => ({names: [name], folder: `p/${name}`, needs: []}))
  const repo = createRepo({'p/app/index.js': Object.values(uses).join('\n')})
  withVariable('LC_ALL', 'C')
  const mentions = await mentionsIn(openStore(openRepo(repo.root), 'test'), repo.git('write-tree'), members)
  expect([...reachOf(members, mentions).get('p/app')].sort()).toEqual(['p/app', "p/it's", 'p/my', 'p/my lib', 'p/ü+'])
})

test.runIf(findProgram('python3'))('the scripts of a venv run in a slot with an odd path', async () => {
  const [from, to] = [tempDir(), join(tempDir(), ODD)]
  execaSync('python3', ['-m', 'venv', '--without-pip', '.venv'], {cwd: from})
  const [python, body] = [`${from}/.venv/bin/python`, 'import sys, _editable\nprint(sys.prefix, _editable.PLACE)\n']
  writeFiles(join(from, '.venv'), {
    'bin/plain': `#!${python}\n${body}`,
    'bin/wrapped': `#!/bin/sh\n'''exec' "${python}" "$0" "$@"\n' '''\n${body}`,
    [`lib/${readdirSync(join(from, '.venv/lib'))[0]}/site-packages/_editable.py`]: `PLACE = '${from}'`,
  })
  await copyVenv('.venv', from, to)
  const script = '.venv/bin/plain; .venv/bin/wrapped; . .venv/bin/activate; printf %s "$VIRTUAL_ENV"'
  expect(execaSync('sh', ['-ec', script], {cwd: to}).stdout).toBe(`${`${to}/.venv ${to}\n`.repeat(2)}${to}/.venv`)
})

test("a matrix cell's work is read below an odd TMPDIR", async () => {
  const fixture = tempDir()
  // isomorphic-git takes a backslash for a slash.
  const name = ODD.replace('\\', '')
  writeFiles(fixture, {[`${name}/kept`]: 'kept', 'case/old': 'old'})
  withVariable('TMPDIR', join(fixture, name))
  await using template = openWorkspace()
  await fillTemplate(template, {fixture: join(fixture, 'case')})
  await using cell = openWorkspace(template.root)
  writeFiles(cell.root, {[ODD]: 'new'})
  expect((await workOf(cell, template.root)).paths).toEqual([ODD])
})

describe('a place that will not do is named, with a way out', () => {
  const failure = (action) => {
    try {
      action()
    } catch (error) {
      const {message, reason, hint} = asWerkError(error)
      return [message, reason, hint].join('\n')
    }
  }

  test('a cache folder with a colon', () => {
    const root = tempDir()
    withVariable('WERK_CACHE_DIR', join(tempDir(), 'a:b'))
    expect(failure(() => makePoolDir({root, commonDir: join(root, '.git')}))).toMatch(/on PATH.*WERK_CACHE_DIR/s)
  })

  test('a TMPDIR that is not there', () => {
    withVariable('TMPDIR', join(tempDir(), 'gone'))
    expect(failure(makeTempDir)).toContain('Set TMPDIR')
  })

  test('a bare repository', () => {
    const cwd = tempDir()
    execaSync('git', ['init', '--bare'], {cwd})
    expect(failure(() => openRepo(cwd))).toContain('is a bare repository')
  })

  test('a path that is too long', () => {
    expect(failure(() => readText('a'.repeat(5000)))).toContain('A path is too long')
  })

  test.runIf(existsSync('/dev/full'))('a full disk under stdout', () => {
    const {exitCode, stderr} = execaSync('sh', ['-c', '"$0" --version > /dev/full', WERK], {reject: false})
    expect([exitCode, stderr]).toEqual([3, expect.stringMatching(/^Error: The output is lost\nCause: ENOSPC/)])
  })
})
