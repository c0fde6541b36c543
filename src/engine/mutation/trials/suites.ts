import {posix} from 'node:path'
import type {Settings} from '../../config/settings.ts'
import {isPlainSetup} from '../../slots/setup.ts'
import type {Folder} from '../../toolchains/folder.ts'
import {isTestFile} from '../../toolchains/test-files.ts'
import {shellQuote} from '../../words.ts'
import type {Language} from '../language.ts'
import {type Tests, withoutLinters} from './linters.ts'
import {nodeSuite, workspaceSuite} from './node-suite.ts'
import type {Suite, TestCommand} from './trial.ts'

// These may test code in any language.
const GENERAL_STACKS = [undefined, 'Shell', 'Make', 'just']
const MOST_FILES_NAMED = 50

export interface Project {
  readonly root: Folder
  readonly settings: Settings
  readonly commands: readonly TestCommand[]
}

/** The suites that may catch a mutant of `file`, the likeliest first. */
export function suitesFor({root, settings, commands}: Project, file: string, language: Language): Suite[] {
  const fitting = commands.filter(({stack}) => [...language.stacks, ...GENERAL_STACKS].includes(stack))
  const nearness = ({folder}: TestCommand): number =>
    folder === '.' ? 0 : file.startsWith(`${folder}/`) ? folder.length : -1
  return (fitting.length > 0 ? fitting : commands)
    .toSorted((a, b) => nearness(b) - nearness(a))
    .map(({folder, command, stack}) => {
      const tests = withoutLinters(root.at(folder), command)
      if (isPlainSetup(settings)) {
        const about = [root.at(folder), tests, posix.relative(`/${folder}`, `/${file}`), settings] as const
        // A command that the user gave may leave a package's tests out on purpose.
        return (stack === 'Node' && workspaceSuite(...about)) || suiteOf(...about)
      }
      // The setup may build what the tests run, and they would never see the mutant.
      const again = `(\n${settings.setup}\n) && cd ${shellQuote(`./${folder}`)} && (\n${tests.command}\n)`
      return {whole: {folder: '.', command: again}, related: [], isRelatedEnough: false}
    })
}

/** `file` is a path from `folder`. A command that werk does not know is run as it is. */
function suiteOf(folder: Folder, tests: Tests, file: string, settings: Settings): Suite {
  const {command} = tests
  const suite = (whole: string, related?: string | false): Suite => ({
    whole: {folder: folder.path, command: whole},
    related: related ? [{folder: folder.path, command: related}] : [],
    isRelatedEnough: false,
  })
  const stem = posix.parse(file).name
  const namesakes = (extension: string): string[] =>
    folder.files
      .filter((each) => each.endsWith(extension) && isTestFile(each) && posix.basename(each).includes(stem))
      .slice(0, MOST_FILES_NAMED)

  if (/^[\w./ -]*\bpytest(?: -[\w=./-]+)*$/.test(command)) {
    const files = namesakes('.py').map((each) => shellQuote(`./${each}`))
    return suite(`${command} -x`, files.length > 0 && `${command} -x ${files.join(' ')}`)
  }
  if (command === 'go test ./...') {
    // Go's test cache does not know about the code that a test builds or starts by itself.
    const run = 'go test -count=1 -failfast'
    const home = posix.dirname(file)
    return suite(`${run} ./...`, !home.startsWith('..') && `${run} ${shellQuote(`./${home}`)}`)
  }
  if (/^\S*mvnw?(?: -\S+)* test$/.test(command)) {
    const classes = namesakes('.java').map((each) => posix.parse(each).name)
    const only = `-Dtest=${shellQuote(classes.join(','))} -Dsurefire.failIfNoSpecifiedTests=false`
    return suite(command, classes.length > 0 && `${command} ${only}`)
  }
  return nodeSuite(folder, tests, file, settings) ?? suite(command)
}
