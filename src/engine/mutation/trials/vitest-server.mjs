// Runs in a slot, under the project's own runtime and vitest, with a socket's path and vitest's own arguments. For
// each line from werk's socket it runs tests, as vitest's watch mode would, and answers with one line.
//
// Starting a worker takes far longer than most test files do, so the last one is kept for its file. What a run leaves
// in a worker could decide the next, so it is used again only straight after a rehearsal: a run that passes in it
// without a mutant. A failure there stands if the next rehearsal passes too. A pass is repeated in a new worker.
import {EventEmitter} from 'node:events'
import {existsSync, readFileSync} from 'node:fs'
import {createRequire} from 'node:module'
import {connect} from 'node:net'
import {resolve} from 'node:path'
import {createInterface} from 'node:readline'
import {pathToFileURL} from 'node:url'

const SHARED_STATE = /\b(?:globalThis|global|process|stubEnv|stubGlobal|prototype|require)\b|@vitest-environment/
const VITEST_ITSELF = /\/node_modules\/@?vitest\//

const [socketPath, ...args] = process.argv.slice(2)
const api = await import(pathToFileURL(createRequire(resolve('package.json')).resolve('vitest/node')))

/** The worker that is up: its `thread`, the `events` of its present run, and what it has run. */
let kept
/** The test files that may leave state in a worker, do not pass twice in one, or take too long to gain by it. */
const unkept = new Set()

/** What vitest takes for a new worker. It only seems to stop, and to start again. */
function lendWorker(options) {
  const isNew = kept === undefined
  kept ??= {thread: new api.ThreadsPoolWorker(options)}
  const worker = kept
  // An error between two runs ends the thread, which is all that has to be known of it.
  const events = new EventEmitter().on('error', () => {})
  worker.events = events
  const answer = (type) => queueMicrotask(() => events.emit('message', {__vitest_worker_response__: true, type}))
  return {
    name: 'threads',
    on: (event, listener) => events.on(event, listener),
    off: (event, listener) => events.off(event, listener),
    deserialize: (data) => data,
    async start() {
      if (!isNew) return
      await worker.thread.start()
      for (const event of ['message', 'error', 'exit'])
        worker.thread.on(event, (data) => worker.events.emit(event, data))
      worker.thread.on('exit', () => Object.assign(worker, {hasEnded: true, isRehearsed: false}))
    },
    send(message) {
      const request = message.__vitest_worker_request__ && message.type
      if (request === 'stop') return answer('stopped')
      if (request === 'start' && !isNew) return answer('started')
      if (request === 'run' && !isNew) message.context.invalidates = ownFilesOf(options.project)
      worker.thread.send(message)
    },
    async stop() {},
  }
}

const {filter, options} = api.parseCLI(['vitest', 'run', ...args])
const vitest = await api.createVitest('test', {
  ...options,
  watch: false,
  // A thread starts sooner than a process. Tests that need a process fail without a mutant, and are then run afresh.
  // vitest takes a pool of another's making from version 4 on.
  pool: api.ThreadsPoolWorker ? {name: 'werk', createPoolWorker: lendWorker} : 'threads',
  isolate: !api.ThreadsPoolWorker,
  maxWorkers: 1,
  bail: 1,
  cache: false,
  coverage: {enabled: false},
  typecheck: {enabled: false},
  reporter: undefined,
  reporters: [{}],
})
// It would run once only, and what it builds would never hold a mutant.
if (vitest.projects.some(({config}) => config.globalSetup.length > 0)) process.exit(1)
await (vitest.standalone ?? vitest.init).call(vitest)

const testsOf = new Map()

/** The test files that import a file, or all the others. */
async function testsFor(file, isRest) {
  if (!testsOf.has(file)) {
    vitest.config.related = [resolve(file)]
    const related = await vitest.getRelevantTestSpecifications(filter)
    const taken = new Set(related.map(({taskId}) => taskId))
    const rest = (await vitest.globTestSpecifications(filter)).filter(({taskId}) => !taken.has(taskId))
    testsOf.set(file, {related, rest})
  }
  return testsOf.get(file)[isRest ? 'rest' : 'related']
}

/** A kept worker evaluates them all anew. With state left in one, a mutant that skips a reset would seem caught. */
function ownFilesOf({vite}) {
  const files = Object.values(vite.environments).flatMap(({moduleGraph}) => [...moduleGraph.fileToModulesMap.keys()])
  return files.filter((file) => !file.includes('/node_modules/'))
}

/** Whether a test file reaches what a kept worker does not evaluate anew: a global, a DOM or an installed package. */
function reachesSharedState({project: {vite, config}, moduleId}) {
  const files = new Set([moduleId, ...config.setupFiles])
  for (const file of files) {
    if (VITEST_ITSELF.test(file) || !existsSync(file)) continue
    if (file.includes('/node_modules/') || SHARED_STATE.test(readFileSync(file, 'utf8'))) return true
    for (const {moduleGraph} of Object.values(vite.environments)) {
      const imported = [...(moduleGraph.getModulesByFile(file) ?? [])].flatMap((each) => [...each.importedModules])
      for (const each of imported) if (each.file) files.add(each.file)
    }
  }
  return config.environment !== 'node'
}

async function dropWorker() {
  const worker = kept
  kept = undefined
  await worker?.thread.stop()
}

/** Runs one test file, in the kept worker if there is one. */
async function runFile(specification) {
  const startedAt = performance.now()
  vitest.state.clearErrors()
  const {unhandledErrors} = await vitest.runTestSpecifications([specification])
  const {testModule} = specification
  const ms = performance.now() - startedAt
  if (kept !== undefined) Object.assign(kept, {specification, isRehearsed: false, firstRunMs: kept.firstRunMs ?? ms})
  const [failed] = testModule.children.allTests('failed')
  const error = failed?.result().errors[0] ?? testModule.errors()[0] ?? unhandledErrors[0]
  if (error === undefined && testModule.ok()) return {passed: [...testModule.children.allTests('passed')].length, ms}
  return {failure: `FAIL ${failed?.fullName ?? testModule.moduleId}\n${error?.name}: ${error?.message}`}
}

/** Runs test files until one fails. */
async function run(specifications, hasMutant) {
  const early = hasMutant && kept?.isRehearsed && specifications.includes(kept.specification) && kept.specification
  const failure = early && (await runFile(early)).failure
  if (failure) return {finding: 'failed', tail: failure, isProvisional: true}

  let passed = 0
  // The file that has just passed comes last, since another is now likelier to fail.
  for (const specification of [...specifications].sort((a, b) => (a === early) - (b === early))) {
    await dropWorker()
    const result = await runFile(specification)
    if (result.failure) {
      // The file that caught one mutant is likely to catch the next.
      specifications.unshift(...specifications.splice(specifications.indexOf(specification), 1))
      return {finding: 'failed', tail: result.failure}
    }
    passed += result.passed
    if (!hasMutant && specification.testModule.diagnostic().duration > result.ms / 2) unkept.add(specification.moduleId)
  }
  return {finding: passed > 0 ? 'passed' : 'no-tests', tail: ''}
}

/** Runs the kept worker's file again, now that no mutant is in place. Unless that passes, the worker goes. */
async function rehearse() {
  if (kept?.isRehearsed) return {finding: 'passed', tail: ''}
  if (kept !== undefined && reachesSharedState(kept.specification)) unkept.add(kept.specification.moduleId)
  if (kept !== undefined && !kept.hasEnded && !unkept.has(kept.specification.moduleId)) {
    const {specification, thread, firstRunMs} = kept
    // It may wait for ever on what an earlier run has left, such as fake timers.
    const timer = setTimeout(() => thread.thread.terminate(), 2 * firstRunMs + 1000)
    const {failure} = await runFile(specification)
    clearTimeout(timer)
    kept.isRehearsed = failure === undefined
    if (kept.isRehearsed) return {finding: 'passed', tail: ''}
    unkept.add(specification.moduleId)
  }
  await dropWorker()
  return {finding: 'failed', tail: ''}
}

const socket = connect(socketPath)
for await (const line of createInterface({input: socket})) {
  const {file, isRest, hasMutant, rewritten} = JSON.parse(line)
  for (const path of rewritten) vitest.invalidateFile(path)
  const answer = file === undefined ? await rehearse() : await run(await testsFor(file, isRest), hasMutant)
  // The next mutant starts with other tests.
  if (isRest && answer.finding !== 'no-tests') await dropWorker()
  socket.write(`${JSON.stringify(answer)}\n`)
}
process.exit(0)
