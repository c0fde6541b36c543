import {plainOutput} from './plain-output.ts'

/** What a command's ending shows. Whose fault it is depends on what the same command did on the base. */
export const FINDINGS = [
  'passed',
  'failed',
  'timeout',
  'no-tests',
  'missing-tool',
  'missing-file',
  'no-service',
  'not-prepared',
  'read-only',
] as const
export type Finding = (typeof FINDINGS)[number]

export interface Reading {
  readonly finding: Finding
  /** The tool, file or service that was missing. */
  readonly subject?: string | undefined
}

const NO_TESTS = [
  /^=* ?no tests ran in /m, // pytest
  /^=* ?\d+ (?:skipped|deselected)(?:, \d+ (?:skipped|deselected|warnings?))* in [\d.]+s/m,
  /^Ran 0 tests in /m, // unittest
  /^[#ℹ] pass 0\r?\n[#ℹ] fail 0\r?\n[#ℹ] cancelled 0$/m, // node --test
  /^No test(?:s| files) found/m, // jest, vitest
  /^\s*Tests:? +(?:no tests|\d+ (?:skipped|todo)(?:, \d+ total| \(\d+\)))$/m,
  /^\s*0 passing\b(?![\s\S]*\d failing)/m, // mocha
  /\[no test(?: files|s to run)\]$/m, // go
  /^test result: ok\. 0 passed/m, // cargo
  /^0 examples, 0 failures$/m, // rspec
  /^No tests executed!|\bNo tests to run\.|^No test (?:is available|matches)/m, // phpunit, maven, dotnet
  /\bTests run: 0, Failures: 0, Errors: 0|^> Task \S*:test NO-SOURCE$|\bZero tests ran\b/m, // maven, gradle, dotnet
  /^0 (?:runs|tests), 0 (?:assertions|failures)|^There are no tests to run|^1\.\.0$/m, // minitest, ExUnit, bats
  /^error: No test modules found|^ok \| 0 passed \| 0 failed|^Error: No test(?:s| files) found|^\s*0 pass$/m, // deno, playwright, mocha, bun
  /^OK \(0 tests|^No tests were found/m, // phpunit, ctest
  /^No specs found|^Tests: \d+, Assertions: 0, Skipped: \d+\.$|^\[INFO\] Tests are skipped\.|^> Task \S*:test SKIPPED$/m, // jasmine, phpunit, maven, gradle
  /^\s*Tasks: +0 successful, 0 total$|^\s*NX +No tasks were run|^No projects matched the filters/m, // turbo, nx, pnpm
  /^make: Nothing to be done for [`'‘](?:tests?|check|test-unit)['’]\.\s*$(?![\s\S])/,
]

// A summary that counts skipped tests among those that ran, and in which they are all there is.
const ALL_SKIPPED =
  /^Ran (\d+) tests? in \S+\s+OK \(skipped=\1\)$|^(\d+) examples?, 0 failures, \2 pending$|^(\d+) (?:runs|tests?), (?:0 assertions, )?0 failures, (?:0 errors, )?\3 (?:skips|skipped|excluded)$|Tests run: (\d+), Failures: 0, Errors: 0, Skipped: \4\b/gm

// One command may run several suites, of which one is empty.
const SOME_TESTS = [
  /\b[1-9]\d* (?:passed|passing|failed|failing|examples?)\b/,
  /^Ran [1-9]\d* tests? in |^[#ℹ] (?:pass|fail) [1-9]|Tests run: [1-9]/m,
  /^ok\s+\S+\s+(?:[\d.]+s|\(cached\))(?!.*no tests to run)|^(?:--- )?FAIL\b/m,
  /\b[1-9]\d* (?:runs|(?:doc)?tests?), \d+ (?:assertions|failures?)|^\s*[1-9]\d* (?:pass|fail)$|^OK \([1-9]/m,
  /^\d+% tests passed.* out of [1-9]/m,
  /^> Task \S*:test(?: UP-TO-DATE| FROM-CACHE| FAILED)?$|\b(?:Passed|Failed): +[1-9]/m,
]

const NOT_FOUND =
  /^(?:\S*sh|env|make(?:\[\d+\])?|\S+): (?:(?:line )?\d+: )?[‘']?([^\s:‘’']+)[’']?: (?:(?:command )?not found|(No such file or directory))$/gm
// Launchers that do not exit 127 when the program that they were asked for is not there.
const NO_TOOL = [
  /^\S*python[\d.]*: No module named '?(pytest|mypy|ruff|tox|nox|flake8|pylint|pyright|black|coverage)'?$/m,
  /^npm (?:error|ERR!) (?:npx canceled due to missing packages.*\["|request to \S+\/(?=\S+ failed: cache mode))([\w.-]+)/m,
  /(?:ERR_PNPM_RECURSIVE_EXEC_FIRST_FAIL\W+|^error )Command "([^"]+)" not found/m,
  /^error: (?:no such command: `|'cargo-)([\w-]+)/m,
  /\bCould not find (?:gem ')?([\w.-]+).* in (?:locally installed gems|any of the (?:gem )?sources)/m,
  /^\*\* \(Mix\) The task "([\w.]+)" could not be found/m,
  /^go: -race requires (cgo)/m,
  /^Could not find (Hex), which is needed/m,
  /browserType\.launch: Executable doesn't exist at \S*?\/(chromium|firefox|webkit)/,
]

// A refused connection alone says little: the server may be the very thing that the change adds.
const SERVICES: readonly (readonly [string, RegExp])[] = [
  [
    'PostgreSQL',
    /connection to server (?:at|on socket) .+ failed: (?:Connection refused|No such file)|ECONNREFUSED \S+:5432\b/,
  ],
  ['MySQL', /Can't connect to (?:local )?(?:MySQL )?server|ECONNREFUSED \S+:3306\b/],
  ['Redis', /Could not connect to Redis|connecting to \S+:6379\. Connection refused|ECONNREFUSED \S+:6379\b/],
  ['MongoDB', /Mongo\w*ServerSelectionError|ServerSelectionTimeoutError|ECONNREFUSED \S+:27017\b/],
  ['Docker', /Cannot connect to the Docker daemon/],
  [
    'The package registry',
    /Could not transfer artifact|^\s*Could not GET '|error NU1301|^error: failed to (?:get|download) .*[\s\S]*(?:resolve host|[Cc]ould(?:n't| not) connect)|\.(?:mod|zip|info)": dial tcp|: module lookup disabled by GOPROXY=off$|^error: no matching package named [\s\S]*you're using offline mode|^error: .*Import 'https?:\S+' failed\.$/m,
  ],
]

// How the system itself words it, so that a test which merely names the error does not count.
const READ_ONLY = /(?:: |\] )[Rr]ead-only file system\b/

const NETWORK = [
  'The network',
  /ENOTFOUND|EAI_AGAIN|ETIMEDOUT|ECONN(?:RESET|REFUSED)|failure in name resolution|Could not resolve host/,
] as const

export function readEnding({exit, timedOut, output}: {exit: number; timedOut: boolean; output: string}): Reading {
  if (timedOut) return {finding: 'timeout'}
  const text = plainOutput(output)
  const rest = text.replace(ALL_SKIPPED, '')
  const found = (patterns: readonly RegExp[]): boolean => patterns.some((pattern) => pattern.test(rest))
  if ((rest !== text || found(NO_TESTS)) && !found(SOME_TESTS)) return {finding: 'no-tests'}
  if (exit === 0) return {finding: 'passed'}

  if (exit === 127 || /\bError 127$/m.test(text)) {
    const [, subject, noSuchFile] = [...text.matchAll(NOT_FOUND)].at(-1) ?? []
    const isFile = subject !== undefined && (subject.includes('/') || (noSuchFile && subject.includes('.')))
    return {finding: isFile ? 'missing-file' : 'missing-tool', subject}
  }
  const tool = NO_TOOL.map((pattern) => pattern.exec(text)?.[1]).find((name) => name !== undefined)
  if (tool !== undefined) return {finding: 'missing-tool', subject: tool}
  if (READ_ONLY.test(text)) return {finding: 'read-only'}
  const service = SERVICES.find(([, pattern]) => pattern.test(text))?.[0]
  return service === undefined ? {finding: 'failed'} : {finding: 'no-service', subject: service}
}

/** Reads the failure of a command that prepares for a check, such as the install. */
export function readFailedPreparation(command: string, output: string): Reading {
  if (READ_ONLY.test(output)) return {finding: 'read-only'}
  const service = [...SERVICES, NETWORK].find(([, pattern]) => pattern.test(output))?.[0]
  return service === undefined ? {finding: 'not-prepared', subject: command} : {finding: 'no-service', subject: service}
}

export function describeReading({finding, subject}: Reading, exit: number): string {
  const words: Record<Finding, string> = {
    passed: 'passed',
    failed: `exit ${exit}`,
    timeout: 'timed out',
    'no-tests': 'ran no tests',
    'missing-tool': `${subject ?? 'a program'} was not found`,
    'missing-file': `${subject} does not exist`,
    'read-only': 'it writes to a read-only place, which "checks.writable" in werk.yaml can open',
    'no-service': `${subject} cannot be reached`,
    'not-prepared': `"${subject}" failed with exit ${exit}`,
  }
  return words[finding]
}
