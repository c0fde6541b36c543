// Plain JavaScript, because it runs before anything is installed.
import {execFileSync} from 'node:child_process'
import {existsSync, mkdirSync, realpathSync, statSync, unlinkSync} from 'node:fs'
import {join} from 'node:path'

// `npm install -g git+…` builds in a temporary clone, and leaks `global` into the install that it runs there. That
// install then fetches no dependencies, and puts a link to the clone where the package is about to be unpacked.
const {npm_config_global_prefix: prefix = '', _PACOTE_NO_PREPARE_: isNested, WERK_INSTALLING} = process.env
const destination = join(prefix, 'lib/node_modules/werk')
const isTemporaryClone = process.cwd().includes('/_cacache/tmp/git-clone')
if (isTemporaryClone && !isNested && existsSync(destination) && realpathSync(destination) === process.cwd()) {
  unlinkSync(destination)
  mkdirSync(destination)
}

const modified = (path) => statSync(path, {throwIfNoEntry: false})?.mtimeMs ?? 0
const isCurrent = modified('node_modules/.package-lock.json') >= modified('package-lock.json')
// An install runs this script again, through `prepare`.
if (!existsSync('node_modules/.bin/bun') || !(isCurrent || WERK_INSTALLING)) {
  if (WERK_INSTALLING) throw new Error('npm did not install Bun, which builds werk.')
  execFileSync('npm', ['ci', '--include=dev', '--global=false', '--location=project', '--prefix', process.cwd()], {
    stdio: ['ignore', process.stderr, 'inherit'],
    env: {...process.env, WERK_INSTALLING: '1'},
  })
}
