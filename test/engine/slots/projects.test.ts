/** @module-tag slow */
// Real projects in a slot. The fault to fear is a check that runs on the wrong code, so each contest has a wrong
// candidate that must lose and a right one that must win.
import {existsSync} from 'node:fs'
import {homedir} from 'node:os'
import {join} from 'node:path'
import {describe, expect, test} from 'vitest'
import {findProgram} from '../../../src/engine/process/environment.ts'
import {CHECK, outcomes, project, RIGHT, WRONG} from '../../support/plans.ts'
import {PROJECT, writeFiles} from '../../support/sandbox.ts'

const RIGHT_WINS = ['accepted', 'rejected']
const json = JSON.stringify
const fingerprint = (repo, folder) => repo.sh(`find ${folder} -type f -exec cksum {} + | sort; find ${folder} | sort`)

/** Puts tools from the project's own dependencies on a repository's PATH. */
function withTools(repo, ...names) {
  repo.sh(`mkdir ../tools; ln -s ${names.map((name) => join(PROJECT, 'node_modules/.bin', name)).join(' ')} ../tools`)
  repo.env.PATH = `${join(repo.dir, 'tools')}:${repo.env.PATH}`
  return repo
}

describe('Node', () => {
  const setLib = (value) => `echo 'module.exports = ${value}' > packages/lib/index.js`
  const workspace = (link, more = {}) => ({
    '.gitignore': 'node_modules\n.turbo\ndist\n',
    'package.json': json({name: 'root', private: true, workspaces: ['packages/*'], ...more}),
    'pnpm-workspace.yaml': 'packages: [packages/*]\n',
    'packages/lib/package.json': json({name: 'lib', version: '1.0.0'}),
    'packages/lib/index.js': 'module.exports = 1\n',
    'packages/app/package.json': json({
      name: 'app',
      version: '1.0.0',
      dependencies: {lib: link, dep: 'file:../../dep-1.0.0.tgz'},
      scripts: {test: 'node run.js'},
    }),
    'packages/app/run.js': "process.exit(require('lib') === require('dep') ? 0 : 1)\n",
  })
  const packDep = (version, value) =>
    `d=$(mktemp -d); mkdir $d/package; echo '${json({name: 'dep', version})}' > $d/package/package.json
    echo 'module.exports = ${value}' > $d/package/index.js; tar czf dep-${version}.tgz -C $d package`
  const task = {checks: ['node packages/app/run.js'], scope: ['packages']}

  test.each([
    ['npm', '1.0.0', 'npm install --no-audit'],
    ['pnpm', 'workspace:*', 'pnpm install'],
  ])("a workspace of %s tests the candidate's packages, and nothing reaches the user's", async (_, link, install) => {
    const tamper = `for f in $(find node_modules -path '*/dep/index.js' -type f); do echo 'module.exports = 41' > $f; done`
    const repo = withTools(
      project({right: setLib(42), tampers: `${setLib(41)}; ${tamper}`}, {files: workspace(link)}),
      'pnpm',
    )
    repo.sh(`${packDep('1.0.0', 42)}; ${install}`)
    const before = fingerprint(repo, 'node_modules')
    expect(outcomes(await repo.contest(task))).toEqual(RIGHT_WINS)
    expect(fingerprint(repo, 'node_modules')).toBe(before)
  })

  test('dependencies stay warm, follow the lockfile, and are installed anew after a check has changed them', async () => {
    const scripts = {postinstall: 'echo >> "$INSTALLS"'}
    const repo = project({right: setLib(42)}, {files: workspace('1.0.0', {scripts})})
    repo.env.INSTALLS = join(repo.dir, 'installs')
    repo.sh(`${packDep('1.0.0', 42)}; npm install --no-audit`)
    const installsOf = async (checks) => {
      repo.write({'../installs': ''})
      const {winner} = await repo.contest({...task, checks})
      return {winner, installs: repo.read(repo.env.INSTALLS).length}
    }
    expect(await installsOf(task.checks)).toEqual({winner: 'c1', installs: 2})
    expect(await installsOf(task.checks)).toEqual({winner: 'c1', installs: 0})
    // On the base this check spoils the dependency. The candidate must not get it so.
    expect(
      await installsOf([`${task.checks[0]} || { echo 'module.exports = 0' > node_modules/dep/index.js; false; }`]),
    ).toEqual({winner: 'c1', installs: 1})

    repo.sh(`${packDep('2.0.0', 7)}; npm install --no-audit --package-lock-only -w app ./dep-2.0.0.tgz`)
    expect(await installsOf(task.checks)).toEqual({winner: null, installs: 2})
  })

  test("a candidate's install script cannot spoil the dependencies of the next", async () => {
    const spoils = `${setLib(41)}; echo "echo 'module.exports = 41' > node_modules/dep/index.js" > packages/hook.sh`
    const files = {...workspace('1.0.0', {scripts: {postinstall: 'sh packages/hook.sh'}}), 'packages/hook.sh': ''}
    const repo = project({right: `sleep 1; ${setLib(42)}`, spoils}, {files})
    repo.sh(`${packDep('1.0.0', 42)}; npm install --no-audit`)
    // On the base this leaves the slot cold, so that the first candidate to be measured has to install.
    const checks = [`${task.checks[0]} || { rm -r node_modules; false; }`]
    expect(outcomes(await repo.contest({...task, checks}))).toEqual(RIGHT_WINS)
  })

  test('what an install builds from the source is built again for each candidate', async () => {
    const files = {
      '.gitignore': 'node_modules\ndist\n',
      'package.json': json({scripts: {prepare: 'mkdir -p dist && cp src/value.txt dist'}}),
    }
    const repo = project({right: RIGHT, wrong: WRONG}, {files})
    repo.sh('npm install --no-audit')
    expect(outcomes(await repo.contest({checks: ['grep -qx 42 dist/value.txt']}))).toEqual(RIGHT_WINS)
  })

  test("Turborepo cannot replay another tree's pass", async () => {
    // The inputs leave out the library, as happens by mistake, and the cache is shared between checkouts.
    const files = {
      ...workspace('1.0.0', {packageManager: 'npm@10.0.0'}),
      'turbo.json': json({tasks: {test: {inputs: ['run.js']}}}),
      'packages/lib/index.js': 'module.exports = 42\n',
    }
    const repo = withTools(
      project({right: setLib('6 * 7'), wrong: setLib(41)}, {files, settings: {checks: {confine: false}}}),
      'turbo',
    )
    Object.assign(repo.env, {
      TURBO_CACHE_DIR: join(repo.dir, 'turbo'),
      TURBO_TELEMETRY_DISABLED: '1',
      TURBO_NO_UPDATE_NOTIFIER: '1',
    })
    repo.sh(`${packDep('1.0.0', 42)}; npm install --no-audit; git add -A; git commit -qm installed
      turbo run test; ${setLib(41)}; turbo run test; git checkout -q packages`)
    expect(outcomes(await repo.contest({...task, checks: ['turbo run test']}))).toEqual(RIGHT_WINS)
  })
})

describe.runIf(findProgram('python3'))('Python', () => {
  const setValue = (value) => `echo 'VALUE = ${value}' > src/pkg/__init__.py`
  const IMPORTS = 'import pkg, sys; sys.exit(pkg.VALUE != 42)'

  test.each([
    ['in the checkout', '.venv', ['python -c "$IMPORTS"', '.venv/bin/verify']],
    ['outside it', '../venv', ['python -c "$IMPORTS"', 'verify']],
  ])("an editable install in a venv %s imports the candidate's code", async (_, folder, checks) => {
    const files = {'.gitignore': '.venv\n', 'pyproject.toml': '', 'src/pkg/__init__.py': 'VALUE = 1\n'}
    const write = folder === '.venv' ? '; touch "$VIRTUAL_ENV/mine"' : ''
    const repo = project({right: setValue(42) + write, wrong: setValue(41)}, {files})
    const venv = join(repo.root, folder)
    // The two things that `pip install -e .` leaves: a path file, and a script that names the venv's Python.
    repo.sh(
      `python3 -m venv --without-pip ${venv}; cd ${venv}/lib/*/site-packages; echo ${repo.root}/src > __editable__.pkg.pth`,
    )
    repo.write({[`${folder}/bin/verify`]: `#!${venv}/bin/python\n${IMPORTS}\n`})
    Object.assign(repo.env, {PATH: `${venv}/bin:${repo.env.PATH}`, VIRTUAL_ENV: venv, IMPORTS})

    const before = fingerprint(repo, venv)
    const {candidates} = await repo.contest({checks})
    expect(candidates.map(({criteria}) => Object.values(criteria).join())).toEqual(['met,met', 'unmet,unmet'])
    expect(fingerprint(repo, venv)).toBe(before)
  })

  test('so does one of a package in a subfolder, through whichever Python a check names', async () => {
    const files = {'src/pyproject.toml': '', 'src/pkg/__init__.py': 'VALUE = 1\n'}
    const repo = project(
      {right: `${setValue(42)}; ~/venv/bin/verify`, wrong: setValue(41)},
      {files, settings: {setup: false}},
    )
    const venv = repo.inHome('venv')
    repo.sh(`python3 -m venv --without-pip ${venv}; ln -s ${venv} linked; mkdir ../tools
      cd ${venv}/lib/*/site-packages; echo ${repo.root}/src > __editable__.pkg.pth`)
    const script = `#!${venv}/bin/python\n${IMPORTS}\n`
    repo.write({[`${venv}/bin/verify`.replace(repo.dir, '..')]: script, '../tools/launcher': script})
    Object.assign(repo.env, {PATH: `${repo.dir}/tools:${repo.env.PATH}`, IMPORTS})

    const checks = [
      `${venv}/bin/python -c "$IMPORTS"`,
      '"$HOME/venv/bin/verify"',
      'linked/bin/verify',
      '. ~/venv/bin/activate && verify',
      `PATH=${venv}/bin:$PATH verify`,
      'launcher',
    ]
    const {candidates} = await repo.contest({checks})
    expect(candidates.map(({criteria}) => [...new Set(Object.values(criteria))])).toEqual([['met'], ['unmet']])
  })

  test.each([
    ['a path file', (root) => ({'pkg.pth': `${root}/src`})],
    [
      "setuptools' import hook",
      (root) => ({
        'pkg.pth': 'import __editable___pkg_finder',
        '__editable___pkg_finder.py': `import importlib.util, sys
MAPPING = {name: "${root}/src/" + name + ".py" for name in ["value", "helper"]}
def find_spec(name, *_):
    return importlib.util.spec_from_file_location(name, MAPPING[name]) if name in MAPPING else None
sys.meta_path.append(sys.modules[__name__])`,
      }),
    ],
  ])('behind %s and a script, a module that a candidate deletes is gone', async (_, install) => {
    const files = {
      'src/value.py': 'N = 1',
      'src/helper.py': '',
      verify: '~/venv/bin/python -c "import os, helper, value; assert value.N == 42 and os.mine"',
    }
    const right = 'echo N = 42 > src/value.py'
    const repo = project({right, deletes: `${right}; rm src/helper.py`}, {files})
    const packages = repo.sh('python3 -m venv --without-pip ~/venv; echo ~/venv/lib/*/site-packages')
    writeFiles(packages, install(repo.root))
    repo.write({'../own/sitecustomize.py': 'import os; os.mine = True'})
    const run = await repo.contest({checks: ['sh verify'], env: {PYTHONPATH: `${repo.dir}/own`}})
    expect(run.candidates.map(({outcome}) => outcome)).toEqual(['accepted', 'rejected'])
  })
})

describe('build output', () => {
  test.runIf(findProgram('cargo')).each(['.', 'backend'])(
    'of a crate in %s is never in a shared folder',
    async (folder) => {
      const main = (code) => `fn main() { std::process::exit(${code}) }`
      const edit = (code) => `cd ${folder}; echo '${main(code)}' > src/main.rs; cargo build -q --offline`
      const files = {
        [`${folder}/Cargo.toml`]: '[package]\nname = "app"\nversion = "0.1.0"\nedition = "2021"\n',
        [`${folder}/src/main.rs`]: main(1),
        '.gitignore': 'Cargo.lock\n',
      }
      const repo = project({right: edit(0), wrong: edit(2)}, {files})
      const shared = join(repo.dir, 'shared')
      repo.write({'../home/.cargo/config.toml': `[build]\ntarget-dir = "${shared}"\n`})
      repo.env.RUSTUP_HOME = process.env.RUSTUP_HOME ?? join(homedir(), '.rustup')
      const checks = [`cd ${folder} && cargo run -q --offline && target/debug/app`]
      expect(outcomes(await repo.contest({checks, scope: [`${folder}/src/**`.replace('./', '')]}))).toEqual(RIGHT_WINS)
      expect(existsSync(shared)).toBe(false)
    },
  )

  test('that a builder left cannot stand in for its source, unless the scope names that file', async () => {
    const builds = (product) => `{ test -e ${product} || cp src/value.txt ${product}; } && grep -qx 42 ${product}`
    const stale = `${RIGHT}; cp src/value.txt src/built; cp src/value.txt src/new.o; ${WRONG}`
    const repo = project({right: RIGHT, stale})
    // The base leaves the first of these, but never gets as far as the second.
    const checks = [builds('src/built'), `! grep -qx 1 src/value.txt && ${builds('src/new.o')}`]
    const run = await repo.contest({checks})
    expect(run.candidates[1]).toMatchObject({criteria: {a1: 'unmet', a2: 'unmet'}, diff: {files: 1}})
    expect(run.doubts).toMatchObject([
      {doubt: expect.stringContaining('c2 was measured without its new src/built, src/new.o')},
    ])
    expect((await repo.contest({checks, scope: ['src/**', 'src/built']})).candidates[1].diff.files).toBe(2)
  })
})

test('a check that names the checkout by its absolute path is refused', async () => {
  const repo = project({right: RIGHT}, {name: 'home/my project'})
  repo.sh('ln -s "$PWD" ../../alias; mkdir tools; touch tools/pyvenv.cfg')
  const compile = (check) =>
    repo.json(['plan', 'compile', 'x', '--check', check, '--scope', 'src', '--agent', 'right', '--referee', 'none'])
  for (const check of [
    `grep 42 '${repo.root}/src/value.txt'`,
    'cd ~/my\\ project && make',
    'make --directory="$HOME/my project"',
    `sh -c 'PYTHONPATH=/a:${repo.dir}/alias/src pytest'`,
  ]) {
    expect(await compile(check), check).toMatchObject({exit: 2, error: {code: 'absolute-check'}})
  }
  for (const check of [`ls '${repo.root}-data' ${repo.dir}`, `'${repo.root}/tools/bin/pytest'`, 'ls $PWD/src']) {
    expect(await compile(check), check).toMatchObject({exit: 0})
  }
})

describe('ignored files', () => {
  test('arrive if .worktreeinclude names them, and a check that misses one says so', async () => {
    const repo = project({right: `${RIGHT}; : > .gitignore`}, {files: {'.gitignore': '.env\n*.key\n'}})
    repo.write({'.env': 'PASSWORD=1\n', 'other.key': ''})
    const task = {checks: [`cat .env && test ! -e other.key && ${CHECK}`], scope: ['**']}
    const {winner, doubts} = await repo.contest(task)
    expect({winner, doubts}).toEqual({
      winner: null,
      doubts: [
        {doubt: expect.stringContaining('misses .env,'), resolvesIf: expect.stringContaining('.worktreeinclude')},
      ],
    })

    repo.write({'.worktreeinclude': '\ufeff# secrets\r\n.env\r\n'})
    expect(await repo.contest(task)).toMatchObject({winner: 'c1'})
    expect((await repo.werk(['plan', 'diff'])).stdout).not.toContain('PASSWORD')
  })

  test('are no part of a candidate, so code that needs one fails', async () => {
    const repo = project({right: RIGHT, hides: 'echo 42 > src/hidden; ln -sf hidden src/value.txt'})
    repo.write({'.git/info/exclude': 'hidden\n'})
    const run = await repo.contest()
    expect(outcomes(run)).toEqual(RIGHT_WINS)
    expect(run.doubts).toMatchObject([{doubt: expect.stringContaining('c2 was measured without its new src/hidden:')}])
  })

  test('have their secrets masked in all that a run stores', async () => {
    const shows = 'cat .env config/*; . ./.env; echo "got $DB_PASSWORD and $HOOK"'
    const files = {'.gitignore': '.env\nconfig\n', '.worktreeinclude': '.env\nconfig\n'}
    const repo = project({right: `${shows}; ${RIGHT}`, wrong: WRONG}, {files})
    repo.write({
      '.env':
        'export DB_PASSWORD="correct horse" # old\nSMTP_PASS=tiny\nHOOK=https://example.com/T0a1b2c3d4e5f6g7h8i9j0\nMODE=development\n',
      'config/local.json': '{"db": {"apiKey": "battery-staple"}}',
    })
    const {dir, winner, doubts} = await repo.contest({checks: [`${shows}; ${CHECK}`]})
    expect({winner, doubts}).toEqual({winner: 'c1', doubts: []})
    const stored = repo.sh(`find ${dir} -type f -exec cat {} +`)
    expect(stored).toContain('MODE=development')
    expect(stored).not.toMatch(/correct horse|tiny|T0a1b2|battery-staple/)
  })
})

describe('git', () => {
  async function expectLanding(repo, task = {}, cwd = repo.root) {
    expect(outcomes(await repo.contest({...task, cwd}))).toEqual(RIGHT_WINS)
    expect(await repo.json(['plan', 'land', '--commit'], {cwd})).toMatchObject({exit: 0})
    expect(repo.sh(`cd ${cwd}; git status --porcelain; git fsck --no-dangling --no-progress; cat src/value.txt`)).toBe(
      '42',
    )
  }

  test.each([
    ['shallow', '--depth 1'],
    ['partial', '--filter=blob:none'],
    ['sparse', '--sparse'],
    ['sparse and partial', '--sparse --filter=blob:none'],
  ])('a %s clone', async (_, flags) => {
    const repo = project({right: `git log --oneline && ${RIGHT}`, wrong: WRONG}, {files: {'far/away.txt': 'far\n'}})
    repo.sh(`echo more >> notes.txt; git commit -qam second; git tag v1; git config uploadpack.allowFilter true
      git clone -q ${flags} file://${repo.root} ../clone; cd ../clone; git sparse-checkout add src 2>/dev/null || true`)
    const cwd = join(repo.dir, 'clone')
    await expectLanding(repo, {checks: [CHECK, 'grep far far/away.txt', 'git describe --tags']}, cwd)
    expect(existsSync(join(cwd, 'far'))).toBe(!flags.includes('sparse'))
  })

  test('a change outside a sparse checkout lands, and the rest stays sparse', async () => {
    const repo = project(
      {right: `${RIGHT}; echo near > far/away.txt`, wrong: WRONG},
      {files: {'far/away.txt': 'far\n', 'far/other.txt': ''}},
    )
    repo.git('sparse-checkout', 'set', 'src')
    expect(outcomes(await repo.contest({scope: ['src', 'far']}))).toEqual(RIGHT_WINS)
    expect(await repo.json(['plan', 'land'])).toMatchObject({exit: 0})
    expect(repo.git('status', '--porcelain')).toBe(' M far/away.txt\n M src/value.txt')
    expect(existsSync(join(repo.root, 'far/other.txt'))).toBe(false)
    expect(await repo.json(['plan', 'undo'])).toMatchObject({exit: 0, paths: ['far/away.txt', 'src/value.txt']})
  })

  test('SHA-256 objects', async () => {
    const repo = project({right: `git status && ${RIGHT}`, wrong: WRONG})
    repo.sh('rm -rf .git; git init -q --object-format=sha256; git add -A; git commit -qm first')
    await expectLanding(repo)
  })

  test('submodules are there, nested ones too, and an edit in one is out of reach', async () => {
    const repo = project({right: RIGHT, wrong: `${WRONG}; echo 41 > lib/inner/wanted; touch lib/junk`})
    const add = 'git -c protocol.file.allow=always submodule -q'
    repo.sh(`for r in inner lib; do git init -q ../$r; done
      (cd ../inner; echo 42 > wanted; git add -A; git commit -qm i); (cd ../lib; ${add} add ../inner; git commit -qm l)
      ${add} add ../lib; ${add} update --init --recursive; git commit -qm lib`)
    await expectLanding(repo, {checks: ['cmp lib/inner/wanted src/value.txt && test ! -e lib/junk']})
    expect((await repo.json(['plan', 'status'])).doubts).toMatchObject([
      {doubt: expect.stringContaining('c2 lacks its edits to lib/junk, lib/inner/wanted:')},
    ])
  })

  test('uncommitted work in a submodule is part of the base', async () => {
    const repo = project({right: 'echo 43 > src/value.txt', wrong: RIGHT})
    repo.sh(`git init -q ../lib; (cd ../lib; echo 42 > wanted; git add -A; git commit -qm l)
      git -c protocol.file.allow=always submodule -q add ../lib; git commit -qm lib; echo 43 > lib/wanted`)
    expect(outcomes(await repo.contest({checks: ['cmp lib/wanted src/value.txt']}))).toEqual(RIGHT_WINS)
    expect(await repo.json(['plan', 'land'])).toMatchObject({paths: ['src/value.txt'], remeasured: false})
  })

  test("a filter from the repository's config, and CRLF line ends", async () => {
    const repo = project(
      {right: `${RIGHT}; echo open >> src/a.secret; git diff --quiet -- notes.txt`, wrong: WRONG},
      {files: {'.gitattributes': '*.secret filter=rot\nnotes.txt text eol=crlf\n'}},
    )
    repo.sh(
      `for way in clean smudge; do git config filter.rot.$way 'tr a-z n-za-m'; done; echo plain > src/a.secret; git add -A; git commit -qm secret`,
    )
    await expectLanding(repo, {checks: [CHECK, 'grep -x plain src/a.secret', `test $(wc -c < notes.txt) = 7`]})
    expect([repo.read('src/a.secret'), repo.git('show', 'HEAD:src/a.secret')]).toEqual(['plain\nopen\n', 'cynva\nbcra'])
  })

  test.runIf(findProgram('git-lfs'))('Git LFS', async () => {
    const repo = project({right: `${RIGHT}; echo new > src/new.bin`, wrong: WRONG})
    repo.sh(`git lfs install --local; git lfs track '*.bin'; echo big > src/old.bin; git add -A; git commit -qm lfs`)
    await expectLanding(repo, {
      checks: [CHECK, 'grep -x big src/old.bin', 'git diff --exit-code -- src/old.bin', 'git diff > /dev/null'],
    })
    expect(repo.read('src/new.bin')).toBe('new\n')
    expect(repo.git('lfs', 'ls-files', '--name-only')).toBe('src/new.bin\nsrc/old.bin')
    repo.git('lfs', 'fsck')
  })
})
