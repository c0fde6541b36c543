import type {Settings} from '../config/settings.ts'
import {filesIn} from '../git/files.ts'
import type {Repo} from '../git/repo.ts'
import type {TestCommand} from '../mutation/trials/trial.ts'
import {detect} from '../toolchains/detect.ts'

export async function unitCommands(repo: Repo, _settings: Settings): Promise<TestCommand[]> {
  const {commands} = detect({root: repo.root, files: await filesIn(repo)})
  return commands
    .filter(({stage}) => stage === 'unit')
    .map(({folder, command, stack}) => ({folder, command, stack: stack.name}))
}
