import {dig} from '../folder.ts'
import {isOwnCode} from '../layout.ts'
import {type Proposal, type Proposals, type Stack, when} from '../stack.ts'

const TEST_FILE = /(?:^|[/._])test\.[cm]?[jt]sx?$|(?:^|\/)__tests__\//

export const deno: Stack = {
  name: 'Deno',
  markers: /^deno\.jsonc?$/,
  programs: ['deno'],
  covers: () => true,
  detect(folder): Proposals {
    const config = folder.has('deno.json', 'deno.jsonc') ?? ''
    const tasks = dig(folder.data(config), 'tasks')
    const task = (stage: string, ...names: readonly string[]): Proposal | undefined => {
      const name = names.find(
        (each) => dig(tasks, each) !== undefined && !/--watch/.test(JSON.stringify(dig(tasks, each))),
      )
      return when(name && `task "${name}" in ${config}`, stage, `deno task ${name}`)
    }
    return [
      task('typecheck', 'typecheck', 'check:types') ?? when(config, 'typecheck', 'deno check .'),
      task('lint', 'lint') ?? when(config, 'lint', 'deno lint'),
      when(folder.ciRuns(/deno fmt\b.*--check/), 'lint', 'deno fmt --check'),
      task('unit', 'test:unit', 'test') ??
        when(
          folder.files.find((file) => TEST_FILE.test(file) && isOwnCode(file)),
          'unit',
          'deno test --allow-all',
        ),
      task('e2e', 'test:e2e', 'e2e'),
    ]
  },
}
