// What the runs and plugins of a repository say about takt's markers.
import {WerkError} from '../../errors.ts'
import type {Repo} from '../../git/repo.ts'
import {fileNameOf} from '../../store/names.ts'
import {MARKER_FOLDER} from '../../takt/beat.ts'
import type {Origins} from '../../takt/report.ts'
import {loadRun, runIds} from '../record/runs.ts'
import {pluginFoldersOf} from './emit.ts'
import {beatsOfPlugins, markersOfPlugins} from './of-plugins.ts'

export function originsIn(repo: Repo): Origins {
  const folders = pluginFoldersOf(repo, undefined)
  const ofPlugins = markersOfPlugins(folders)
  const runs = new Set(runIds(repo))
  return {
    producerOf: (marker) => {
      const [folder, id = ''] = marker.split('/')
      const plugin = ofPlugins.get(marker)
      if (plugin !== undefined) return `the ${plugin} plugin`
      return folder === MARKER_FOLDER && runs.has(id) ? phaseThatWrites(repo, id, marker) : undefined
    },
    unenforced: beatsOfPlugins(folders).flatMap((fate): Origins['unenforced'] => {
      if ('omitted' in fate) return [{state: 'dropped', ...fate.omitted}]
      return 'problem' in fate ? [{state: 'refused', id: fate.problem.where, why: fate.problem.message}] : []
    }),
  }
}

function phaseThatWrites(repo: Repo, id: string, marker: string): string | undefined {
  try {
    const phase = loadRun(repo, id).workflow.phases.find((each) => marker.endsWith(`/${fileNameOf(each.marker)}`))
    return phase && `phase ${phase.id} of run ${id}`
  } catch (error) {
    // A run that cannot be read is for `plan status` to explain.
    if (error instanceof WerkError) return undefined
    throw error
  }
}
