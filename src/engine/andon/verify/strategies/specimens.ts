import {type Survey, surveyTargets} from '../../../mutation/survey.ts'
import {namedTargets} from '../../../mutation/targets.ts'
import type {Rig} from '../rig.ts'

/** The mutants of the places that a contract names. A file may be narrowed to lines, as in `src/a.ts:10-40`. */
export async function surveyPlaces(
  {request, files}: Rig,
  places: readonly string[],
): Promise<(Survey & {readonly files: readonly string[]}) | {readonly missing: string}> {
  const named: string[] = []
  for (const typed of places) {
    const [, place = '', lines = ''] = /^(.*?)(:\d+(?:-\d+)?)?$/s.exec(typed) ?? []
    const found = files.at(place, request.stages)
    if (found.length === 0) return {missing: `no file matches ${place}`}
    named.push(...found.map((file) => file + lines))
  }
  const {store} = request.pool
  const targets = await namedTargets(store, request.revision.tree, named)
  return {...(await surveyTargets(store, targets)), files: targets.map(({file}) => file)}
}
