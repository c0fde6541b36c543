// One ordinary user goes through every topic, with odd names for every place and file, and escapes in every text.
import {readdirSync, readFileSync} from 'node:fs'
import {join} from 'node:path'
import {expect, test} from 'vitest'
import {findProgram} from '../../src/engine/process/environment.ts'
import {shellQuote} from '../../src/engine/words.ts'
import {designOf, row} from '../support/designs.ts'
import {gap, ledgerFiles} from '../support/ledgers.ts'
import {FEE, REAL_TEST} from '../support/mutation.ts'
import {ESCAPES, isRoot, OBEYED, ODD, oddPlace} from '../support/odd.ts'
import {project, RIGHT} from '../support/plans.ts'
import {phase, proposal, step} from '../support/roadmaps.ts'
import {WERK} from '../support/sandbox.ts'
import {openTerminal} from '../support/terminal.ts'

const FOLDER = `src/${ODD}`
const VALUE = `${FOLDER}/${ODD}.txt`
const says = (text) => `printf '%s\\n' ${shellQuote(text)}`
const READ_ONLY = 'mkdir -p .venv/mod/a; touch .venv/mod/a/b; chmod -R a-w .venv'
const verdict = {verdict: 'accepted', perCriterion: [{id: 'a1', met: true, evidence: ESCAPES}]}
const beat = {id: `-${ESCAPES}`, paths: ['ui/[id]/**'], require: `.takt/${ODD}`, reason: ESCAPES}

const FILES = {
  [VALUE]: '1\n',
  [`${FOLDER}/old`]: 'old\n',
  [ODD]: 'tracked\n',
  [`:(${ODD}.env`]: 'A=1\n',
  [`${ODD}.d/fee.sh`]: FEE,
  [`${ODD}.d/test.sh`]: REAL_TEST,
  '.gitignore': '*.env\n',
  '.worktreeinclude': '*.env\n',
  'check.sh': `${says(ESCAPES)}; ${READ_ONLY}; cat ./*.env && grep -qx 42 src/*/*.txt`,
  'werk.yaml': JSON.stringify({
    agents: {
      right: {
        command: `echo 42 > ${shellQuote(VALUE)}; rm src/*/old; ${says(ESCAPES)} > ${shellQuote(`${FOLDER}/new`)}`,
      },
      no: {command: `${READ_ONLY}; ${says(JSON.stringify({impossible: ESCAPES}))}`},
      judge: {command: says(JSON.stringify(verdict))},
      row: {command: `mkdir w; echo w | tee w/out > ${shellQuote(`w/${ODD}`)}`},
    },
    gate: {typecheck: false, lint: false, unit: `${says(ESCAPES)}; cd ./*.d && sh test.sh`},
  }),
  '.claude/takt.local.md': `\`\`\`json\n${JSON.stringify({beats: [beat]})}\n\`\`\`\n`,
  [`../${ODD}.design`]: JSON.stringify(designOf([[row('w', {goal: ESCAPES})]])),
  [`../${ODD}.json`]: JSON.stringify(proposal([phase('p1', [step('s1', {goal: ESCAPES})], {title: ESCAPES})])),
  ...Object.fromEntries(
    Object.entries(ledgerFiles({[`gaps/${ODD}`]: gap({title: JSON.stringify(ESCAPES)})})).map(([path, text]) => [
      `../later/${path}`,
      text,
    ]),
  ),
}

test('every topic works, and nothing that it prints or reports would be obeyed', async () => {
  const {dir, root, env, werk, sh} = oddPlace(FILES)
  const run = async (args, exit = 0, more = {}) => {
    const {exitCode, all} = await werk(typeof args === 'string' ? args.split(' ') : args, more)
    expect({args, exit: exitCode, all}).toEqual({args, exit, all: expect.not.stringMatching(OBEYED)})
    return all
  }
  const SHOWN = '\\u{1b}]52;c;aGk='
  expect(await sh('id -u')).not.toBe('0')
  await sh('git init -qb main; git add -A; git commit -qm "$1"', ESCAPES)
  await sh('echo changed > "./$1"; echo untracked > "./$1.new"', ODD)

  const cast = ['--agent', 'right', '--agent', 'no', '--candidates', '2', '--referee', 'judge']
  await run(['plan', 'compile', ESCAPES, '--check', 'sh check.sh', '--scope', FOLDER, ...cast])
  expect(await run('plan run')).toContain(`cannot be done: \\u{1b}[2J`)
  expect(JSON.parse(await run('plan status --json'))).toMatchObject({winner: 'c1', statement: ESCAPES})
  const [cd] = /cd \$'.*/.exec(await run('plan open c1'))
  if (findProgram('bash')) expect(await sh('bash -c "$1; cat src/*/*.txt"', cd)).toBe('42')
  await run('plan report')
  await run('plan land --commit')
  expect(await sh('git log -1 --format=%B')).toContain(SHOWN)
  expect(await sh('cat src/*/*; git status --short | cut -c1-2')).toBe(`42\n${ESCAPES}\n M\n??`)
  await run('plan undo')
  expect(await sh('cat src/*/*')).toBe('1\nold')
  await run('plan sweep --apply')
  expect(await sh('ls "$HOME"/.cache/werk/slots/*')).toBe('locks')

  await run(['gate', 'mutate', `./${ODD}.d/fee.sh:2`])
  await run('gate install')
  await sh('git add -A; git commit -qm work; git init -q --bare ../remote')
  const pushed = await sh('git push -q ../remote "HEAD:refs/heads/$1" 2>&1', "it's$\x9b\u202e")
  expect(pushed).toMatch(/verify: PASS/)
  expect(await run('gate report')).toMatch(/Gate\*\*: PASS/)

  await run(['plan', 'compile', '--spec', `../${ODD}.design`])
  await run('plan approve')
  await run('plan run --agent row')
  expect(await sh('cat "w/$1"', ODD)).toBe('w')
  await run(['plan', 'save', '--to', `./${ODD}.saved`])

  await run('hook install --agent gemini')
  expect(await run(['takt', 'check', `ui/[id]/${ODD}`], 1)).toContain(SHOWN)
  await run('takt report')
  await run(['roadmap', 'accept', '--file', `../${ODD}.json`])
  expect(await run('roadmap show')).toContain('52;c;aGk=')
  await run('roadmap report')
  await sh('cp -R ../later/analysis .')
  await run('andon status --detach')
  expect(await run('job follow')).toContain(SHOWN)
  await run('andon report')

  const pages = readdirSync(root, {recursive: true}).filter((path) => /\.html$|(?:demo|section)\.md$/.test(path))
  expect(pages).toHaveLength(6)
  for (const page of pages) expect(readFileSync(join(root, page), 'utf8'), page).not.toMatch(OBEYED)

  await sh('rm -r "$HOME/.cache"; chmod a-w "$HOME"')
  expect(await run('gate verify --clean --no-cache', 3)).toContain('Set WERK_CACHE_DIR')
  await run('gate verify --clean --no-cache', 0, {env: {WERK_CACHE_DIR: env.TMPDIR}})

  if (!isRoot) return
  const foreign = project({right: RIGHT})
  foreign.sh(`mv ${shellQuote(foreign.root)} ${shellQuote(dir)}`)
  expect(await run('gate verify', 3, {cwd: join(dir, 'project')})).toContain('belongs to another user')
}, 240_000)

test.runIf(findProgram('tmux'))(
  'on a terminal, the live view, a diff and a watched board show escapes as text',
  async () => {
    const files = ledgerFiles({'gaps/g': gap({title: JSON.stringify(ESCAPES), stage: 'c'})})
    const waits = 'until [ -e "$HOME/go" ]; do sleep 0.1; done'
    const repo = project({right: `${waits}; ${RIGHT}; ${says(ESCAPES)} > src/new`}, {files})
    await repo.compile({statement: ESCAPES})
    const commands = ['plan run', 'plan diff', 'andon status --watch'].map((args) => `${WERK} ${args}; read _; clear`)
    using terminal = openTerminal(repo, commands.join(';'), {columns: 200, env: {TERM: 'xterm'}})
    const shown = String.raw`\\u\{1b\}\[2J\\u\{1b\}\[31m.*\\u\{9b\}2J\\u\{d\}over\\u\{202e\}back`
    await terminal.shows(new RegExp(`${shown}[^]*building`))
    repo.write({[repo.inHome('go')]: ''})
    await terminal.shows(/c1 wins/)
    terminal.type('Enter')
    await terminal.shows(new RegExp(`\\+${shown}`))
    expect(terminal.screen('-e')).toContain('\x1b[32m+42')
    terminal.type('Enter')
    await terminal.shows(new RegExp(`${shown}[^]*Watching`))
  },
)
