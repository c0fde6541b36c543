import {existsSync, readFileSync} from 'node:fs'
import {dirname, join} from 'node:path'
import {findProgram} from '../process/environment.ts'
import {venvIn} from './python.ts'

/** One step that puts a project's dependencies into a fresh checkout. `folder` is relative to its root. */
export type Install =
  | {readonly kind: 'command'; readonly folder: string; readonly command: string}
  | {readonly kind: 'copy-venv'; readonly folder: string; readonly venv: string}

/** Git pathspecs for the files that decide what gets installed, at any depth. */
export const INSTALL_INPUTS = [
  ...['package.json', 'package-lock.json', 'npm-shrinkwrap.json', 'pnpm-lock.yaml', 'pnpm-workspace.yaml'],
  ...['yarn.lock', '.yarnrc*', '.npmrc', '.pnpmfile.*', 'bun.lock*', 'bunfig.toml', 'patches/*', '.prisma'],
  ...['pyproject.toml', 'setup.py', 'setup.cfg', 'requirements*.txt', 'uv.lock', 'poetry.lock', 'Pipfile*'],
  ...['Gemfile*', 'composer.json', 'composer.lock', 'mix.exs', 'mix.lock'],
].map((name) => `*${name}`)

/** What an install writes that depends on those files alone, and so can stay from one tree to the next. */
export const DEPENDENCY_PATH =
  /(?:^|\/)(?:node_modules|\.?venv|env|vendor|deps|\.bundle|\.yarn(?:\/.+)?|\.pnp\.[\w.]+|[^/]+\.egg-info|\.husky\/_)\/?$/

interface Installer {
  readonly lockfiles: readonly string[]
  readonly command: string
  /** Passed over when this program is not installed, because the environment may have been made another way. */
  readonly ifPresent?: string
}

// Each copies: a hard link would let a write in a slot reach the shared store, and through it the user's checkout.
const NODE: readonly Installer[] = [
  {
    lockfiles: ['pnpm-lock.yaml'],
    command: 'pnpm install --frozen-lockfile --prefer-offline --config.package-import-method=clone-or-copy',
  },
  {lockfiles: ['bun.lock', 'bun.lockb'], command: 'bun install --frozen-lockfile --backend=copyfile'},
  {lockfiles: ['.yarnrc.yml'], command: 'yarn install --immutable'},
  {lockfiles: ['yarn.lock'], command: 'yarn install --frozen-lockfile --prefer-offline'},
  {
    lockfiles: ['package-lock.json', 'npm-shrinkwrap.json'],
    command: 'npm ci --include=dev --prefer-offline --no-audit --no-fund',
  },
]
const NODE_UNLOCKED = 'npm install --no-package-lock --include=dev --prefer-offline --no-audit --no-fund'

const PYTHON: readonly Installer[] = [
  {lockfiles: ['uv.lock'], command: 'uv sync --frozen --inexact --link-mode=copy', ifPresent: 'uv'},
  {lockfiles: ['poetry.lock'], command: 'POETRY_VIRTUALENVS_IN_PROJECT=true poetry install', ifPresent: 'poetry'},
  {lockfiles: ['Pipfile.lock'], command: 'PIPENV_VENV_IN_PROJECT=1 pipenv sync --dev', ifPresent: 'pipenv'},
]

const OTHERS: readonly Installer[] = [
  {lockfiles: ['Gemfile.lock'], command: 'bundle check || bundle install', ifPresent: 'bundle'},
  {lockfiles: ['composer.json'], command: 'composer install --no-interaction', ifPresent: 'composer'},
  {lockfiles: ['mix.exs'], command: 'mix deps.get', ifPresent: 'mix'},
]

export interface Project {
  /** The tree to install for. */
  readonly root: string
  /** The user's checkout, which shows what they have installed. */
  readonly checkout: string
  /** The paths in the tree that match `INSTALL_INPUTS`. */
  readonly inputs: readonly string[]
}

/** The installs for the root, and for each folder below it that has a lockfile or a venv and is installed by the user. */
export function detectInstalls(project: Project): Install[] {
  const folders = new Set(['.', ...project.inputs.map((path) => dirname(path))])
  return [...folders].flatMap((folder) => installsIn(project, folder))
}

export function describeInstall(install: Install): string {
  if (install.kind === 'copy-venv') return `a copy of your ${join(install.folder, install.venv)}`
  return install.folder === '.' ? install.command : `in ${install.folder}: ${install.command}`
}

/** Whether an installer other than npm copies local packages, so that what it installs depends on their source. */
export function copiesLocalPackages({root, inputs}: Project): boolean {
  const manifests = inputs.filter((path) => /(?:^|\/)(?:package\.json|pnpm-workspace\.yaml)$/.test(path))
  const isNpm = !inputs.some((path) => /(?:pnpm-lock\.yaml|yarn\.lock|bun\.lockb?)$/.test(path))
  return (
    !isNpm && manifests.some((path) => /"file:(?!.*\.tgz")|"injected"|injectWorkspace/.test(textOf(join(root, path))))
  )
}

function installsIn({root, checkout, inputs}: Project, folder: string): Install[] {
  const has = (name: string): boolean => existsSync(join(root, folder, name))
  const applies = ({lockfiles, ifPresent}: Installer): boolean =>
    lockfiles.some(has) && (ifPresent === undefined || findProgram(ifPresent) !== undefined)
  const isRoot = folder === '.'
  const userHas = (name: string): boolean => isRoot || existsSync(join(checkout, folder, name))
  const venv = venvIn(join(checkout, folder))

  const node = has('package.json') && userHas('node_modules') ? NODE.find(applies)?.command : undefined
  const unlocked = isRoot && node === undefined && needsPackages(join(root, 'package.json')) ? NODE_UNLOCKED : undefined
  const python = isRoot || venv !== undefined ? PYTHON.find(applies)?.command : undefined
  // A copied venv has what the user's requirements ask for. This tree may ask for more.
  const requirements = inputs
    .filter((path) => venv && !python && dirname(path) === folder && /(?:^|\/)requirements[\w.-]*\.txt$/.test(path))
    .filter((path) => textOf(join(root, path)) !== textOf(join(checkout, path)))
    .map((path) => `${venv}/bin/python -m pip install -r ${path.slice(path.lastIndexOf('/') + 1)}`)
  const others = isRoot ? OTHERS.filter(applies).map(({command}) => command) : []

  const commands = [node, unlocked, python, ...requirements, ...others].filter((command) => command !== undefined)
  return [
    ...(venv === undefined ? [] : [{kind: 'copy-venv', folder, venv} as const]),
    ...commands.map((command) => ({kind: 'command', folder, command}) as const),
  ]
}

function needsPackages(manifest: string): boolean {
  return /"(?:(?:dev|optional)?[dD]ependencies"\s*:\s*\{\s*"|workspaces")/.test(textOf(manifest))
}

function textOf(path: string): string {
  return existsSync(path) ? readFileSync(path, 'utf8') : ''
}
