import {shellQuote} from '../../words.ts'
import type {Folder} from '../folder.ts'
import type {Dependencies, InstallSteps} from '../stack.ts'

/** How one package manager runs things. Only `install` downloads a program that is missing. */
export interface Manager {
  readonly name: string
  readonly lockfiles: readonly string[]
  /** Files that show it is in use, where there is no lockfile. */
  readonly configs?: readonly string[]
  /** Runs a script. */
  readonly run: string
  /** Runs an installed program. */
  readonly exec: string
  /** Each copies: a hard link would let a write in a slot reach the shared store, and through it the user's checkout. */
  install(isLocked: boolean, folder: Folder): string
}

const NPM: Manager = {
  name: 'npm',
  lockfiles: ['package-lock.json', 'npm-shrinkwrap.json'],
  run: 'npm run',
  exec: 'npm exec --offline --no --',
  install: (isLocked) =>
    `npm ${isLocked ? 'ci' : 'install --no-package-lock'} --include=dev --prefer-offline --no-audit --no-fund`,
}

const MANAGERS: readonly Manager[] = [
  {
    name: 'pnpm',
    lockfiles: ['pnpm-lock.yaml'],
    configs: ['pnpm-workspace.yaml'],
    run: 'pnpm run',
    exec: 'pnpm exec',
    install: (isLocked) =>
      `pnpm install ${isLocked ? '--frozen-lockfile' : '--no-lockfile'} --prefer-offline --config.package-import-method=clone-or-copy`,
  },
  {
    name: 'bun',
    lockfiles: ['bun.lock', 'bun.lockb'],
    run: 'bun run',
    exec: 'bun run',
    install: (isLocked) => `bun install ${isLocked ? '--frozen-lockfile' : '--no-save'} --backend=copyfile`,
  },
  {
    name: 'yarn',
    lockfiles: ['yarn.lock'],
    configs: ['.yarnrc.yml'],
    run: 'yarn run',
    exec: 'yarn run',
    install: (isLocked, folder) =>
      folder.has('.yarnrc.yml')
        ? 'yarn install --immutable'
        : `yarn install ${isLocked ? '--frozen-lockfile' : '--no-lockfile'} --prefer-offline`,
  },
  NPM,
]

const NEEDS_PACKAGES = /"(?:(?:dev|optional)?[dD]ependencies"\s*:\s*\{\s*"|workspaces")/
const COPIED_PACKAGE = /"file:(?!.*\.tgz")|"injected"|injectWorkspace/

export const nodeDependencies: Dependencies = {
  inputs: [
    ...['package.json', ...MANAGERS.flatMap(({lockfiles}) => lockfiles), 'pnpm-workspace.yaml'],
    ...['.yarnrc*', '.npmrc', '.pnpmfile.*', 'bunfig.toml', 'patches/*', '.prisma'],
  ],
  folders: ['node_modules'],
  written: /node_modules|\.yarn(?:\/.+)?|\.pnp\.[\w.]+|\.husky\/_/,
  install(folder): InstallSteps {
    const manager = managerOf(folder)
    const isLocked = folder.has(...manager.lockfiles) !== undefined
    const needsPackages = folder.has('pnpm-workspace.yaml') ?? folder.mentions(NEEDS_PACKAGES, 'package.json')
    // Below the root, a package without a lockfile belongs to a workspace, which installs it.
    const isDue = folder.has('package.json') && (isLocked || (folder.path === '.' && needsPackages))
    return isDue ? [manager.install(isLocked, folder)] : []
  },
  copiesLocalPackages: (root) =>
    root.folders.some((folder) => managerOf(folder) !== NPM) &&
    root.folders.some((folder) => folder.mentions(COPIED_PACKAGE, 'package.json', 'pnpm-workspace.yaml')),
}

/** The `packageManager` field wins over a lockfile. It is not parsed, since a slot may hold a broken manifest. */
export function managerOf(folder: Folder): Manager {
  const declared = /"packageManager"\s*:\s*"(\w+)/.exec(folder.text('package.json'))?.[1]
  const byLockfile = MANAGERS.find(({lockfiles}) => folder.has(...lockfiles))
  const byConfig = MANAGERS.find(({configs = []}) => folder.has(...configs))
  return MANAGERS.find(({name}) => name === declared) ?? byLockfile ?? byConfig ?? NPM
}

/** Runs a line of shell as a script would be run, with the installed programs on PATH. */
export function asScript({name}: Manager, folder: Folder, line: string): string {
  if (name === 'yarn' && folder.lineage.some((each) => each.has('.yarnrc.yml'))) return `yarn exec ${shellQuote(line)}`
  const bins = folder.lineage.map((each) => `$PWD/${folder.pathTo(each)}/node_modules/.bin`.replace('/./', '/'))
  return `export PATH="${bins.join(':')}:$PATH"; ${line}`
}
