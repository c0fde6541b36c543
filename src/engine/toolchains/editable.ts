import {existsSync, readFileSync, realpathSync, statSync} from 'node:fs'
import {basename, dirname, join, resolve} from 'node:path'
import {execa} from 'execa'
import {git} from '../git/git.ts'
import {type Env, findProgram, isProgram} from '../process/environment.ts'
import {pathsNamedIn} from '../process/named-paths.ts'

const PYTHON = /^(?:python|pypy)[\d.]*t?$/
const MANIFESTS = ['pyproject.toml', 'setup.py', 'setup.cfg']
const LARGEST_LAUNCHER = 16 * 1024

const PRINT_IMPORT_PATHS = `
import os, sys
paths = list(sys.path)
for name, module in list(sys.modules.items()):
    if name.startswith("__editable__"):
        paths += [os.path.dirname(path) for path in getattr(module, "MAPPING", {}).values()]
print("\\n".join(os.path.realpath(path) for path in paths if path))
`

/** The folders of a checkout that the Pythons behind some commands import from, because they are installed as editable. */
export type EditableFinder = (commands: readonly string[], env: Env) => Promise<string[]>

/** Each Python is asked once, and only if the checkout holds any Python. */
export async function editableFinder(checkout: string): Promise<EditableFinder> {
  const tracked = ['*.py', ...MANIFESTS.map((name) => `*${name}`)]
  const isPython =
    MANIFESTS.some((name) => existsSync(join(checkout, name))) ||
    (await git(['ls-files', '--', ...tracked], {cwd: checkout})) !== ''
  const answers = new Map<string, Promise<string[]>>()

  return async (commands, env) => {
    if (!isPython) return []
    const words = ['python3', 'python', ...commands.flatMap((command) => pathsNamedIn(command, env))]
    const paths = words.flatMap((word) =>
      word.includes('/') ? [resolve(checkout, word)] : (findProgram(word, env.PATH) ?? []),
    )
    const folders = [...new Set(paths.flatMap(pythonsBehind))].map((python) => {
      const answer = answers.get(python) ?? importedFrom(checkout, python, env)
      answers.set(python, answer)
      return answer
    })
    return [...new Set((await Promise.all(folders)).flat())]
  }
}

/** A path may be a Python, a script that starts one, or a part of an environment that has one. */
function pythonsBehind(path: string): string[] {
  if (!existsSync(path)) return []
  const stats = statSync(path)
  if (stats.isDirectory()) return ['python', 'bin/python'].flatMap((name) => pythonAt(join(path, name)))
  if (PYTHON.test(basename(path))) return pythonAt(path)
  const home = dirname(realpathSync(path))
  if (existsSync(join(home, '../pyvenv.cfg'))) return pythonAt(join(home, 'python'))
  const isLauncher = stats.isFile() && stats.size <= LARGEST_LAUNCHER && isProgram(path)
  return isLauncher ? pythonAt(/^#! *(\/\S+)/.exec(readFileSync(path, 'utf8'))?.[1] ?? '') : []
}

function pythonAt(path: string): string[] {
  return PYTHON.test(basename(path)) && isProgram(path) ? [path] : []
}

async function importedFrom(checkout: string, python: string, env: Env): Promise<string[]> {
  const options = {cwd: checkout, env, extendEnv: false, reject: false, stdin: 'ignore'} as const
  const {stdout = ''} = await execa(python, ['-B', '-c', PRINT_IMPORT_PATHS], options)
  return stdout.split('\n').filter((path) => `${path}/`.startsWith(`${checkout}/`) && !path.includes('site-packages'))
}
