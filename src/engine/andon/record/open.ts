import {realpathSync} from 'node:fs'
import {EXIT, WerkError} from '../../errors.ts'
import {findRepo, type Repo} from '../../git/repo.ts'
import {type LedgerPlace, ledgerPlaceAt, ledgerPlaceOf} from '../../ledger/place.ts'
import {ANDON_SETTINGS} from '../../ledger/settings.ts'
import {projectsAround} from '../../project/project.ts'
import {isFolder} from '../../store/links.ts'

/** The checkout that a command was typed in, and its ledger. Without git, a ledger can be read and decided on. */
export interface Andon {
  readonly repo: Repo | undefined
  readonly place: LedgerPlace
}

/** What every andon command starts with. */
export function openAndon(folder: string): Andon {
  const repo = findRepo(folder)
  const place = repo === undefined ? placeWithoutGit(realpathSync(folder)) : ledgerPlaceOf(repo)
  if (place.settings.enabled) return {repo, place}
  throw new WerkError('andon is disabled in this repository', {
    code: 'andon-disabled',
    hint: `To use it, remove "enabled: false" from ${ANDON_SETTINGS}. The hook has a switch of its own there, "enforcement".`,
    exit: EXIT.refused,
  })
}

function placeWithoutGit(folder: string): LedgerPlace {
  const places = projectsAround(folder).map(({root}) => ledgerPlaceAt(root))
  return places.find(({dir}) => isFolder(dir)) ?? ledgerPlaceAt(folder)
}
