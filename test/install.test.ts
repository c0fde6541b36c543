/** @module-tag slow */
import {cpSync, existsSync, readFileSync} from 'node:fs'
import {join} from 'node:path'
import {execa} from 'execa'
import {expect, test} from 'vitest'
import {CHECK, project, RIGHT} from './support/plans.ts'
import {PROJECT, scratchEnv, tempDir} from './support/sandbox.ts'

/** npm as the developer has set it up, for its registry and cache, but not as the script that runs these tests. */
function npm(args, cwd, more = {}) {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^npm_/.test(name)))
  const {PATH} = scratchEnv(tempDir())
  return execa('npm', args, {cwd, extendEnv: false, env: {...env, PATH, npm_config_prefer_offline: 'true', ...more}})
}

/** The project's files as they are now, committed in a new repository. */
async function freshClone() {
  const dir = tempDir()
  const root = join(dir, 'werk')
  const {stdout} = await execa('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {cwd: PROJECT})
  for (const path of stdout.split('\0').filter((each) => each && existsSync(join(PROJECT, each)))) {
    cpSync(join(PROJECT, path), join(root, path))
  }
  await execa('sh', ['-c', 'git init -q && git add -A && git commit -qm werk'], {
    cwd: root,
    env: scratchEnv(dir),
    extendEnv: false,
  })
  return root
}

async function expectWorkingInstall(spec) {
  const repo = project({right: RIGHT})
  const prefix = join(repo.dir, 'global')
  await npm(['install', '--global', '--prefix', prefix, spec], repo.dir)

  const start = readFileSync(join(prefix, 'bin/werk')).subarray(0, 4).toString('hex')
  expect(['7f454c46', 'cffaedfe'], 'ELF or Mach-O').toContain(start)
  repo.sh(`PATH=${prefix}/bin:$PATH
    werk plan compile 'make it 42' --check '${CHECK}' --scope src --agent right --referee none
    werk plan run; werk plan land`)
  expect(repo.read('src/value.txt')).toBe('42\n')
}

test('installed from a packed file, werk is the native executable and runs the main job', async () => {
  const dir = tempDir()
  const {stdout} = await npm(['pack', '--silent', '--pack-destination', dir], PROJECT)
  await expectWorkingInstall(join(dir, stdout.split('\n').at(-1)))
})

test('installed from a git URL, likewise', async () => {
  await expectWorkingInstall(`git+file://${await freshClone()}`)
})

test('on a fresh clone, npm start sets everything up and runs the example', async () => {
  const {stdout} = await npm(['start'], await freshClone(), {TMPDIR: tempDir()})
  expect(stdout).toMatch(/c1 +★ winner +✓ met +✓ met[\s\S]+c2 +✗ rejected +✗ NOT met +✓ met[\s\S]+c3 +\? unmeasured/)
  expect(stdout).toContain('Landed c1')
  expect(stdout).toContain('scripts, not models')
})
