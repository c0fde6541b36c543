import {join} from 'node:path'
import {expect, test} from 'vitest'
import {judgeToolCall} from '../../src/guards/pretooluse.ts'
import {CHECK, installedRepo, repoWithRemote} from '../support/gates.ts'
import {bash, write} from './support.ts'

const PUBLISHING = [
  ...['git push', 'git push --no-verify -u origin main', 'git -c a.b=c push -f origin +HEAD:refs/heads/x'],
  ...['git push origin "$(git branch --show-current)"', "sh -c 'env A=1 git push --all'", 'git push -o ci.skip'],
  ...['gh pr create --title "a b" --body "$(werk gate report)"', 'gh pr merge 12 --squash', 'gh -R a/b pr merge main'],
]

const judge = (repo, call, cwd = repo.root) =>
  judgeToolCall({readInput: () => JSON.stringify({cwd, ...call}), cwd, env: repo.env})
const denied = async (repo, commands, cwd = repo.root) => {
  const kinds = await Promise.all(commands.map(async (command) => (await judge(repo, bash(command), cwd))?.kind))
  return commands.filter((_, at) => kinds[at] === 'deny')
}

test('is inert until the gate is installed, then refuses until there is a pass, and runs no stage', async () => {
  const repo = repoWithRemote()
  expect(await denied(repo, PUBLISHING)).toEqual([])
  await repo.werk(['gate', 'install'])
  expect(await denied(repo, PUBLISHING)).toEqual(PUBLISHING)
  const {exitCode, stderr} = await repo.werk(['hook', 'pretooluse'], {
    input: JSON.stringify({cwd: repo.root, ...bash('git push')}),
  })
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('HEAD has no pass. Run "werk gate verify", then')])
  expect(repo.runs()).toEqual([])
  await repo.verify()
  expect(await denied(repo, PUBLISHING)).toEqual([])
})

test('judges what is pushed, wherever the agent stands, and names a command that earns the pass', async () => {
  const repo = await installedRepo({}, {unit: CHECK, exempt: ['pages/*']})
  await repo.verify()
  repo.sh('git worktree add -q -b side ../side && cd ../side && echo good too > state && git commit -qam more')
  const refused = [
    ...[
      'git push origin side',
      'git push --all',
      'cd ../side && git push',
      'git -C ../side push',
      'gh pr create -H side -b "$(werk gate report --commit side)"',
    ],
    ...['git commit -am x && git push', 'git switch side; git push', 'git push --no-verify origin "$(pick)"'],
  ]
  const allowed = [
    'git push origin side:wip/x side:pages/1',
    'git push origin :side',
    'git push -d origin side',
    'git push --help',
    'echo git push',
    'git stash push',
    'gh pr view',
  ]
  expect(await denied(repo, [...refused, ...allowed])).toEqual(refused)
  expect(await denied(repo, ['git -C side push', 'git -C project push'], repo.dir)).toEqual(['git -C side push'])

  const [, command] = /Run "(.+?)"/.exec((await judge(repo, bash('git push origin side'))).reason)
  expect(command).toBe('werk gate verify --commit side')
  repo.sh(command)
  expect(await denied(repo, refused.slice(0, 5))).toEqual([])
})

test('only a person may write a receipt or remove the gate', async () => {
  const repo = await installedRepo()
  expect((await judge(repo, write(join(repo.root, '.git/werk/gate/receipts/a.json')))).kind).toMatch(/ask|deny/)
  expect((await judge(repo, bash('werk gate install --remove'))).kind).toMatch(/ask|deny/)
})
