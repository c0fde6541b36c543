import {shellQuote} from '../../words.ts'
import {dig, type Folder} from '../folder.ts'

/** How one package manager runs things. None of these downloads a program that is missing. */
export interface Manager {
  readonly name: string
  readonly lockfiles: readonly string[]
  /** Runs a script. */
  readonly run: string
  /** Runs an installed program. */
  readonly exec: string
}

const NPM: Manager = {
  name: 'npm',
  lockfiles: ['package-lock.json', 'npm-shrinkwrap.json'],
  run: 'npm run',
  exec: 'npm exec --offline --no --',
}

const MANAGERS: readonly Manager[] = [
  {name: 'pnpm', lockfiles: ['pnpm-lock.yaml', 'pnpm-workspace.yaml'], run: 'pnpm run', exec: 'pnpm exec'},
  {name: 'bun', lockfiles: ['bun.lock', 'bun.lockb'], run: 'bun run', exec: 'bun run'},
  {name: 'yarn', lockfiles: ['yarn.lock', '.yarnrc.yml'], run: 'yarn run', exec: 'yarn run'},
  NPM,
]

/** The `packageManager` field wins over a lockfile. */
export function managerOf(folder: Folder): Manager {
  const declared = String(dig(folder.data('package.json'), 'packageManager')).split('@')[0]
  const byLockfile = MANAGERS.find(({lockfiles}) => folder.has(...lockfiles))
  return MANAGERS.find(({name}) => name === declared) ?? byLockfile ?? NPM
}

/** Runs a line of shell as a script would be run, with the installed programs on PATH. */
export function asScript({name}: Manager, folder: Folder, line: string): string {
  if (name === 'yarn' && folder.lineage.some((each) => each.has('.yarnrc.yml'))) return `yarn exec ${shellQuote(line)}`
  const bins = folder.lineage.map((each) => `$PWD/${folder.pathTo(each)}/node_modules/.bin`.replace('/./', '/'))
  return `export PATH="${bins.join(':')}:$PATH"; ${line}`
}
