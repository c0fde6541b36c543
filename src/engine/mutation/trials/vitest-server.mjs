// Runs in a slot, under the project's own Node and vitest. For each line from werk's socket it runs the tests that
// import a file, as vitest's watch mode would, and answers with one line.
import {createRequire} from 'node:module'
import {connect} from 'node:net'
import {resolve} from 'node:path'
import {createInterface} from 'node:readline'
import {pathToFileURL} from 'node:url'

const {createVitest} = await import(pathToFileURL(createRequire(resolve('package.json')).resolve('vitest/node')))
// A thread starts sooner than a process. Tests that need a process fail without a mutant, and are then run afresh.
const vitest = await createVitest('test', {
  watch: false,
  pool: 'threads',
  isolate: true,
  maxWorkers: 1,
  coverage: {enabled: false},
  typecheck: {enabled: false},
  reporters: [{}],
})
// It would run once only, and what it builds would never hold a mutant.
if (vitest.projects.some(({config}) => config.globalSetup.length > 0)) process.exit(1)
await (vitest.standalone ?? vitest.init).call(vitest)

const testsOf = new Map()

async function relatedTo(file) {
  if (!testsOf.has(file)) {
    vitest.config.related = [resolve(file)]
    testsOf.set(file, await vitest.getRelevantTestSpecifications())
  }
  return testsOf.get(file)
}

async function run(file) {
  const specifications = await relatedTo(file)
  let passed = 0
  for (const [at, specification] of specifications.entries()) {
    vitest.state.clearErrors()
    const {unhandledErrors} = await vitest.runTestSpecifications([specification])
    const {testModule} = specification
    const [failed] = testModule.children.allTests('failed')
    const error = failed?.result().errors[0] ?? testModule.errors()[0] ?? unhandledErrors[0]
    if (error !== undefined || !testModule.ok()) {
      // The file that caught one mutant is likely to catch the next.
      specifications.unshift(...specifications.splice(at, 1))
      return {
        finding: 'failed',
        tail: `FAIL ${failed?.fullName ?? testModule.moduleId}\n${error?.name}: ${error?.message}`,
      }
    }
    passed += [...testModule.children.allTests('passed')].length
  }
  return {finding: passed > 0 ? 'passed' : 'no-tests', tail: ''}
}

const socket = connect(process.argv[2])
for await (const line of createInterface({input: socket})) {
  const {file, rewritten} = JSON.parse(line)
  for (const path of rewritten) vitest.invalidateFile(path)
  socket.write(`${JSON.stringify(await run(file))}\n`)
}
process.exit(0)
