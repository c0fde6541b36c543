import {WerkError} from '../../../errors.ts'
import {describeCounts, describeSurvivors, groupSkipped} from '../../../mutation/describe.ts'
import {mutate} from '../../../mutation/mutate.ts'
import {maskSecrets} from '../../../secrets.ts'
import {someOf} from '../../../words.ts'
import type {Contract} from '../../contract/contract.ts'
import {type Outcome, outcomeOf, type Verdict} from '../proof.ts'
import type {Rig} from '../rig.ts'
import {surveyPlaces} from './specimens.ts'

const VERDICTS = {pass: 'green', fail: 'red', unmeasured: 'unknown', 'nothing-to-mutate': 'unknown'} as const

/** Strategy g: the wire's test has to notice every mutant of the code at the handoff. */
export async function proveByMutation(
  rig: Rig,
  {files, run: command}: NonNullable<Contract['mutation']>,
): Promise<Outcome> {
  const claim = `${command} catches every mutant of ${someOf(files)}`
  const survey = await surveyPlaces(rig, files)
  if ('missing' in survey) return outcomeOf([{claim, verdict: 'unknown', detail: survey.missing}])

  const {run, finding, ending} = await rig.run(command)
  const notes = groupSkipped(survey.skipped).map(({reason, files}) => `Not mutated, ${reason}: ${someOf(files)}`)
  notes.push(...survey.equivalent.map(({file, line, reason}) => `Declared equivalent at ${file}:${line}: ${reason}`))
  const outcome = (verdict: Verdict, detail: string): Outcome => ({
    ...outcomeOf([{claim, verdict, detail: maskSecrets(detail)}], [run]),
    notes,
  })
  // A test that fails as the code stands has found a fault at this wire, whatever mutants would show.
  if (finding !== 'passed') return outcome(finding === 'failed' ? 'red' : 'unknown', `without any mutant: ${ending}`)
  if (survey.specimens.length === 0) return outcome('unknown', 'there is nothing to mutate')

  try {
    const {pool, revision, usersOwn, logs, signal, onProgress} = rig.request
    const mutation = await mutate({
      ...{pool, revision, usersOwn, logs, signal, survey, scope: files.join(', ')},
      commands: async () => [{folder: '.', command}],
      onTried: ({file, line, status}, done, total) =>
        onProgress?.(`mutant ${done}/${total}, ${file}:${line}: ${status}`),
    })
    return outcome(
      VERDICTS[mutation.verdict],
      `${describeCounts(mutation)}\n${describeSurvivors(mutation.mutants)}`.trim(),
    )
  } catch (error) {
    if (error instanceof WerkError && error.code === 'no-baseline') return outcome('unknown', error.message)
    throw error
  }
}
