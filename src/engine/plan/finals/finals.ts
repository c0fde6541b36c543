// What is too dear to do for every candidate, and is done for those who could win. It only gathers evidence.
import type {Agent} from '../../agents/agent.ts'
import {borrowedStrings} from '../../contest/borrowed-strings.ts'
import {compare} from '../../contest/compare.ts'
import {failingTestsOf, testAuthors} from '../../contest/cross-tests.ts'
import {reconcile} from '../../contest/flakes.ts'
import {measureCandidate} from '../../contest/measure.ts'
import {pick} from '../../contest/pick.ts'
import {standingOf} from '../../contest/standing.ts'
import {commandsOf} from '../../contest/task.ts'
import {testCommandsOf} from '../../mutation/trials/trial.ts'
import {inFolder, someOf} from '../../words.ts'
import type {Built} from '../record/candidates.ts'
import {journal, phaseId} from '../record/journal.ts'
import {recordResults} from '../record/record.ts'
import {limitsOf, rulesOf} from '../record/terms.ts'
import type {Ground} from '../session/groundwork.ts'
import {dispatchesAhead} from '../session/progress.ts'
import type {Session} from '../session/session.ts'
import {findOut, noteFinding} from './findings.ts'
import {gateIfDue, gateJobsOf} from './gate.ts'
import {mutateCandidate} from './mutants.ts'
import {isSameJob} from './regressions.ts'

// What all the runs for one kind of extra evidence may take together, going by the measured times.
const CHEAP_MS = 120_000

export class Finals {
  readonly #session: Session
  readonly #ground: Ground
  readonly #referee: Agent | undefined

  constructor(session: Session, ground: Ground, referee: Agent | undefined) {
    this.#session = session
    this.#ground = ground
    this.#referee = referee
  }

  /** Goes on until the leader has been through everything. Says whether a candidate now needs another step. */
  async play(): Promise<boolean> {
    // With the minutes used up there is no more evidence to be had. An accepted candidate stands, if no gate is due.
    if (this.#session.budget.outOfTime !== undefined) {
      await this.gate(this.#leader()?.id)
      return false
    }
    await this.#compare()
    await this.#countBorrowedStrings()
    await this.#proveLeader()
    if (await this.#crossTest()) await this.#proveLeader()
    if (await this.#mutate()) await this.#proveLeader()
    if (this.#leader() !== undefined) return false
    // Before nobody wins, make sure that it was not bad luck.
    const failed = this.#distinct().filter(({measurement}) =>
      measurement?.results.some(({status}) => status === 'failed'),
    )
    await Promise.all(failed.map((candidate) => this.#repeat(candidate, failed.length)))
    return failed.some(({id, measurement}) => !measurement?.repeat && this.#get(id)?.measurement?.repeat?.flaky.length)
  }

  /** Runs the gate on a candidate, unless it has been. Says whether the candidate is still accepted. */
  async gate(id: string | undefined): Promise<boolean> {
    const candidate = this.#get(id)
    if (candidate !== undefined) await gateIfDue(this.#session, candidate)
    return this.#accepted().some(({build}) => build.tree === candidate?.build.tree)
  }

  async #proveLeader(): Promise<void> {
    const proven = new Set<string>()
    for (let leader = this.#leader(); leader && !proven.has(leader.id); leader = this.#leader()) {
      proven.add(leader.id)
      // If the checks told it from a rival, that must not have been luck either.
      const hasFailedRival = this.#distinct().some(({measurement}) =>
        measurement?.results.some(({status}) => status === 'failed'),
      )
      if (hasFailedRival) await this.#repeat(leader, 1)
      if (this.#leader()?.id === leader.id) await this.gate(leader.id)
      else proven.delete(leader.id)
    }
  }

  async #repeat(candidate: Built, among: number): Promise<void> {
    const {id, build, measurement} = candidate
    const {start, probe} = this.#ground
    if (measurement === undefined || measurement.repeat !== undefined || among * msOf(measurement.results) > CHEAP_MS)
      return
    const subject = {name: `${id}.again`, revision: build, base: start}
    await findOut(this.#session, candidate, async () => {
      const again = await measureCandidate(this.#session, subject, probe)
      recordResults(this.#session.run, 'build', again.results, {repeatOf: id, tree: build.tree})
      return {measurement: reconcile(measurement, again, probe)}
    })
  }

  async #compare(): Promise<void> {
    const {run, budget, signal, onProgress} = this.#session
    const rivals = this.#accepted()
    if (this.#referee === undefined || rivals.length < 2 || rivals.every(({rank}) => rank !== undefined)) return
    if (limitsOf(run).dispatches - budget.spent.dispatches <= dispatchesAhead(run))
      return this.#session.save({comparison: {failure: 'the plan has no dispatch to spare'}})
    onProgress({kind: 'note', text: `Comparing ${someOf(rivals.map(({id}) => id))} side by side`})
    const trees = rivals.map(({build}) => build.tree)
    const ranking = await compare(this.#session, this.#referee, this.#ground.start, trees)
    signal.throwIfAborted()
    const event = {span: 'invoke_agent comparer', node: phaseId(run, 'referee'), step: 'referee'} as const
    if ('kind' in ranking) {
      journal(run, {...event, status: 'unmeasured', detail: {...ranking}})
      return this.#session.save({comparison: {failure: ranking.reason}})
    }
    const idOf = (tree: string): string => rivals[trees.indexOf(tree)]?.id ?? ''
    const labels = Object.entries(ranking.labels).map(([label, tree]) => `${label} is ${idOf(tree)}`)
    const candidates = run.state.candidates.map((each) => ({
      ...each,
      rank: ranking.trees.indexOf(each.build?.tree ?? '') + 1 || undefined,
    }))
    this.#session.save({candidates, comparison: {reason: ranking.reason && `${ranking.reason} (${labels.join(', ')})`}})
    journal(run, {...event, status: 'accepted', detail: {ranking: ranking.trees.map(idOf), reason: ranking.reason}})
  }

  async #countBorrowedStrings(): Promise<void> {
    const rivals = this.#accepted()
    if (rivals.length < 2) return
    for (const rival of rivals.filter((each) => each.borrowedStrings === undefined)) {
      const found = await borrowedStrings(this.#session, this.#ground.start.tree, rival.build.tree)
      noteFinding(this.#session, rival, {borrowedStrings: found})
    }
  }

  /** Runs each accepted candidate's own tests against the others. Says whether it did. */
  async #crossTest(): Promise<boolean> {
    const {task, onProgress} = this.#session
    const {start, probe} = this.#ground
    const accepted = this.#accepted()
    if (accepted.length < 2 || accepted.every(({failsTestsOf}) => failsTestsOf !== undefined)) return false
    const rivals = accepted.map((candidate) => ({...candidate, tree: candidate.build.tree}))
    const authors = await testAuthors(this.#session, start, rivals)
    const runs = authors.length * rivals.length

    // A new test file is usually run by the project's suite, and not by the checks.
    const suite = accepted.flatMap(({gate}) => gate ?? [])[0]?.jobs.filter(({stage}) => stage === 'unit') ?? []
    const checksMs = msOf(probe.results)
    const affordable = runs * (checksMs + msOf(suite)) <= CHEAP_MS ? suite : []
    if (runs === 0 || runs * checksMs > CHEAP_MS) return false
    const commands = [...commandsOf(task), ...affordable.map(({folder, command}) => inFolder(folder, command))]

    onProgress({kind: 'note', text: `Running the tests of ${someOf(authors.map(({id}) => id))} against the others`})
    const failing = await Promise.all(
      authors.map((author) =>
        failingTestsOf(this.#session, start, {
          author,
          rivals: rivals.filter((each) => each !== author),
          commands: [...new Set(commands)],
        }),
      ),
    )
    for (const rival of accepted)
      noteFinding(this.#session, rival, {
        failsTestsOf: authors.filter((_, at) => failing[at]?.includes(rival.id)).map(({id}) => id),
      })
    return true
  }

  /** Mutates each accepted diff, if the run was asked to. Says whether it did. */
  async #mutate(): Promise<boolean> {
    const {run, task, onProgress} = this.#session
    const accepted = this.#accepted()
    const due = accepted.filter(({mutants}) => mutants === undefined)
    if (!run.state.options.mutate || accepted.length < 2 || due.length === 0) return false

    // All face the same commands: the project's own tests where they are green, and else the checks.
    const red = accepted.flatMap(({gate}) => gate?.stillRed ?? [])
    const jobs = await gateJobsOf(this.#session)
    const suite = testCommandsOf(jobs.filter((job) => !red.some((each) => isSameJob(each, job))))
    const tests = suite.length > 0 ? suite : commandsOf(task).map((command) => ({folder: '.', command}))
    for (const candidate of due) {
      const {id, build} = candidate
      onProgress({kind: 'note', text: `Mutating the diff of ${id}`})
      await findOut(this.#session, candidate, async () => ({
        mutants: await mutateCandidate(this.#session, this.#ground.start, build, tests),
      }))
    }
    return true
  }

  #leader(): Built | undefined {
    const {run} = this.#session
    return this.#get(pick(run.state.candidates, rulesOf(run))?.winner)
  }

  #accepted(): Built[] {
    return this.#distinct().filter(
      (candidate) => standingOf(candidate, rulesOf(this.#session.run)).outcome === 'accepted',
    )
  }

  /** The first candidate with each tree. */
  #distinct(): Built[] {
    const built = this.#built()
    return built.filter(({build}, at) => built.findIndex((other) => other.build.tree === build.tree) === at)
  }

  #get(id: string | undefined): Built | undefined {
    return this.#built().find((each) => each.id === id)
  }

  #built(): Built[] {
    return this.#session.run.state.candidates.filter((each): each is Built => each.build !== undefined)
  }
}

function msOf(runs: readonly {readonly ms?: number | undefined}[]): number {
  return runs.reduce((sum, {ms = 0}) => sum + ms, 0)
}
