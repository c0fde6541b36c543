import {clip} from '../words.ts'
import {plainOutput} from './plain-output.ts'

const MOST_KEPT = 50
const LONGEST_NAME = 160

const FAILURES = [
  /^FAILED (\S+::\S+)/gm, // pytest
  /^(?:FAIL|ERROR): (\w+) \(/gm, // unittest
  /^ *FAIL +(\S.* > .+)/gm, // vitest
  /^ *● (\S.* › .+)/gm, // jest
  /^ *not ok \d+ (?:- )?(.+)/gm, // TAP: node --test, bats
  /^test (\S+) \.\.\. FAILED$/gm, // cargo
  /^--- FAIL: (\S+)/gm, // go
  /^rspec \S+ # (.+)/gm,
  /^\s+\d+ - (\S+) \((?:Failed|SEGFAULT|Timeout|Subprocess aborted)\)/gm, // ctest
]

/** The first tests that some output names as failed. They are for a person to read, and decide nothing. */
export function failedTestsIn(output: string): string[] {
  const text = plainOutput(output)
  const names = FAILURES.flatMap((pattern) =>
    [...text.matchAll(pattern)].map(([, name = '']) => clip(name, LONGEST_NAME)),
  )
  return [...new Set(names)].slice(0, MOST_KEPT)
}
