import {constants, existsSync, globSync, lstatSync, readFileSync, realpathSync, writeFileSync} from 'node:fs'
import {cp} from 'node:fs/promises'
import {join} from 'node:path'
import {remove} from '../store/files.ts'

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
    const moved = text.replace(oldPath, (_, isVenv?: string) => asBytes(isVenv ? copy : to))
    if (moved !== text && !text.includes('\0')) writeFileSync(path, moved, 'latin1')
  }
}
