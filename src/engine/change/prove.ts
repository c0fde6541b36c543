// Shows that the new tests can fail, before the change is made.
import {describeReading} from '../checks/finding.ts'
import {probeBase} from '../contest/measure.ts'
import {EXIT, WerkError} from '../errors.ts'
import type {Proof} from '../evidence/proof.ts'
import {pathsIn} from '../git/trees.ts'
import {describeSurvivors} from '../mutation/describe.ts'
import {languageOfFile} from '../mutation/languages.ts'
import {mutantSchema} from '../mutation/mutant.ts'
import {type Survey, surveyTargets} from '../mutation/survey.ts'
import {namedTargets} from '../mutation/targets.ts'
import {isTestFile} from '../toolchains/test-files.ts'
import {someOf} from '../words.ts'
import {mutateFor} from './measure.ts'
import type {Session} from './session.ts'
import type {Failure, Work} from './state.ts'

export async function proveTests(session: Session): Promise<void> {
  const {drafts} = session.state
  const draft = drafts.at(-1)
  if (draft === undefined) return
  const found = await proofOf(session, draft)
  session.save('how' in found ? {proof: found} : {drafts: drafts.with(-1, {...draft, failure: found})})
}

async function proofOf(session: Session, draft: Work): Promise<Proof | Failure> {
  const tests = draft.paths
  if (tests.length > 0) {
    const {results, byproducts} = await probeBase(session, 'tests', draft.revision)
    session.save({byproducts: [...new Set([...session.state.byproducts, ...byproducts])]})
    const red = results.find(({finding}) => finding !== 'passed')
    if (red?.finding === 'no-service' || red?.finding === 'not-prepared') {
      const hint = `Put that right, then run the same command again. The output is in ${red.log}`
      throw new WerkError(`The tests cannot run: ${describeReading(red, red.exit)}`, {
        code: 'tests-unmeasured',
        hint,
        exit: EXIT.unmeasured,
      })
    }
    if (red?.finding === 'no-tests') return refusal(`with these files, "${red.command}" runs no test`, red.tail)
    if (red !== undefined) return {how: 'red', tests, command: red.command, output: red.tail}
  }
  const sources = await sourcesOf(session, draft)
  const {store} = session.pool
  const survey = await surveyTargets(store, await namedTargets(store, draft.revision.tree, sources))
  if (survey.specimens.length > 0) return byMutation(session, draft, sources, survey)
  return refusal(
    tests.length === 0
      ? 'no test file was written'
      : 'the tests pass without the change, and no source was named that a fault could be put into',
  )
}

/** The new tests get credit only for a mutant that the earlier ones let through. */
async function byMutation(
  session: Session,
  {paths: tests, revision}: Work,
  sources: string[],
  survey: Survey,
): Promise<Proof | Failure> {
  const scope = sources.join(', ')
  session.onProgress(`The tests pass, so they are tried on mutants of ${someOf(sources)}`)
  const {mutants, verdict} = await mutateFor(session, {revision: session.state.base, survey, scope})
  if (verdict === 'pass')
    return {how: 'covered', tests, sources, caught: mutants.filter(({status}) => status !== 'unviable').length}

  const specimens = survey.specimens.filter((_, at) => mutants[at]?.status === 'survived')
  const again =
    tests.length > 0 ? (await mutateFor(session, {revision, survey: {...survey, specimens}, scope})).mutants : mutants
  const caught = tests.length > 0 ? again.find(({status}) => status === 'caught') : undefined
  if (caught !== undefined)
    return {how: 'mutant', tests, mutant: mutantSchema.parse(caught), output: caught.output ?? ''}
  return refusal(`no new test fails, even with these faults put into ${someOf(sources)}`, describeSurvivors(again))
}

/** The user's choice, or else the source files that the description and the test writer name. */
async function sourcesOf({sources, task, pool}: Session, {said, revision}: Work): Promise<string[]> {
  if (sources.length > 0) return [...sources]
  const words = new Set(
    `${task.statement} ${said}`.split(/[\s"'`,;:()*]+/).map((word) => word.replace(/^\.\/|\.+$/g, '')),
  )
  const paths = await pathsIn(pool.store, revision.tree)
  return paths.filter((path) => words.has(path) && languageOfFile(path) !== undefined && !isTestFile(path))
}

function refusal(summary: string, output = ''): Failure {
  return {kind: 'tests', summary, output}
}
