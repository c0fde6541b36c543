// Ties evidence to what it was measured on.

import {existsSync} from 'node:fs'
import {join} from 'node:path'
import {type ObjectStore, temporaryStore} from '../../git/object-store.ts'
import type {Repo} from '../../git/repo.ts'
import {copyOfUserIndex, recordWorkTree, snapshot} from '../../git/snapshot.ts'
import {entriesIn} from '../../git/trees.ts'
import type {AndonSettings} from '../../ledger/settings.ts'
import {type StagePaths, stageMatcher} from '../../ledger/stream.ts'
import {sha256} from '../../store/hash.ts'

/** The files of one git tree, without andon's own. */
export class TreeContent {
  private constructor(private readonly entries: readonly {readonly path: string; readonly line: string}[]) {}

  static async of(
    store: ObjectStore,
    tree: string,
    {ledgerDir}: Pick<AndonSettings, 'ledgerDir'>,
  ): Promise<TreeContent> {
    const entries = await entriesIn(store, tree)
    return new TreeContent(entries.filter(({path}) => !path.startsWith(`${ledgerDir}/`)))
  }

  /** As the working tree is now, uncommitted work included. */
  static async ofCheckout(repo: Repo, settings: Pick<AndonSettings, 'ledgerDir'>): Promise<TreeContent> {
    using store = temporaryStore(repo)
    if (existsSync(join(repo.root, '.gitmodules')))
      return await TreeContent.of(store, (await snapshot(store)).tree, settings)
    // Without submodules this is a snapshot's tree, less the cost of storing a ledger that is not committed.
    const isNoise = (path: string): boolean => path.startsWith(`${settings.ledgerDir}/`)
    using index = copyOfUserIndex(store)
    const tree = await recordWorkTree(store, index, {isNoise})
    return await TreeContent.of(store, tree, settings)
  }

  filesOf(...stages: readonly StagePaths[]): string[] {
    return this.entries.map(({path}) => path).filter(stageMatcher(...stages))
  }

  /** It changes when any file of these stages does. Undefined if they have none. */
  fingerprint(...stages: readonly StagePaths[]): string | undefined {
    const isTheirs = stageMatcher(...stages)
    const lines = this.entries.filter(({path}) => isTheirs(path)).map(({line}) => line)
    return lines.length === 0 ? undefined : fingerprintOf(lines.join('\0'))
  }
}

export function fingerprintOf(text: string): string {
  return `sha256-${sha256(text).slice(0, 24)}`
}
