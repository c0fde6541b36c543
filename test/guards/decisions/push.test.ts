import {join} from 'node:path'
import {expect, test} from 'vitest'
import {sectionFile} from '../../../src/engine/evidence/folder.ts'
import {saveNothingToVerify, saveReceipt} from '../../../src/engine/gate/receipts.ts'
import {openRepo} from '../../../src/engine/git/repo.ts'
import {fingerprint} from '../../../src/engine/toolchains/fingerprint.ts'
import {guardPublication} from '../../../src/guards/push-guard.ts'
import {bash, expectObjections, guardedRepo} from '../support.ts'

/** main has a pass. side has none, and neither has the branch that only the remote has. */
function gated() {
  const repo = guardedRepo(undefined, {'werk.yaml': 'gate: {exempt: [pages]}\n'})
  repo.sh(`git tag v1; git switch -qc side; touch a; git add a; git commit -qm a; git tag v2
    git update-ref refs/remotes/origin/theirs HEAD; git branch 12; git commit -qm b --allow-empty; git tag v3; git switch -q main`)
  const [main, side] = repo.git('rev-parse', 'main^{tree}', 'side^{tree}').split('\n')
  const toolchain = fingerprint(repo.root, {programs: [], variables: [], paths: []})
  const pass = (tree, coversPush) => saveReceipt(openRepo(repo.root), {tree, mode: 'in-place', coversPush, toolchain})
  pass(main, true)
  repo.write({'.git/werk/gate/installed.json': '{"version": 1}', [sectionFile(openRepo(repo.root), main)]: 'PROOF'})
  const expectFor = (rows) =>
    expectObjections(
      repo,
      rows.map(([command, ...rest]) => [bash(command), ...rest]),
    )
  return {...repo, toolchain, expectFor, passInPlace: () => pass(side, false)}
}
const noPass = (source) =>
  `is refused: ${source} has no pass. Run "werk gate verify --commit ${source}", then try again.`

test('a push needs a pass for each tree that it sends', async () => {
  const repo = gated()
  const WAY_OUT =
    'If this does not apply, a person can run "werk hook pause --minutes 15" or restart the agent with GATE_DISABLE_GUARD=1.'
  await repo.expectFor([
    [
      'git push origin main side',
      `deny: gate: "git push" ${noPass('side')} Unfinished work can go to a branch under wip/. ${WAY_OUT}`,
    ],
    ['git push origin main side:wip/a side:pages v2 "$(pick)"'],
    ['git push origin v3', noPass('v3')],
    ['git push --no-verify origin "$(pick)"', 'names …, which is no commit here.'],
    ['git commit -m a; git push origin HEAD:wip/a HEAD:pages gone:pages'],
    ['git commit -m a; git push origin main', 'follows "git commit" in one call'],
    ['git switch side; git push origin HEAD:wip/a', 'follows "git switch"'],
    ['git checkout side; git push origin HEAD:pages', 'follows "git checkout"'],
    ['git switch side; git push origin side:wip/a'],
    ['git -C gone push origin side'],
  ])

  const plain = 'HEAD has no pass. Run "werk gate verify", then'
  repo.git('switch', '-q', 'side')
  await repo.expectFor([['git push origin HEAD', plain]])
  repo.write({b: ''})
  await repo.expectFor([['git push origin HEAD', noPass('HEAD')]])
  repo.sh('rm b')
  repo.passInPlace()
  await repo.expectFor([['git push origin HEAD', noPass('HEAD')]])

  repo.sh('git init -q .git/modules/sub; mkdir sub; echo "gitdir: ../.git/modules/sub/.git" > sub/.git')
  await repo.expectFor([['git push origin main', undefined, {cwd: join(repo.root, 'sub')}]])
})

test('a branch is exempt by its own werk.yaml, which need not be readable otherwise', async () => {
  const repo = gated()
  const branches = {docs: 'gate: {exempt: [docs]}', torn: 'gate: {exempt: [', broken: 'gate: {', bare: '# No commands'}
  const commit = ([name, yaml]) => `git switch -qc ${name}; echo '${yaml}' > werk.yaml; git commit -qam ${name}`
  repo.sh(`${Object.entries(branches).map(commit).join('\n')}; git switch -q main`)
  saveNothingToVerify(openRepo(repo.root), repo.git('rev-parse', 'bare^{tree}'), repo.toolchain)
  await repo.expectFor([
    ['git push origin docs torn:wip/a bare'],
    ['git push origin broken', noPass('broken')],
    ['git commit -m a; git push origin bare', 'follows "git commit"'],
  ])

  const spent = {keepTime: () => expect.unreachable('out of time')}
  const push = {name: 'git push', args: [], folder: repo.root, earlierVerbs: []}
  await expect(guardPublication(push, spent)).rejects.toThrow('out of time')
})

test('a pull request needs a pass for its head, and the section in its body', () =>
  gated().expectFor([
    ['gh pr create -b PROOF'],
    ['gh pr create -b other', 'Put the output of "werk gate report --commit HEAD" into the body'],
    ['gh pr create -b PROOF -H me:side', `"gh pr create" ${noPass('side')} If this`],
    ['gh pr merge theirs', noPass('origin/theirs')],
    ['gh pr merge -m side', noPass('side')],
    ['gh pr merge main --match-head-commit v2', noPass('v2')],
    ['gh pr merge side --disable-auto'],
    ['gh pr merge 12; gh pr merge "$(pick)"; gh pr merge -A side'],
  ]))
