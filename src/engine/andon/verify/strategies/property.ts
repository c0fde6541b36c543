import {commitTree, type Revision, withChanges, writeBlob} from '../../../git/trees.ts'
import {diffOf} from '../../../mutation/describe.ts'
import {applyEdit} from '../../../mutation/mutant.ts'
import type {Specimen} from '../../../mutation/survey.ts'
import {maskSecrets} from '../../../secrets.ts'
import {remove} from '../../../store/files.ts'
import {makeTempDir} from '../../../store/temp.ts'
import {clip, count, someOf} from '../../../words.ts'
import type {Contract} from '../../contract/contract.ts'
import {type Outcome, outcomeOf, type Run, type Verdict} from '../proof.ts'
import {type Rig, wholeOutput} from '../rig.ts'
import {lostResults} from './lost-results.ts'
import type {PropertyLibrary} from './property-libraries.ts'
import {surveyPlaces} from './specimens.ts'

const MOST_MUTANTS_OF_A_KIND = 15
// On top of some times what the property took, since a failing one also shrinks.
const SHRINKING_MS = 15_000
const LONGEST_COUNTEREXAMPLE = 1000

/** Strategy f. Green takes counted cases, and a mutant on which the same command reports a counterexample. */
export async function proveProperty(
  rig: Rig,
  {statement, run: command, files}: NonNullable<Contract['property']>,
  libraries: readonly PropertyLibrary[],
): Promise<Outcome> {
  const outcome = (verdict: Verdict, detail: string, ...runs: Run[]): Outcome =>
    outcomeOf([{claim: statement, verdict, detail: maskSecrets(detail)}], runs)
  const counterexampleIn = (run: Run): string | undefined => {
    const found = libraries.map((library) => library.counterexample(wholeOutput(run))).find(Boolean)
    return found && clip(found, LONGEST_COUNTEREXAMPLE)
  }
  using cleanup = new DisposableStack()
  const folder = cleanup.adopt(makeTempDir('werk-cases-'), remove)
  const env = Object.assign({}, ...libraries.map((library) => library.listen(folder)))
  const names = libraries.map(({name}) => name).join(' or ')

  const {run, finding, ending, ms} = await rig.run(command, {env})
  const counterexample = counterexampleIn(run)
  if (counterexample !== undefined) return outcome('red', `shrunk counterexample: ${counterexample}`, run)
  if (finding !== 'passed') return outcome('unknown', `${ending}, with no counterexample from ${names}`, run)
  const counted = libraries.map(({name, cases}) => ({name, cases: cases(wholeOutput(run), folder)}))
  const library = counted.find(({cases}) => cases > 0)
  if (library === undefined) return outcome('unknown', `the command passed, but ${names} reported no case`, run)
  const held = `held for ${count(library.cases, 'case')} of ${library.name}`

  const survey = await surveyPlaces(rig, files)
  if ('missing' in survey) return outcome('unknown', `${held}, but ${survey.missing}`, run)
  const sources = await rig.files.read(survey.files)
  const blunt = await Promise.all([...sources].map(([file, source]) => lostResults(file, source)))
  const specimens = [survey.specimens, blunt.flat()].flatMap((kind) => spread(kind, MOST_MUTANTS_OF_A_KIND))
  for (const specimen of specimens) {
    const place = `${specimen.mutant.file}:${specimen.mutant.line}`
    rig.request.onProgress?.(`breaking ${place} to see the property fail`)
    const revision = await withMutant(rig, specimen)
    const broken = await rig.run(command, {revision, timeoutMs: 5 * ms + SHRINKING_MS})
    const shown = broken.finding === 'failed' ? counterexampleIn(broken.run) : undefined
    if (shown === undefined) continue
    const lines = [`${held}, and can fail: with ${place} broken it found ${shown}`, ...diffOf(specimen.mutant)]
    return outcome('green', lines.join('\n'), run, broken.run)
  }
  const tried = `${count(specimens.length, 'mutant')} of ${someOf(files)}`
  return outcome('unknown', `${held}, but was not seen to fail on any of ${tried}`, run)
}

/** At most `most` items, evenly spaced, so that the top of the first file does not get them all. */
function spread<T>(items: readonly T[], most: number): T[] {
  return items.filter((_, at) => (at * most) % items.length < most)
}

/** As a tree of its own, so that the evidence can name it and a setup that builds is run again. */
async function withMutant({request, files}: Rig, {mutant, source, edit}: Specimen): Promise<Revision> {
  const {pool, revision} = request
  const after = {mode: files.modeOf(mutant.file), id: await writeBlob(pool.store, applyEdit(source, edit))}
  const tree = await withChanges(pool.store, revision.tree, [{path: mutant.file, before: undefined, after}])
  return commitTree(pool.store, tree, revision.commit, 'Mutant')
}
