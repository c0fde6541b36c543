import {join} from 'node:path'
import {expect, test} from 'vitest'
import {writeBuilderRules} from '../../src/engine/agents/builder-rules.ts'
import {agent, bash, builderRules, guardedRepo, write} from './support.ts'

const SLOT = '../cache/slots/pool/0/project'

function builder(more = {}) {
  const repo = guardedRepo([{id: 'never', paths: ['*'], require: '.takt/never'}], {
    '.gitignore': 'dist/\n',
    'README.md': '',
    'src/a.ts': '',
    'src/a.test.ts': '',
  })
  repo.commit()
  repo.git('clone', '-q', '.', SLOT)
  repo.write({[`${SLOT}/scratch.txt`]: '', [`${SLOT}/dist/out.js`]: ''})
  const root = join(repo.root, SLOT)
  const file = join(repo.dir, 'rules.json')
  const rules = {...builderRules(repo, root), ...more}
  const env = writeBuilderRules(file, rules)
  const reason = async (call, moreEnv) => (await repo.judge(call, {cwd: root, env: {...env, ...moreEnv}}))?.reason
  return {...repo, reason, restart: () => writeBuilderRules(file, rules)}
}

test('its own work passes, whatever the beats say', async () => {
  const {reason} = builder()
  for (const call of [
    write('src/b.ts'),
    write('/tmp/notes.md'),
    write('dist/out.js'),
    bash('npm test > "$TMPDIR/log" 2>/dev/null; echo > /dev/stderr'),
    bash('rm scratch.txt never-there.txt && rm -rf dist && mkdir -p dist docs'),
    bash('git add -A && git commit -m x && rm -f .git/index.lock'),
    bash('git checkout -- README.md && git restore src/a.test.ts && git stash -u'),
    bash('ls | xargs rm; touch "$1"'),
  ]) {
    expect(await reason(call), JSON.stringify(call)).toBeUndefined()
  }
})

test('it is warned off all else', async () => {
  const {reason, root, dir} = builder()
  for (const [call, cause] of [
    [write('README.md'), "run 'r1', candidate 'c1': 'README.md' is outside the write scope (src/**)"],
    [bash('rm README.md'), 'outside the write scope'],
    [bash('mv src/a.ts a.ts'), 'outside the write scope'],
    [write('src/a.test.ts'), 'is protected'],
    [bash('rm -r src'), 'is protected'],
    [write(`${root}/src/a.ts`), "user's checkout"],
    [bash('touch ../../1/project/src/a.ts'), "sibling's slot"],
    [write(`${dir}/rules.json`), 'outside your slot'],
    [write('/no-such-folder/a.ts'), 'outside your slot'],
    [bash('werk plan land --vouch'), "a person's decision"],
    ['{"torn', 'not a whole JSON object'],
  ]) {
    expect(await reason(call), JSON.stringify(call)).toContain(cause)
  }
})

test('its dispatches are counted for each attempt', async () => {
  const {reason, restart} = builder({dispatches: 2})
  expect(await reason(agent('a'))).toBeUndefined()
  expect(await reason(agent('a'))).toContain('identical')
  expect(await reason(agent('b'))).toBeUndefined()
  expect(await reason(agent('c'))).toContain('budget of 2')
  restart()
  expect(await reason(agent('a'))).toBeUndefined()
})

test('missing rules deny, and the switch works', async () => {
  const {reason, dir} = builder()
  const missing = {WERK_RUN_GUARD: join(dir, 'gone.json')}
  expect(await reason(write('src/a.ts'), missing)).toContain('gone.json does not exist')
  expect(await reason(write('README.md'), {...missing, WERK_DISABLE_GUARD: '1'})).toBeUndefined()
})
