import {join} from 'node:path'
import {test} from 'vitest'
import {evidence, gap, LEDGER, ledgerFiles, tierOne} from '../../support/ledgers.ts'
import {bash, expectObjections, guardedRepo, write} from '../support.ts'

const STOP = 'deny: andon: STOP.'
const BLIND = {tool_name: 'Write', tool_input: {}}
const reasonOf = (...lines) => `${STOP} The line is stopped at ${lines.join('\n')}`

test('a stopped line denies all but what is opened, and says how to go on', async () => {
  const repo = guardedRepo()
  const stopAt = (docs) => repo.write(ledgerFiles(docs))
  stopAt({})
  await expectObjections(repo, [[write('README.md')], [BLIND]])

  stopAt({log: '### Sub-cycle: a->b reopened (count 3)\n'})
  await expectObjections(repo, [
    [
      write('README.md'),
      reasonOf(
        'a->b: it was reopened 3 times, and is escalated.',
        "Once its cause is decided, a person can run: werk andon settle 'a->b' --reason WHY",
        'If this does not apply, a person can run "werk hook pause --minutes 15" or restart the agent with ANDON_DISABLE_GUARD=1. "enforcement: off" in .claude/andon.local.md turns',
      ),
    ],
  ])

  stopAt({
    'evidence/e': evidence('red'),
    'gaps/g': gap({blast_radius: 'hard-to-reverse'}),
    log: '### Opened: a->b\n- files: ["src/**", "*.md"]\n',
  })
  repo.sh('ln -s ../home out; ln -s ../home/a.txt a.txt; git worktree add -q ../other; git worktree add -q inner')
  const outside = {cwd: repo.dir}
  await expectObjections(repo, [
    [
      write('a.ts'),
      '(evidence/e). 1 more stop: see "werk andon status".\nOnly these are open for fixing: src/**, *.md\nTo fix',
    ],
    [write('a.ts'), 'can be retired: werk andon retire evidence/e --reason WHY'],
    [write('src/a.ts')],
    [write('inner/a.ts'), STOP],
    [write('inner/src/a.ts')],
    [write('../other/a.ts'), STOP],
    [write('../home/a.ts')],
    [write('out/a.ts'), STOP],
    [bash('mkdir docs')],
    [bash('touch src/"$(pick)"'), STOP],
    [bash('touch "$(pick)"'), STOP],
    [bash('touch "$(pick)" project/src/a.ts'), undefined, outside],
    [write(join(repo.root, 'a.ts')), STOP, outside],
    [BLIND, STOP],
    [bash(`touch ${LEDGER}/gaps/new.md a.ts`), STOP],
    [bash(`touch ${LEDGER}/gaps/new.txt`)],
    [
      bash(`touch ${LEDGER}/gaps/new.md ${LEDGER}/gaps/g.md`),
      'ask: werk: this call changes gaps/g.md, which stops the andon line',
    ],
  ])

  stopAt({'evidence/e': tierOne('red')})
  await expectObjections(repo, [[write('src/a.ts'), "werk andon open 'a->b' --reason WHY\nIf this does not apply"]])
})
