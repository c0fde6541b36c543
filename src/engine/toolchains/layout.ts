// What the names of files and folders say about their contents.

const SIDE_FOLDERS = [
  ...['(?:test-?|__)?fixtures?(?:__)?', 'test-?data', 'tests?', '__tests__', 'spec', 'examples?', 'samples?', 'demos?'],
  ...['templates?', 'playgrounds?', 'docs?', 'bench(?:es|marks?)?', '(?:\\w+[-_])?fuzz(?:ing|ers?)?', 'android', 'ios'],
]
const FOREIGN_FOLDERS = ['node_modules', 'vendor(?:ed)?', 'third[-_]?party', 'deps', 'external', '\\.[^/]+']

const LANGUAGES = [
  ...[
    '[cm]?[jt]sx?',
    'vue',
    'svelte',
    'astro',
    'coffee',
    'elm',
    'res',
    'py[ix]?',
    'ipynb',
    'rb',
    'erb',
    'php',
    'p[lm]',
  ],
  ...[
    'lua',
    'r',
    'jl',
    'tcl',
    'ps1',
    'java',
    'kts?',
    'scala',
    'groovy',
    'clj[cs]?',
    '[cf]s',
    'vb',
    'exs?',
    'erl',
    'gleam',
  ],
  ...[
    'rs',
    'go',
    '[ch](?:pp|xx)?',
    'cc',
    'cu',
    'mm?',
    'swift',
    'zig',
    'nim',
    'cr',
    'dart',
    'l?hs',
    'mli?',
    'lisp',
    'el',
  ],
  ...['scm', 'rkt', 'f9[05]', 'pas', 'ad[bs]', 'sol', 'gd', 's?v', 'vhdl?', 'tf', 'lean'],
]
const PROGRAM = new RegExp(`\\.(?:${LANGUAGES.join('|')})$`, 'i')

// Go projects write `_examples`, to keep such a folder out of `./...`.
const inFolders = (names: readonly string[]): RegExp => new RegExp(`(?:^|/)_?(?:${names.join('|')})/`, 'i')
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

/** Whether a file is in a programming language other than shell, whether or not werk knows how to check it. */
export function isProgram(file: string): boolean {
  return PROGRAM.test(file)
}
