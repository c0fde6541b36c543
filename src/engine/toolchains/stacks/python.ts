import {existsSync} from 'node:fs'
import {join, posix} from 'node:path'
import {findProgram} from '../../process/environment.ts'
import {asOperand, shellQuote} from '../../words.ts'
import {dig, type Folder} from '../folder.ts'
import {isOwnCode} from '../layout.ts'
import {VENV_NAMES, venvIn} from '../python.ts'
import {type Proposal, type Proposals, type Stack, when} from '../stack.ts'
import {pythonDependencies} from './python-dependencies.ts'

const MARKERS = /^(?:pyproject\.toml|setup\.(?:py|cfg)|requirements[\w.-]*\.txt|Pipfile|manage\.py|pytest\.ini)$/
const TEST_FILE = /(?:^|\/)(?:test_[^/]*|[^/]+_test|tests?)\.py$/
const RUNNERS = {'poetry.lock': 'poetry', 'pdm.lock': 'pdm', Pipfile: 'pipenv'}

export const python: Stack = {
  name: 'Python',
  markers: MARKERS,
  isLoose: true,
  programs: ['python3', 'python', 'pytest', 'mypy', 'pyright', 'ruff', 'flake8', 'pylint', 'uv', 'poetry', 'tox'],
  variables: ['VIRTUAL_ENV', 'CONDA_PREFIX', 'PYENV_VERSION', 'PYTHONPATH', 'PYTEST_ADDOPTS'],
  installed: [
    ...VENV_NAMES.flatMap((venv) => [`${venv}/bin/python`, `${venv}/lib/*/site-packages`]),
    ...['~/.pyenv/version', '~/.pyenv/versions/*/lib/*/site-packages', '~/.local/lib/*/site-packages'],
    '~/.cache/pypoetry/virtualenvs/*/lib/*/site-packages',
  ],
  dependencies: pythonDependencies,
  notInstalled(folder, output): string | undefined {
    const missing = /No module named '(\w+)'/.exec(output)?.[1]
    if (missing === undefined) return undefined
    const required = new RegExp(`(?:^|["'])${missing.replaceAll('_', '[-_]')}(?![\\w.-])`, 'im')
    const manifest = folder.mentions(required, ...folder.names.filter((name) => MARKERS.test(name)))
    return manifest && `${missing}, which ${manifest} names, is not installed`
  },
  detect(folder, nested): Proposals {
    const pyproject = folder.data('pyproject.toml')
    const section = (tool: string): string | undefined =>
      dig(pyproject, 'tool', tool) === undefined
        ? folder.mentions(new RegExp(`^\\[(?:tool:)?${tool}\\]`, 'm'), 'setup.cfg', 'tox.ini')
        : `[tool.${tool}] in pyproject.toml`
    const tool = toolsOf(folder)
    // stubtest reads mypy's settings too, in projects whose code mypy itself would not pass.
    const runs = (tool: RegExp): string | undefined =>
      folder.mentions(tool, 'Makefile', 'tox.ini') ?? folder.ciRuns(tool)
    const isForStubs = runs(/\bstubtest\b/) && !runs(/\bmypy\b(?!\.stubtest)/)
    const mypy = !isForStubs && (folder.has('mypy.ini', '.mypy.ini') ?? section('mypy'))
    const namesFiles = folder.mentions(
      /^\[mypy\]\n(?:(?!\[).*\n)*?(?:files|packages|modules)\s*=/m,
      'mypy.ini',
      '.mypy.ini',
      'setup.cfg',
    )
    const mypyTarget =
      namesFiles || ['files', 'packages', 'modules'].some((key) => dig(pyproject, 'tool', 'mypy', key)) ? '' : ' .'
    const ruff = folder.has('ruff.toml', '.ruff.toml') ?? section('ruff')
    return [
      when(mypy, 'typecheck', tool('mypy') + mypyTarget),
      when(
        !onlyVerifiesTypes(folder) && (folder.has('pyrightconfig.json') ?? section('pyright')),
        'typecheck',
        tool('pyright'),
      ),
      when(ruff, 'lint', `${tool('ruff')} check --no-fix .`),
      when(ruff && folder.ciRuns(/ruff[ -]format/), 'lint', `${tool('ruff')} format --check .`),
      when(
        folder.has('.flake8') ?? section('flake8'),
        'lint',
        `${tool('flake8')} --extend-exclude=${VENV_NAMES.join(',')}`,
      ),
      when(
        folder.has('.pylintrc', 'pylintrc'),
        'lint',
        `${tool('pylint')} --recursive=y --ignore=${VENV_NAMES.join(',')} .`,
      ),
      testRunner(folder, nested, folder.has('pytest.ini', 'conftest.py') ?? section('pytest')),
    ]
  },
}

/** `pyright --verifytypes` reads pyright's settings too, in projects whose code pyright itself would not pass. */
function onlyVerifiesTypes(folder: Folder): boolean {
  const runs = (command: RegExp): boolean =>
    (folder.mentions(command, 'pyproject.toml', 'Makefile', 'tox.ini') ?? folder.ciRuns(command)) !== undefined
  return (
    runs(/\bpyright\b.*--verifytypes/) && !runs(/(?:\["|^[ \t]*|\brun:? |\bid: )pyright(?:[" ]|$)(?!.*--verifytypes)/m)
  )
}

function testRunner(folder: Folder, nested: readonly Folder[], pytestConfig: string | undefined): Proposal | undefined {
  const others = nested.map((each) => folder.pathTo(each))
  const isOwn = (file: string): boolean =>
    isOwnCode(file) &&
    !others.some((other) => file.startsWith(`${other}/`)) &&
    (folder.find(MARKERS) !== undefined || /^(?:tests?\/|[^/]+$)/.test(file))
  const tests = folder.files.filter((file) => file.endsWith('.py') && TEST_FILE.test(file) && isOwn(file))
  if (tests.length === 0 && (pytestConfig === undefined || others.length > 0)) return undefined

  const python = toolsOf(folder)('python3')
  const manifests = folder.names.filter((name) => MARKERS.test(name))
  const isDjango = folder.has('manage.py') !== undefined
  const homes = new Set(tests.map((file) => file.replace(/\/.*|^[^/]+$/, '') || '.'))
  // unittest would pass over plain functions, and over folders that are not packages, and still exit 0.
  const beyondUnittest =
    folder.mentions(/^(?:async )?def test|^class Test\w*(?:\(\))?:|^(?:import|from) pytest\b/m, ...tests) ??
    (isDjango ? undefined : tests.find((file) => homes.size > 1 || !isDiscoverable(folder, file)))
  const pytest = pytestConfig ?? folder.mentions(/\bpytest\b/, ...manifests) ?? beyondUnittest
  const ignored = others.map((other) => ` --ignore=${shellQuote(other)}`).join('')
  if (pytest !== undefined) return when(pytest, 'unit', `${python} -m pytest -q${ignored}`)
  if (isDjango) return when('manage.py', 'unit', `${python} manage.py test --noinput`)

  const [home = '.'] = homes
  const start = home === '.' || folder.has(`${home}/__init__.py`) ? '' : ` -s ${asOperand(home)}`
  return when(tests[0], 'unit', `${python} -m unittest discover${start}`)
}

function isDiscoverable(folder: Folder, file: string): boolean {
  const parent = posix.dirname(file)
  const isReached = (path: string): boolean =>
    !path.includes('/') || (folder.has(`${path}/__init__.py`) !== undefined && isReached(posix.dirname(path)))
  return posix.basename(file).startsWith('test') && isReached(parent)
}

/** How to start a program of the project's environment. One that the environment lacks is looked for on PATH. */
function toolsOf(folder: Folder): (program: string) => string {
  for (const home of folder.lineage) {
    const venv = venvIn(home.onDisk)
    if (venv === undefined) continue
    const bin = posix.join(folder.pathTo(home), venv, 'bin')
    return (program) => (existsSync(join(folder.onDisk, bin, program)) ? `${bin}/${program}` : program)
  }
  const runner = Object.entries(RUNNERS).find(([file, program]) => folder.has(file) && findProgram(program))?.[1]
  return (program) => (runner === undefined ? program : `${runner} run ${program}`)
}
