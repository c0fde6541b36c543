import {expect, test} from 'vitest'
import {parseSettings} from '../../../src/engine/config/settings.ts'
import {languageOfFile} from '../../../src/engine/mutation/languages.ts'
import {suitesFor} from '../../../src/engine/mutation/trials/suites.ts'
import {Folder} from '../../../src/engine/toolchains/folder.ts'
import {tempDir, writeFiles} from '../../support/sandbox.ts'

test("in a workspace, the tests of the file's own package go first, and never settle that a mutant survives", () => {
  const files = {
    'package.json': JSON.stringify({workspaces: ['libs/*'], scripts: {test: 'turbo run test'}}),
    'libs/a/package.json': JSON.stringify({scripts: {test: 'vitest run'}}),
  }
  const root = tempDir()
  writeFiles(root, files)
  const project = {root: Folder.rootOf({root, files: Object.keys(files)}), settings: parseSettings('', 'werk.yaml')}
  const whole = {folder: '.', command: 'npm run test'}
  const suiteOf = (stack) =>
    suitesFor({...project, commands: [{...whole, stack}]}, 'libs/a/src/x.ts', languageOfFile('x.ts'))[0]

  expect(suiteOf('Node')).toMatchObject({
    whole,
    related: [{folder: 'libs/a', inVitest: {file: 'src/x.ts'}}, {folder: 'libs/a'}],
    isRelatedEnough: false,
  })
  expect(suiteOf(undefined)).toMatchObject({whole, related: []})
})
