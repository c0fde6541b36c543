import {existsSync, rmSync} from 'node:fs'
import {join} from 'node:path'
import {describe, expect, test} from 'vitest'
import {CHECK, gatedRepo, json, statuses} from '../../support/gates.ts'
import {createRepo} from '../../support/sandbox.ts'

describe('stages', () => {
  test('a bare project skips all four, says so, and earns nothing', async () => {
    const repo = gatedRepo({}, null)
    const {stdout, exitCode} = await repo.werk(['gate', 'verify'])
    expect(stdout.replace(repo.root, 'ROOT')).toMatchInlineSnapshot(`
      "verify: gate for ROOT

      typecheck  SKIP (not configured)
      lint       SKIP (not configured)
      unit       SKIP (not configured)
      e2e        SKIP (not configured)

      verify: nothing was verified: no stage is configured. Name one under "gate" in werk.yaml"
    `)
    expect(exitCode).toBe(0)
    expect(await repo.verify()).toMatchObject({verdict: 'nothing-to-verify', receipt: null, coversPush: false})
  })

  test('the first failure ends the run and is named, from any folder', async () => {
    const gate = {smoke: CHECK, e2e: CHECK, unit: "printf 'boom\\033]0;title\\007\\b\\n'; exit 7", Typecheck: 'true'}
    const repo = gatedRepo({'deep/file': ''}, gate)
    const {stdout, exitCode} = await repo.werk(['gate', 'verify'], {cwd: join(repo.root, 'deep')})
    expect(exitCode).toBe(1)
    expect(stdout).toContain(`verify: gate for ${repo.root}\n`)
    expect(stdout).toMatch(/^unit +FAIL \(exit 7\)$.*^ {2}boom.*^verify: FAIL at stage 'unit'$/ms)
    expect(stdout).not.toMatch(/^e2e|[^\P{Cc}\n]/mu)
    expect(statuses(await repo.verify())).toBe('typecheck:pass lint:skip unit:fail e2e:not-run smoke:not-run')
    expect(repo.runs()).toEqual([])
  })

  test('a test that failed long before the end of the output is shown', async () => {
    const {stages} = await gatedRepo({}, {unit: 'echo "not ok 1 adds"; seq 100; false'}).verify()
    expect(stages[2].commands[0].tail).toMatch(/^not ok 1 adds\n…\n71\n/)
  })

  test('a stage that starts the gate is refused by name', async () => {
    const {stages, exit} = await gatedRepo({}, {unit: 'werk gate verify'}).verify()
    expect(exit).toBe(1)
    expect(stages[2].commands[0].tail).toContain('re-entry: VERIFY_GATE_ACTIVE')
  })

  test('a directory is looked at alone, and authorises nothing', async () => {
    const repo = gatedRepo({'fixtures/bare/README.md': '', 'fixtures/good/werk.yaml': 'gate: {lint: "true"}'})
    expect(await repo.verify('fixtures/bare')).toMatchObject({verdict: 'nothing-to-verify', exit: 0})
    expect(await repo.verify('fixtures/good')).toMatchObject({verdict: 'pass', receipt: null, coversPush: false})
    expect(await repo.verify('nowhere')).toMatchObject({error: {code: 'no-directory'}, exit: 2})
    expect(repo.runs()).toEqual([])
  })

  test('the commands of a stage run side by side, and a failure stops the others', async () => {
    const meet = (own, other) => `touch ../${own}; until [ -e ../${other} ]; do sleep 0.02; done`
    expect((await gatedRepo({}, {unit: {run: [meet('a', 'b'), meet('b', 'a')], timeout: 20}}).verify()).exit).toBe(0)
    const {stages} = await gatedRepo({}, {unit: ['sleep 50', 'false']}).verify()
    expect(stages[2].commands.map(({status}) => status)).toEqual(['not-run', 'fail'])
  })

  test('two commands that want one port each get a try alone', async () => {
    const serve =
      'mkdir ../port || { touch ../met; echo EADDRINUSE; exit 1; }; until [ -e ../met ]; do sleep 0.02; done; rmdir ../port'
    expect((await gatedRepo({}, {unit: [serve, `: ; ${serve}`]}).verify()).verdict).toBe('pass')
  })

  test.each([
    ['a missing tool', {lint: 'no-such-linter .'}, 'no-such-linter was not found'],
    ['no tests', {unit: 'node --test'}, 'ran no tests'],
    ['a timeout', {unit: {run: 'sleep 50', timeout: '0.3s'}}, 'timed out after 0.3s'],
    ['a required stage that is absent', {lint: 'true', require: 'unit'}, 'required, but not configured'],
  ])('%s is unmeasured', async (_, gate, reason) => {
    const result = await gatedRepo({}, gate).verify()
    expect(result).toMatchObject({verdict: 'unmeasured', exit: 3, receipt: null})
    expect(result.stages.find(({status}) => status === 'unmeasured').reason).toBe(reason)
  })

  test.each([
    [{'package.json': '{\n"scripts": }'}, null, 'package.json cannot be read'],
    [{'api/pyproject.toml': '[project]\nname = '}, null, 'api/pyproject.toml:2 cannot be read'],
    [{}, {unit: {run: 'true', timeout: 'soon'}}, 'werk.yaml:5: gate.unit.timeout: expected seconds'],
    [{}, {unit: {run: 'true', inputs: 'scr/**'}}, 'gate.unit.inputs matches no file'],
    [{}, {require: ['unti']}, '"unti", which is no stage'],
    [{}, {unit: []}, 'has no command'],
  ])('bad input is an error: %j %j', async (files, gate, message) => {
    const {error, exit} = await gatedRepo(files, gate).verify()
    expect(error.message).toContain(message)
    expect(exit).toBe(2)
  })

  test('a marketplace has three more stages', async () => {
    const manifest = (version) => json({plugins: [{name: 'a', version, source: {path: 'plugins/a'}}]})
    const files = {'plugins/a/x.md': '', 'scripts/build-readme-table.mjs': "if (process.argv[2] !== '--check') throw 1"}
    const repo = gatedRepo({...files, '.claude-plugin/marketplace.json': manifest('1.0.0')}, null)
    expect(statuses(await repo.verify())).toMatch(/e2e:skip marketplace:pass versions:skip readme:pass$/)
    repo.write({'.claude-plugin/marketplace.json': manifest('1.0')})
    expect((await repo.verify()).stages[4]).toMatchObject({
      status: 'fail',
      reason: 'a has the version "1.0", not x.y.z',
    })
  })

  test('--explain says what would run and why, and runs nothing', async () => {
    const repo = gatedRepo({'web/package.json': json({scripts: {lint: 'eslint .'}})}, {unit: CHECK, e2e: false})
    expect((await repo.werk(['gate', 'verify', '--explain'])).stdout.replace(repo.root, 'ROOT')).toMatchInlineSnapshot(`
      "Gate for ROOT
      Found: Node in web

      typecheck  –                                        not configured
      lint       in web: npm run lint                     script "lint" in package.json
      unit       echo ran >> "$RUNS"; grep -q good state  werk.yaml
      e2e        –                                        switched off in werk.yaml"
    `)
    expect(repo.runs()).toEqual([])
  })
})

describe('memory', () => {
  test('a pass is remembered by tree, untracked files included, and covers the commit of that tree', async () => {
    const repo = gatedRepo()
    expect(await repo.verify()).toMatchObject({cached: false, receipt: 'in-place', coversPush: true})
    expect(await repo.verify()).toMatchObject({cached: true, tree: repo.git('rev-parse', 'HEAD^{tree}')})
    repo.write({'new file': 'a'})
    expect(await repo.verify()).toMatchObject({cached: false})
    repo.write({'new file': 'b', state: 'good too'})
    const dirty = await repo.verify()
    expect((await repo.verify()).cached).toBe(true)
    repo.write({state: 'bad news'})
    expect((await repo.verify()).verdict).toBe('fail')
    repo.write({state: 'good too'})
    repo.commit()
    expect(await repo.verify('--commit', 'HEAD')).toMatchObject({cached: true, tree: dirty.tree})
    expect(repo.runs()).toHaveLength(4)
  })

  test('says when a pass will not cover HEAD', async () => {
    const repo = gatedRepo({state: 'bad'})
    repo.write({state: 'good'})
    expect((await repo.werk(['gate', 'verify'])).stdout).toContain('will not cover HEAD: it includes uncommitted work')
  })

  test('another toolchain or other dependencies earn it anew', async () => {
    const repo = gatedRepo(
      {'package.json': '{}', '.gitignore': 'node_modules\n', '../bin/checker': '#!/bin/sh\n'},
      {unit: 'checker'},
    )
    repo.env.PATH += `:${repo.dir}/bin`
    await repo.verify()
    for (const change of [{'../bin/checker': '#!/bin/sh\n: 2\n'}, {'node_modules/a/package.json': '{}'}]) {
      expect((await repo.verify()).cached).toBe(true)
      repo.write(change)
      expect((await repo.verify()).cached).toBe(false)
    }
  })

  test('a later failure of the same tree takes the pass back', async () => {
    const repo = gatedRepo({}, {unit: 'test ! -e "$HOME/broken"'})
    await repo.verify()
    repo.write({'../home/broken': ''})
    expect((await repo.verify('--no-cache')).verdict).toBe('fail')
    expect((await repo.verify()).verdict).toBe('fail')
  })

  test('a stage with inputs outlives a change to other files', async () => {
    const repo = gatedRepo({'src/a': 'a'}, {lint: {run: 'echo lint >> "$RUNS"', inputs: 'src'}, unit: CHECK})
    await repo.verify()
    repo.write({'notes.md': 'more'})
    await repo.verify()
    repo.write({'src/deep/b': 'b'})
    await repo.verify()
    expect(repo.runs().join(' ')).toBe('lint ran ran lint ran')
  })

  test('a package runs again only if it, a package it uses or a shared file changed', async () => {
    const member = (name, dependencies = {}) => json({name, dependencies, scripts: {test: `echo ${name} >> "$RUNS"`}})
    const repo = gatedRepo(
      {
        'package.json': json({workspaces: ['p/*'], scripts: {test: 'npm test --workspaces --if-present'}}),
        'p/core/package.json': member('core'),
        'p/app/package.json': member('app', {core: '*'}),
        'p/sly/package.json': member('sly'),
        'p/aliased/package.json': member('aliased'),
        'p/aliased/index.ts': "import '~/sly'",
        'tsconfig.base.json': json({compilerOptions: {paths: {'~/*': ['./p/*/src']}}}),
        'p/sly/index.js': "require('../app/index.js')",
      },
      null,
    )
    const after = async (files) => {
      repo.write(files)
      expect((await repo.verify()).verdict).toBe('pass')
      return repo.runs().sort().join(' ')
    }
    expect(await after({})).toBe('aliased app core sly')
    expect(await after({'p/aliased/more.js': ''})).toBe('aliased')
    expect(await after({'p/sly/more.js': ''})).toBe('aliased sly')
    expect(await after({'p/core/index.js': ''})).toBe('aliased app core sly')
    expect(await after({'shared.json': ''})).toBe('aliased app core sly')
  })

  test.each([
    ['a stage writes a file', {unit: 'date > made'}, ':', 'made changed during the run'],
    [
      'a file is changed and changed back',
      {unit: 'sleep 0.02; echo bad > state; echo good > state'},
      ':',
      'state changed',
    ],
    [
      'an edit is assumed unchanged',
      undefined,
      'git update-index --assume-unchanged state; echo good! > state',
      'hides changes to state',
    ],
    [
      'an edit is behind skip-worktree',
      undefined,
      'git update-index --skip-worktree state; echo good! > state',
      'hides changes to state',
    ],
    [
      'git is blind to the executable bit of a script',
      {unit: './check'},
      'git config core.fileMode false; echo "#!/bin/sh" > check; chmod +x check; git add check; git commit -qm check',
      'executable bit of check',
    ],
    [
      'a submodule is dirty',
      undefined,
      'git clone -q . ../lib; git -c protocol.file.allow=always submodule -q add ../lib lib; git commit -qm lib; echo x >> lib/state',
      'the submodule lib',
    ],
  ])('nothing is earned when %s', async (_, gate, script, reason) => {
    const repo = gatedRepo({}, gate)
    repo.sh(script)
    const result = await repo.verify()
    expect(result).toMatchObject({verdict: 'pass', receipt: null, coversPush: false})
    expect(result.note.reason).toContain(reason)
    expect((await repo.verify()).cached).toBe(false)
  })

  test.each([
    ['a shared config', `echo "require('./p/b')" > setup.js`],
    ['a link', 'ln -s ../b/state p/a/link'],
    ['a joined path', `echo "join(__dirname, '..', 'b')" > p/a/index.js`],
    ['a path that is completed later', `echo "require('../' + name)" > p/a/index.js`],
  ])('a package that uses another through %s runs again with it', async (_, script) => {
    const repo = gatedRepo(
      {
        'package.json': json({workspaces: ['p/*']}),
        'p/a/package.json': json({name: 'a', scripts: {test: 'grep -q good $B/state'}}),
        'p/b/package.json': json({name: 'b'}),
        'p/b/state': 'good',
      },
      null,
    )
    repo.env.B = '../b'
    repo.sh(script)
    expect((await repo.verify()).verdict).toBe('pass')
    repo.write({'p/b/state': 'bad'})
    expect((await repo.verify()).verdict).toBe('fail')
  })

  test.each(['a.lua', '.hidden.js'])('an ignored %s keeps a pass from covering a push', async (name) => {
    const repo = gatedRepo({'.gitignore': name})
    repo.write({[name]: ''})
    expect(await repo.verify()).toMatchObject({verdict: 'pass', coversPush: false})
  })

  test('an assume-unchanged bit without an edit does no harm', async () => {
    const repo = gatedRepo()
    repo.git('update-index', '--assume-unchanged', 'state')
    expect((await repo.verify()).coversPush).toBe(true)
  })

  test('ignored source keeps a pass in place from covering a push, and --clean shows why', async () => {
    const repo = gatedRepo(
      {'.gitignore': 'build/\nnode_modules/\n*.log\n', 'src/a.js': ''},
      {unit: 'test -e src/build/b.js'},
    )
    repo.write({'build/out.js': '', 'node_modules/x/i.js': '', 'a.log': '', 'src/build/b.js': ''})
    const inPlace = await repo.verify()
    expect(inPlace).toMatchObject({verdict: 'pass', receipt: 'in-place', coversPush: false})
    expect(inPlace.note.reason).toContain('leaves behind (src/build/b.js)')
    expect(await repo.verify('--clean')).toMatchObject({verdict: 'fail', mode: 'clean'})
    rmSync(join(repo.root, 'src/build'), {recursive: true})
    expect((await repo.verify()).verdict).toBe('fail')
  })

  test('where werk.yaml demands clean, only a pass in a slot covers a push', async () => {
    const repo = gatedRepo({}, {unit: `${CHECK}; touch "$HOME/$(basename "$(dirname "$PWD")")"`, clean: true})
    expect((await repo.verify()).note.reason).toContain('werk.yaml demands a clean run')
    expect(await repo.verify('--clean')).toMatchObject({cached: false, receipt: 'clean', coversPush: true})
    expect(existsSync(join(repo.env.HOME, 'measure-1'))).toBe(true)
    expect(await repo.verify('--clean')).toMatchObject({cached: true})
    expect(await repo.verify()).toMatchObject({cached: true, coversPush: true})
  })

  test('a stage that repairs the commit does not pass it', async () => {
    const repo = gatedRepo({state: 'bad'}, {lint: 'echo good > state', unit: CHECK})
    const result = await repo.verify('--commit', 'HEAD')
    expect(result).toMatchObject({verdict: 'unmeasured', exit: 3, receipt: null})
    expect(result.note.reason).toContain('changed state')
    expect(repo.read('state')).toBe('bad')
  })
})

test('a stage that names the checkout by its absolute path cannot speak for a commit', async () => {
  const repo = createRepo()
  repo.write({'werk.yaml': `gate: {unit: "test -f ${repo.root}/README.md"}`})
  expect(await repo.json(['gate', 'verify', '--clean'])).toMatchObject({error: {code: 'absolute-check'}})
})
