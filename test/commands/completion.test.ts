import {describe, expect, test} from 'vitest'
import manifest from '../../oclif.manifest.json'
import {complete} from '../../src/cli/completion/complete.ts'
import {findProgram} from '../../src/engine/process/environment.ts'
import {project, RIGHT} from '../support/plans.ts'
import {PROJECT, tempDir} from '../support/sandbox.ts'
import {openTerminal} from '../support/terminal.ts'

async function offered(line, cwd = tempDir()) {
  const found = await complete(line.split(' '), cwd)
  return found === 'files' ? found : found.map(({value}) => value)
}

test('every command and each of its flags is offered, unless it is hidden', async () => {
  const cwd = tempDir()
  for (const {id, hidden = false, flags} of Object.values(manifest.commands)) {
    const words = id.split(':')
    expect((await offered(words.join(' '), cwd)).includes(words.at(-1)), id).toBe(!hidden)
    const names = Object.values(flags).flatMap((flag) => (flag.hidden || hidden ? [] : `--${flag.name}`))
    expect(await offered(`${words.join(' ')} --`, cwd)).toEqual(expect.arrayContaining(names))
  }
})

test.each([
  ['pl', ['plan']],
  ['help gate v', ['verify']],
  ['--v', ['--version']],
  ['nonsense ', []],
  ['plan run --no-g', ['--no-gate']],
  ['plan run --land --la', []],
  ['plan run --agent codex --ag', ['--agent']],
  ['plan run --referee n', ['none']],
  ['plan run --minutes ', []],
  ['plan status ', []],
  ['hook install --user --sh', []],
  ['hook install --agent c', ['claude', 'codex']],
  ['hook install --agent=g', ['--agent=gemini']],
  ['hook install --agent = g', ['gemini']],
  ['hook install --agent =', ['claude', 'codex', 'gemini']],
  ['plan compile --spec ', 'files'],
  ['gate mutate a.ts ', 'files'],
  ['takt check ', 'files'],
  ['roadmap accept --file ', 'files'],
])('"werk %s" completes to %j', async (line, expected) => {
  expect(await offered(line)).toEqual(expected)
})

test('offers what the repository has, but no name that a shell would act on', async () => {
  const beats = JSON.stringify({beats: [{id: 'design', paths: ['ui'], require: '.takt/a'}]})
  const repo = project({right: RIGHT}, {files: {'.claude/takt.local.md': beats}})
  const {runId} = await repo.contest()
  const step = {id: 's1', goal: 'g', estimate: 'a day', criteria: ['c']}
  repo.write({'plan.json': JSON.stringify({goal: 'g', phases: [{id: 'p1', title: 't', exit: 'e', steps: [step]}]})})
  await repo.werk(['roadmap', 'accept', '--file', 'plan.json'])
  expect(await offered('roadmap update close s', repo.root)).toEqual(['s1'])
  repo.git('branch', 'main$(id)')
  expect(await offered('plan land ', repo.root)).toEqual([runId])
  expect(await offered('plan land --candidate ', repo.root)).toEqual(['c1'])
  expect(await offered('plan run --agent r', repo.root)).toEqual(['right'])
  expect(await offered('takt mark ', repo.root)).toEqual(['design'])
  expect(await offered('gate mutate --base m', repo.root)).toEqual(['main'])
})

describe.each([
  ['bash', 'bash --norc', 'eval "$(werk completion bash)"'],
  ['zsh', 'zsh -f', 'source <(werk completion zsh)'],
  ['zsh', 'zsh -f', 'werk completion zsh > ~/_werk; fpath+=~; autoload -Uz compinit; compinit -u'],
  ['fish', 'fish --no-config', 'werk completion fish | source; set fish_autosuggestion_enabled 0'],
])('%s', (shell, start, load) => {
  test.runIf(findProgram(shell) && findProgram('tmux'))(`completes at the Tab key after: ${load}`, async () => {
    const repo = project({right: RIGHT}, {files: {'my flow.json': '{}'}})
    using terminal = openTerminal(repo, start, {env: {PATH: `${PROJECT}/dist:${repo.env.PATH}`}})
    terminal.type(`${load}; printf 'load%s\\n' ed`, 'Enter')
    await terminal.shows(/loaded/)
    for (const [typed, completed] of [
      ['werk pla', /werk plan$/],
      ['werk plan run --budg', /run --budget-usd$/],
      ['werk plan run --agent ri', /--agent right$/],
      ['werk hook install --agent=ge', /--agent=gemini$/],
      ['werk plan compile --spec my', /--spec my\\ flow.json$/],
      ['werk plan compile --spec=not', /--spec=notes.txt$/],
      ['werk job ', /cancel[\s\S]+follow/],
    ]) {
      terminal.type('C-u', typed, 'Tab', ...(typed.endsWith(' ') ? ['Tab'] : []))
      await terminal.shows(new RegExp(completed, 'm'))
    }
  })
})
