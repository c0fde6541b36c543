import {posix} from 'node:path'
import {asOperand} from '../../words.ts'
import type {Folder} from '../folder.ts'
import {isOwnCode, isProgram} from '../layout.ts'
import {type Proposals, type Stack, when} from '../stack.ts'

const MAY_BE_SCRIPT = /\.(?:ba)?sh$|^(?:(?:s?bin|libexec|scripts?)\/)?[^./]+$/
// One argument to `sh -c` holds at most 128 KB on Linux.
const FILES_PER_COMMAND = 400

export const shell: Stack = {
  name: 'Shell',
  isLoose: true,
  programs: ['bash', 'shellcheck', 'bats', 'shellspec'],
  detect(folder): Proposals {
    const shellcheck = folder.has('.shellcheckrc', 'shellcheckrc')
    const suites = folder.files.filter((file) => file.endsWith('.bats') && isOwnCode(file) && !/bats-\w+\//.test(file))
    const suiteFolders = [...new Set(suites.map((file) => posix.dirname(file)))].map(asOperand).join(' ')
    // A helper script does not make a shell project, and its syntax alone must not pass one in another language.
    const isShellProject = shellcheck || suites.length > 0 || !folder.files.some(isProgram)
    const scripts = isShellProject ? scriptsIn(folder) : []
    const inBatches = (why: string | undefined, stage: string, command: (files: string) => string): Proposals =>
      Object.values(Object.groupBy(scripts, (_, index) => Math.floor(index / FILES_PER_COMMAND))).map((batch = []) =>
        when(why, stage, command(batch.map(asOperand).join(' '))),
      )
    return [
      // `bash -n` reads only its first file.
      ...inBatches(
        scripts[0],
        'typecheck',
        (files) => `for file in ${files}; do bash -O extglob -n "$file" || exit; done`,
      ),
      ...inBatches(shellcheck, 'lint', (files) => `shellcheck ${files}`),
      when(
        !folder.mentions(/run-all\.sh/, 'package.json') && folder.has('tests/run-all.sh'),
        'unit',
        'bash tests/run-all.sh',
      ) ?? when(suites[0], 'unit', `bats ${suiteFolders}`),
      when(folder.has('.shellspec'), 'unit', 'shellspec'),
    ]
  },
}

function scriptsIn(folder: Folder): string[] {
  return folder.files.filter((file) => {
    if (!MAY_BE_SCRIPT.test(file) || !isOwnCode(file)) return false
    const shebang = /^#!.*/.exec(folder.text(file))?.[0]
    return shebang === undefined ? file.includes('.') : /\b(?:ba|da)?sh\b/.test(shebang)
  })
}
