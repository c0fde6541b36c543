import {findRepo} from '../../engine/git/repo.ts'
import {type Diagnosis, diagnose} from '../../engine/onboarding/doctor.ts'
import {findIn, rootProject} from '../../engine/project/project.ts'
import {DECLARATION, loadDeclaration} from '../../engine/takt/declaration.ts'
import {count} from '../../engine/words.ts'
import {probeHooks} from './probe.ts'

/** The guards' part of `werk doctor`: whether the beats can be read, and whether a hook really enforces them. */
export async function examineGuards(folder: string): Promise<Diagnosis[]> {
  const repo = findRepo(folder)
  const project = repo && rootProject(repo)
  const declared = project && findIn(project, DECLARATION) ? [project] : []
  const beats = declared.map((each) =>
    diagnose('beats', async () => ({status: 'ok', detail: count(loadDeclaration(each).beats.length, 'beat')})),
  )
  const hooks = (await probeHooks(folder)).map(({agent, file, live, problem, caveat}): Diagnosis => {
    const status = live ? (caveat ? 'warning' : 'ok') : 'problem'
    return {name: `hook ${agent}`, status, detail: `${live ? 'live' : 'not live'}, in ${file}`, hint: problem ?? caveat}
  })
  const missing: Diagnosis =
    declared.length > 0
      ? {
          name: 'hook',
          status: 'warning',
          detail: 'not installed, so no agent is held to the beats',
          hint: 'Run: werk hook install',
        }
      : {name: 'hook', status: 'ok', detail: 'not installed, and "plan" does not need it'}
  return [...(await Promise.all(beats)), ...(hooks.length > 0 ? hooks : [missing])]
}
