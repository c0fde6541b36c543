import {describe, expect, test} from 'vitest'
import {judgeToolCall} from '../../../src/guards/pretooluse.ts'
import {bash} from '../../guards/support.ts'
import {FEE, HOLLOW_TEST, shellRepo} from '../../support/mutation.ts'

const report = (repo, ...flags) => repo.json(['gate', 'report', ...flags])

test('the section is about this very tree, and shows skips as skips', async () => {
  const repo = shellRepo({}, {gate: {unit: 'echo "3 passed, 1 skipped"', e2e: false}})
  expect(await report(repo)).toMatchObject({exit: 1, error: {code: 'no-records'}})
  const {tree} = await repo.verify()

  expect((await repo.werk(['gate', 'report'])).stdout.replace(tree, 'TREE')).toMatchInlineSnapshot(`
    "## VERIFICATION

    Measured by werk on tree \`TREE\`.

    **Gate**: PASS (\`werk gate verify\`, exit 0, in place)

    \`\`\`text
    typecheck  PASS (for file in test/start.sh; do bash -O extglob -n "$file" || exit; done)
    lint       SKIP (not configured)
    unit       PASS (echo "3 passed, 1 skipped")
    e2e        SKIP (switched off in werk.yaml)
    \`\`\`

    **Suite**

    \`\`\`text
    $ echo "3 passed, 1 skipped"
    3 passed, 1 skipped
    \`\`\`

    **Test written first**: SKIP (not on record)

    **Mutation**: SKIP (not run on this tree)

    **Browser verification**: SKIP (no page was given)"
  `)

  repo.write({'later.txt': 'x\n'})
  expect(await report(repo)).toMatchObject({exit: 1, error: {code: 'no-records'}})
  expect(await report(repo, '--commit', 'HEAD')).toMatchObject({exit: 0, tree})
})

test('a pass on other lines hides no survivor, and mutation does not stand in for the gate', async () => {
  const repo = shellRepo()
  repo.write({
    'fee.sh': FEE,
    'test/fee.sh': HOLLOW_TEST,
    'a.sh': 'a=1\nb=1 # werk-equivalent: `x` <img src=y>\n',
    'test/a.sh': '. ./a.sh; [ $a = 1 ]\n',
  })
  await repo.mutate()
  await repo.mutate('a.sh')
  const {markdown} = await report(repo)
  for (const part of [
    '**Gate**: NOT VERIFIED',
    '**Mutation**: FAIL',
    'fee.sh:2 boundary',
    '**Mutation**: PASS',
    '`` a.sh:2 `x` <img src=y> ``',
  ])
    expect(markdown).toContain(part)
})

describe('gh pr create, once the gate is installed', () => {
  async function verifiedRepo() {
    const repo = shellRepo()
    await repo.werk(['gate', 'install'], {reject: true})
    await repo.verify()
    const {markdown} = await report(repo, '--out', '../body.md')
    const judge = (command) =>
      judgeToolCall({
        readInput: () => JSON.stringify({cwd: repo.root, ...bash(command)}),
        cwd: repo.root,
        env: repo.env,
      })
    return {...repo, markdown, judge}
  }
  const heredoc = (text) => `gh pr create --title t --body "$(cat <<'EOF'\nWhy.\n\n${text}\nEOF\n)"`

  test('goes through with the section, however the body is given', async () => {
    const {judge, markdown} = await verifiedRepo()
    for (const command of [
      heredoc(markdown),
      `gh pr create -b 'Why. ${markdown}'`,
      `gh pr create -F - <<'EOF'\n${markdown}\nEOF`,
      'gh pr create --body-file ../body.md',
      'gh pr create --body "$(cat ../body.md)"',
      'gh pr create --body "Why. $(werk gate report)"',
      'werk gate report > ../new.md && gh pr create -F ../new.md',
      'werk gate report --out ../other.md && gh pr create -F ../other.md',
    ])
      expect(await judge(command), command).toBeUndefined()
  })

  test('is refused without it, with an edited one and with that of another tree', async () => {
    const repo = await verifiedRepo()
    const expectRefused = async (command) =>
      expect((await repo.judge(command))?.reason, command).toContain('werk gate report')
    await expectRefused('gh pr create --fill')
    await expectRefused('gh pr create --body "## VERIFICATION\nall green"')
    await expectRefused(`gh pr create --title '${repo.markdown}' --body nothing`)
    await expectRefused('echo nothing > ../body.md && gh pr create -F ../body.md')
    await expectRefused(heredoc(repo.markdown.replace('SKIP', 'PASS')))

    repo.write({'later.txt': 'x\n'})
    await expectRefused('gh pr create --body "$(werk gate report)"')
    repo.commit('later')
    await repo.verify()
    await report(repo)
    await expectRefused(heredoc(repo.markdown))
  })
})
