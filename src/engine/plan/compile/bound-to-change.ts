import type {Task} from '../../contest/task.ts'
import {git, splitNul} from '../../git/git.ts'
import type {Repo} from '../../git/repo.ts'
import {globMatcher} from '../../globs.ts'
import {isTestFile, testFilesNamedIn} from '../../toolchains/test-files.ts'

const MOST_NAMES = 10

const KIND = '(?:(?:the|old|unused|deprecated|function|method|class|module|type|field|option|flag|constant) )*'
const NAME = String.raw`[\x60'"]?(?<name>-*[\w$][\w$./-]*?)(?:\(\))?[\x60'"]?`
const RENAMES = new RegExp(
  String.raw`\b(?:renam(?:e|ing)|replac(?:e|ing)) ${KIND}${NAME} ${KIND}(?:to|with|by|as|->|→) `,
  'gi',
)
const REMOVES = new RegExp(
  String.raw`\b(?:remov(?:e|ing)|delet(?:e|ing)|drop(?:ping)?) ${KIND}${NAME}[.,;]?(?=\s|$)`,
  'gi',
)
const ALTERS_TESTS =
  /\b(?:updat|adjust|adapt|rewrit|correct|remov|delet)\w* (?:(?:the|its|their|existing) )*(?<file>\S+)/gi
// "Remove duplicates" names no code.
const LOOKS_LIKE_CODE = /[\x60_]|\(\)|[a-z][A-Z]|\s--\w/

/** The names that a description does away with. */
export function namesGoingAway(statement: string): string[] {
  const removals = [...statement.matchAll(REMOVES)].filter(([phrase]) => LOOKS_LIKE_CODE.test(phrase))
  const renames = [...statement.matchAll(RENAMES)].filter(
    ([phrase]) => /^renam/i.test(phrase) || LOOKS_LIKE_CODE.test(phrase),
  )
  const names = [...renames, ...removals].map(({groups}) => groups?.name ?? '')
  // Tests know a file by its stem, and a method by its last part.
  const asUsed = (name: string): string =>
    name.replace(/\.(?:py|[cm]?[jt]sx?|go|rs|rb|java)$/, '').replace(/.*[./]/, '')
  return [...new Set(names.map(asUsed).filter((name) => name !== ''))].slice(0, MOST_NAMES)
}

/** The existing tests that use a name which the change does away with, or that the description says to alter. */
export async function testsBoundToChange(repo: Repo, task: Task, files: readonly string[]): Promise<string[]> {
  const grep = async (options: readonly string[]): Promise<string[]> =>
    splitNul(await git(['grep', '--untracked', '-lzI', '--no-color', ...options], {cwd: repo.root, answers: [1]}))
  const names = namesGoingAway(task.statement)
  const using = names.length === 0 ? [] : await grep(['-Fw', ...names.flatMap((name) => ['-e', name])])
  const withInlineTests = using.some((path) => path.endsWith('.rs')) ? await grep(['-F', '#[test]', '--', '*.rs']) : []
  const named = [...task.statement.matchAll(ALTERS_TESTS)].flatMap(({groups}) => testFilesNamedIn(groups?.file ?? ''))

  const isSettled = globMatcher([...task.changesTests, ...task.protect])
  const tests = [
    ...using.filter((path) => isTestFile(path) || withInlineTests.includes(path)),
    ...files.filter((path) => named.some((name) => `/${path}`.endsWith(`/${name}`))),
  ]
  return [...new Set(tests)].filter((path) => !isSettled(path))
}
