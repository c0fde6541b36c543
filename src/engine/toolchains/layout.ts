// What the names of folders say about their contents.

const SIDE_FOLDERS = [
  ...['(?:test-?|__)?fixtures?(?:__)?', 'test-?data', 'tests?', '__tests__', 'spec', 'examples?', 'samples?', 'demos?'],
  ...['templates?', 'playgrounds?', 'docs?', 'bench(?:es|marks?)?', 'fuzz', 'android', 'ios'],
]
const FOREIGN_FOLDERS = ['node_modules', 'vendor(?:ed)?', 'third[-_]?party', 'deps', 'external', '\\.[^/]+']

const inFolders = (names: readonly string[]): RegExp => new RegExp(`(?:^|/)(?:${names.join('|')})/`, 'i')
const SIDE_PROJECT = inFolders([...SIDE_FOLDERS, ...FOREIGN_FOLDERS])
const NOT_OWN_CODE = inFolders([...SIDE_FOLDERS.slice(0, 2), ...FOREIGN_FOLDERS])

/** Whether a manifest in this folder is there for show, for a test or from someone else, and so is not gated. */
export function isSideProject(folder: string): boolean {
  return folder !== '.' && SIDE_PROJECT.test(`${folder}/`)
}

/** False for fixtures, which may be broken on purpose, and for vendored code. */
export function isOwnCode(file: string): boolean {
  return !NOT_OWN_CODE.test(file)
}
