// Plain JavaScript, because it runs before anything is installed.
import {execFileSync} from 'node:child_process'
import {statSync} from 'node:fs'

const modified = (path) => statSync(path, {throwIfNoEntry: false})?.mtimeMs ?? 0
const hasBun = modified('node_modules/.bin/bun') > 0
const isCurrent = modified('node_modules/.package-lock.json') >= modified('package-lock.json')

// npm sets npm_command anew for each nested call, so this marker is what ends the recursion through `prepare`.
if (!(hasBun && (isCurrent || process.env.WERK_INSTALLING))) {
  // `npm install -g git+…` leaks `global` into its nested install, which then leaves this folder empty.
  execFileSync('npm', ['ci', '--include=dev', '--global=false', '--location=project', '--prefix', process.cwd()], {
    stdio: ['ignore', process.stderr, 'inherit'],
    env: {...process.env, WERK_INSTALLING: '1'},
  })
}
