import {asOperand} from '../../words.ts'
import {type Proposals, type Stack, when} from '../stack.ts'

const SOLUTION = /\.slnx?$/
const PROJECT = /\.(?:cs|fs|vb)proj$/
const TEST_PROJECT = /Microsoft\.NET\.Test\.Sdk|MSTest|xunit|NUnit|TUnit|<IsTestProject>\s*true/i
// Its summary is read, and is otherwise in the language of the system.
const IN_ENGLISH = 'DOTNET_CLI_UI_LANGUAGE=en '

export const dotnet: Stack = {
  name: '.NET',
  markers: /\.(?:slnx?|(?:cs|fs|vb)proj)$/,
  isLoose: true,
  oneAtATime: true,
  programs: ['dotnet'],
  variables: ['DOTNET_ROOT'],
  ranTests: /\b(?:Passed|succeeded): +[1-9]|\bTests succeeded\b/,
  covers: (parent) => parent.find(SOLUTION) !== undefined,
  detect(folder, nested): Proposals {
    const solution = folder.find(SOLUTION)
    const target = solution ?? folder.find(PROJECT)
    const isTestProject = (file: string): boolean => folder.mentions(TEST_PROJECT, file) !== undefined
    const command = (verb: string, file = ''): string => `dotnet ${verb} ${asOperand(file)}`
    // Without a solution nothing leads to the projects in tests/, where no others are looked for.
    const hasSolution = [folder, ...nested].some((each) => each.find(SOLUTION))
    const inTests = folder.files.filter((file) => !hasSolution && /^tests?\//i.test(file) && PROJECT.test(file))
    // `dotnet test` exits 0 for a solution without test projects, so only those that it lists count.
    const listed = solution ? folder.text(solution).replaceAll('\\', '/') : ''
    const reached = solution
      ? folder.files.filter((file) => PROJECT.test(file) && listed.includes(file))
      : folder.names.filter((name) => name === target)
    return [
      when(target, 'typecheck', command('build --nologo', target)),
      when(target && folder.ciRuns(/dotnet format/), 'lint', command('format --verify-no-changes', target)),
      when(reached.find(isTestProject), 'unit', IN_ENGLISH + command('test --nologo', target)),
      ...inTests.filter(isTestProject).map((file) => when(file, 'unit', IN_ENGLISH + command('test --nologo', file))),
    ]
  },
}
