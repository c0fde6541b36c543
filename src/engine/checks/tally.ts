import {plainOutput} from './plain-output.ts'

/** What the test runners in some output say that they did, added up. */
export interface Tally {
  readonly passed: number
  /** With those that were started and never reported on. */
  readonly failed: number
  readonly skipped: number
}

type Reader = (amount: (words: string) => number, match: RegExpExecArray) => Tally

const listed: Reader = (amount) => ({
  passed: amount('passed|passing|xpassed'),
  failed: amount('failed|failing'),
  skipped: amount('skipped|pending|ignored|todo|xfailed'),
})
const ofTotal: Reader = (amount, [, total]) => {
  const [failed, skipped] = [amount('(?<!expected )failures?|errors?'), amount('skipped|skips|pending|excluded')]
  return {passed: Math.max(0, Number(total) - failed - skipped), failed, skipped}
}

const SUMMARIES: readonly (readonly [RegExp, Reader])[] = [
  [/^=* ?(?:\d+ [a-z ]+, )*\d+ [a-z ]+ in [\d.]+s\b/gm, listed], // pytest
  [/^ *Tests:? +\d+ [a-z].*/gm, listed], // jest, vitest
  [/^ *\d+ passing\b.*(?:\n *\d+ (?:pending|failing))*/gm, listed], // mocha
  [/^test result: .*/gm, listed], // cargo
  [/^Ran (\d+) tests? in .*\n\n.*/gm, ofTotal], // unittest
  [/^(\d+) (?:examples?|runs|tests?), .*\d failures?.*/gm, ofTotal], // rspec, minitest, ExUnit
  [
    /^(?:\[[A-Z]+\] )?Tests run: (\d+), Failures: (\d+), Errors: (\d+), Skipped: (\d+)$/gm, // maven
    (_, [, total, failures, errors, skips]) => {
      const [failed, skipped] = [Number(failures) + Number(errors), Number(skips)]
      return {passed: Number(total) - failed - skipped, failed, skipped}
    },
  ],
  [
    /^\d+% tests passed(?:, (\d+) tests? failed)? out of (\d+)$/gm, // ctest, which counts a skipped test as passed
    (_, {1: failed = 0, 2: total, input}) => {
      const skipped = input.match(/^\s+\d+ - .* \(Skipped\)$/gm)?.length ?? 0
      return {passed: Math.max(0, Number(total) - Number(failed) - skipped), failed: Number(failed), skipped}
    },
  ],
  [
    /^[#ℹ] pass (\d+)\n[#ℹ] fail (\d+)\n[#ℹ] cancelled \d+\n[#ℹ] skipped (\d+)/gm, // node --test
    (_, [, passed, failed, skipped]) => ({passed: Number(passed), failed: Number(failed), skipped: Number(skipped)}),
  ],
]

/** Undefined if no runner that werk knows has printed a summary. */
export function tallyOf(output: string): Tally | undefined {
  const text = plainOutput(output)
  const tallies = SUMMARIES.flatMap(([pattern, read]) =>
    [...text.matchAll(pattern)].map((match) => read((words) => amountIn(match[0], words), match)),
  )
  // Cargo announces each suite, and then reports on it.
  for (const suite of text.split(/^running (?=\d+ tests?$)/m).slice(1)) {
    if (!/^test result: /m.test(suite)) tallies.push({passed: 0, failed: Number.parseInt(suite, 10), skipped: 0})
  }
  if (tallies.length === 0) return undefined
  const sum = (key: keyof Tally): number => tallies.reduce((total, tally) => total + tally[key], 0)
  return {passed: sum('passed'), failed: sum('failed'), skipped: sum('skipped')}
}

/** `node --test` and ctest count a file that exits 0 before it reports any test as one test that passed. */
export function countsWholeFiles(output: string): boolean {
  return /^(?:ok \d+ - |✔ ).*\.[cm]?[jt]s(?: \([\d.]+ms\))?$|^\d+% tests passed/m.test(plainOutput(output))
}

function amountIn(summary: string, words: string): number {
  const found = summary.matchAll(new RegExp(String.raw`\b(\d+) (?:${words})\b|\b(?:${words})=(\d+)`, 'g'))
  return [...found].reduce((sum, [, before, after]) => sum + Number(before ?? after), 0)
}
