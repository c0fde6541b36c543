import {constants, existsSync, globSync, lstatSync, readFileSync, realpathSync, writeFileSync} from 'node:fs'
import {cp} from 'node:fs/promises'
import {join} from 'node:path'
import {remove} from '../store/files.ts'
import {shellQuote} from '../words.ts'

export const VENV_NAMES = ['.venv', 'venv', 'env']

// Where a venv spells out its own path, or that of a project installed as editable.
const FILES_WITH_PATHS = [
  'pyvenv.cfg',
  'bin/*',
  'lib/*/site-packages/{*.pth,*.egg-link,_*.py,*.dist-info/direct_url.json}',
]
const LARGEST_SCRIPT = 1024 * 1024

/** The name of the virtual environment in a folder. */
export function venvIn(folder: string): string | undefined {
  return VENV_NAMES.find((name) => existsSync(join(folder, name, 'pyvenv.cfg')))
}

/** What is installed in a virtual environment. */
export function packagesIn(venv: string): string[] {
  return globSync('lib/*/site-packages/*', {cwd: venv})
    .filter((path) => !path.endsWith('__pycache__'))
    .sort()
}

/** Copies a venv from one checkout to another, and points its scripts and editable installs at the other. */
export async function copyVenv(venv: string, from: string, to: string): Promise<void> {
  const copy = join(to, venv)
  remove(copy)
  const options = {recursive: true, verbatimSymlinks: true, preserveTimestamps: true, mode: constants.COPYFILE_FICLONE}
  const source = realpathSync(join(from, venv))
  await cp(source, copy, options)

  const asBytes = (text: string): string => Buffer.from(text).toString('latin1')
  const whole = (path: string): string => `${RegExp.escape(asBytes(path))}(?![\\w.-])`
  const oldPath = new RegExp(`(${whole(source)})|${whole(from)}`, 'g')
  for (const path of globSync(FILES_WITH_PATHS, {cwd: copy}).map((name) => join(copy, name))) {
    const stats = lstatSync(path)
    if (!stats.isFile() || stats.size > LARGEST_SCRIPT) continue
    const text = readFileSync(path, 'latin1')
    const spelled = path.endsWith('.py') ? inPythonString : String
    const moved = text.replace(oldPath, (_, isVenv?: string) => asBytes(spelled(isVenv ? copy : to)))
    if (moved === text || text.includes('\0')) continue
    writeFileSync(path, shellQuote(copy) === copy ? moved : withQuotedVenv(moved, asBytes(copy)), 'latin1')
  }
}

function inPythonString(text: string): string {
  return text.replace(/['"\\\n]/g, (char) => `\\x${char.charCodeAt(0).toString(16).padStart(2, '0')}`)
}

/** A `#!` line ends at a space, and the quotes of a script that was written for another path may not do for this one. */
function withQuotedVenv(script: string, venv: string): string {
  const path = `["']?${RegExp.escape(venv)}`
  const launch = new RegExp(`^#!(?:/bin/sh\n'''exec' )?${path}/bin/([\\w.]+)["']?(?: "\\$0" "\\$@"\n' ''')?`)
  return script
    .replace(launch, (_, python: string) => `#!/bin/sh\n'''exec' "\${0%/*}/${python}" "$0" "$@"\n' '''`)
    .replace(new RegExp(`(?<=VIRTUAL_ENV=(?:\\$\\(cygpath )?)${path}["']?`, 'g'), () => shellQuote(venv))
}
