import {existsSync} from 'node:fs'
import {join} from 'node:path'
import {findRepo, type Repo} from '../git/repo.ts'
import {mainCheckout, mainRootOf, type Project} from '../project/project.ts'
import {mayExist} from '../store/links.ts'
import {ANDON_SETTINGS, type AndonSettings, DEFAULT_LEDGER, loadAndonSettings, parseAndonSettings} from './settings.ts'

export const DOC_FOLDERS = ['stages', 'gaps', 'evidence'] as const
export type DocFolder = (typeof DOC_FOLDERS)[number]
export const LOG = 'log.md'
/** Below `output_dir`. */
export const CONTRACTS_FOLDER = 'contracts'

/** Where the one ledger of a repository and all its worktrees is, or would be. */
export interface LedgerPlace {
  /** The main checkout. */
  readonly root: string
  readonly dir: string
  readonly settings: AndonSettings
}

export function ledgerPlaceOf(repo: Repo): LedgerPlace {
  return ledgerPlaceAt(mainCheckout(repo))
}

export function ledgerPlaceAt(root: string): LedgerPlace {
  const settings = loadAndonSettings(root)
  return {root, dir: join(root, settings.ledgerDir), settings}
}

/** The ledger that the hook enforces in a project, if any. Only a whole checkout, or a folder without git, has one. */
export function enforcedLedger(project: Project): LedgerPlace | undefined {
  const root = mainRootOf(project)
  if (!mayExist(join(root, DEFAULT_LEDGER)) && !mayExist(join(root, ANDON_SETTINGS))) return undefined
  if (!existsSync(join(project.root, '.git')) && findRepo(project.root) !== undefined) return undefined
  try {
    const place = ledgerPlaceAt(root)
    return place.settings.enforced && mayExist(`${place.dir}/`) ? place : undefined
  } catch {
    // Settings that cannot be read may hide a ledger. The guard reads them again, and says what is wrong.
    return {root, dir: join(root, DEFAULT_LEDGER), settings: parseAndonSettings('')}
  }
}
