import type {Settings} from '../config/settings.ts'
import {gateOf} from '../gate/gate.ts'
import {filesIn} from '../git/files.ts'
import type {Repo} from '../git/repo.ts'
import {type TestCommand, testCommandsOf} from '../mutation/trials/trial.ts'

/** The commands of the gate's unit stage in the user's checkout. */
export async function testCommands(repo: Repo, settings: Settings): Promise<TestCommand[]> {
  const {stages} = gateOf({root: repo.root, files: await filesIn(repo)}, settings)
  return testCommandsOf(stages.flatMap(({jobs}) => jobs))
}
