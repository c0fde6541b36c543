// A project as a release left it, in one YAML file: each path with its text, and git's objects in base64.
import {isUtf8} from 'node:buffer'
import {readdirSync, readFileSync, rmSync} from 'node:fs'
import {join, relative} from 'node:path'
import {parse, stringify} from 'yaml'
import {sha256} from '../../src/engine/store/hash.ts'
import {createRepo, WERK} from '../support/sandbox.ts'

export const CHANGE = 'Waive the fee from 50 on'

const YAML = {customTags: ['binary'], lineWidth: 0}
/** What git or werk makes again, and the logs, which nothing reads. */
const LEFT_OUT =
  /^\.git\/(?:index|description|COMMIT_EDITMSG|ORIG_HEAD|logs\/.*|hooks\/.*\.sample|werk\/locks\/.*)$|(?:^|[/.])lock$|\/logs\/|\.log$/

/** All that depends on where the project lies. */
const placeholders = ({dir, root}, werk) => ({
  '%DIR%': dir,
  '%WERK%': werk,
  '%CHANGE%': `change-${sha256(`${root}/.git\n${CHANGE}`).slice(0, 8)}`,
})

export function pack(repo, werk) {
  const mask = (text) =>
    Object.entries(placeholders(repo, werk)).reduce((rest, [name, value]) => rest.replaceAll(value, name), text)
  const files = readdirSync(repo.root, {recursive: true, withFileTypes: true})
    .filter((entry) => entry.isFile())
    .map(({parentPath, name}) => relative(repo.root, join(parentPath, name)))
    .filter((path) => !LEFT_OUT.test(path))
    .sort()
    .map((path) => {
      const bytes = readFileSync(join(repo.root, path))
      return [mask(path), isUtf8(bytes) ? mask(bytes.toString()) : bytes]
    })
  return stringify(Object.fromEntries(files), YAML)
}

export function unpack(text) {
  const repo = createRepo({}, {commit: false})
  const values = placeholders(repo, WERK)
  const fill = (each) => (typeof each === 'string' ? each.replace(/%[A-Z]+%/g, (name) => values[name] ?? name) : each)
  const files = Object.fromEntries(Object.entries(parse(text, YAML)).map((entry) => entry.map(fill)))
  rmSync(join(repo.root, '.git/config'))
  repo.write(files)
  repo.git('reset', '-q')
  return {...repo, files}
}
