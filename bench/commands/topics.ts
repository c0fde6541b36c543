// What a user of each topic would do, in order. Each topic finds the project as the one before left it.
import {formatDoc} from '../../src/engine/ledger/frontmatter.ts'
import {DEFAULT_LEDGER} from '../../src/engine/ledger/settings.ts'
import {DECLARATION} from '../../src/engine/takt/declaration.ts'
import {writeLedger} from '../andon.ts'
import {planOf} from '../roadmap.ts'
import {rowOf} from '../waves.ts'
import {upTo} from './project.ts'
import type {Tour} from './tour.ts'

export const TOPICS: readonly ((tour: Tour) => Promise<void>)[] = [
  setUp,
  advice,
  plan,
  design,
  gate,
  jobs,
  roadmap,
  andon,
  guards,
]

const OUT = {more: ['--out', '../report.html']}
const WHY = ['--reason', 'it is known']
const FOR_PROGRAMS = {modes: ['text']} as const

async function setUp(tour: Tour): Promise<void> {
  tour.sh('git branch -M main; mv werk.yaml ..')
  await tour.does('init')
  tour.sh('mv ../werk.yaml .')
  await tour.reads('--version')
  await tour.reads('--help', {modes: ['text', 'terminal']})
  await tour.reads('completion bash')
  await tour.reads('schema')
  await tour.does('reap 123456789')
}

async function advice(tour: Tour): Promise<void> {
  await tour.reads('plan start', {more: ['fix the crash on an empty file']})
  await tour.reads('plan patterns')
  await tour.reads('plan backend')
  const cases = upTo(tour.size.matrixCells / 6).map((at) => ({id: `case${at}`, prompt: `Greet guest ${at}`}))
  tour.write('../matrix.json', {cases, models: ['haiku', 'sonnet'], plugin_states: [{id: 'none'}], repeats: 3})
  await tour.reads('plan matrix --dry-run', {more: ['../matrix.json']})
}

async function plan(tour: Tour): Promise<void> {
  const {changedFiles, runs} = tour.size
  const lines = 'seq -f "export const $WERK_CANDIDATE%g = computeTheValueOf(input, options)" 30'
  tour.play('builder', `mkdir -p src; for at in $(seq ${changedFiles}); do ${lines} > src/new$at.ts; done`)
  const task = "'add the values' --check 'test -s src/new1.ts' --scope src"
  tour.sh(`for at in $(seq ${runs - 2}); do werk plan compile ${task}; done`)
  await tour.does('plan compile', {more: ['add the values', '--check', 'test -s src/new1.ts', '--scope', 'src']})
  await tour.does('plan run', {note: 'new slots'})
  tour.sh(`werk plan compile ${task}`)
  await tour.does('plan run')
  for (const read of ['status', 'list', 'diff', 'beats', 'sweep']) await tour.reads(`plan ${read}`)
  await tour.reads('plan report', OUT)
  await tour.reads('doctor')
  await tour.does('plan open c2')
  await tour.does('plan land')
  await tour.does('plan undo')
}

async function design(tour: Tour): Promise<void> {
  const waves = upTo(4).map((wave) => ({rows: upTo(tour.size.designRows / 4).map((at) => rowOf(`w${wave}r${at}`))}))
  const gates = [{id: 'test', runtime: 'shell', command: 'sh -c true'}]
  tour.play('designer', {name: 'large', gates, waves, review: false})
  tour.play('builder', 'mkdir -p $WERK_NODE; echo done > $WERK_NODE/out')
  await tour.does('plan design', {more: ['split the work']})
  await tour.does('plan approve --yes')
  await tour.does('plan run', {note: 'design'})
  await tour.reads('plan status', {note: 'design'})
  await tour.reads('plan report', {...OUT, note: 'design'})
  await tour.does('plan save')
}

async function gate(tour: Tour): Promise<void> {
  tour.sh('git init -q --bare ../remote; git remote add origin ../remote; git push -qu origin main')
  const names = upTo(tour.size.mutatedLines).map((at) => `fee${at}`)
  tour.write('../home/fee.sh', names.map((name) => `${name}=$((2 + 3))\n`).join(''))
  tour.write('../home/test.sh', `set -e\n. ./fee.sh\n${names.map((name) => `[ $${name} = 5 ]\n`).join('')}`)
  tour.write('fee.sh', names.map((name) => `${name}=0\n`).join(''))
  tour.sh('git add -A; git commit -qm fees; git push -q')
  tour.play('fixture', 'cp "$HOME/test.sh" test/fee.sh')
  tour.play('builder', 'cp "$HOME/fee.sh" .')
  await tour.does('gate change', {more: ['Charge the fees']})
  await tour.reads('gate mutate --list')
  await tour.does('gate mutate')
  await tour.reads('gate verify --explain')
  await tour.does('gate verify --no-cache')
  await tour.reads('gate verify', {note: 'remembered'})
  await tour.reads('gate report')
  await tour.does('gate install --yes')
  tour.sh('git add -A; git commit -qm change; werk gate verify --commit HEAD')
  const input = `refs/heads/main ${tour.sh('git rev-parse HEAD')} refs/heads/main ${tour.sh('git rev-parse HEAD^')}\n`
  await tour.reads('hook prepush', {...FOR_PROGRAMS, more: ['origin', '../remote'], input})
}

async function jobs(tour: Tour): Promise<void> {
  tour.sh(`for at in $(seq ${tour.size.jobs - 1}); do werk plan status --detach; werk job wait; done`)
  await tour.does('plan status --detach')
  for (const read of ['wait', 'follow', 'list']) await tour.reads(`job ${read}`)
  await tour.does('job cancel')
}

async function roadmap(tour: Tour): Promise<void> {
  const proposed = planOf(tour.size.roadmapSteps / 39, ['test -s src/step.txt', 'test -d packages'], 'src/**')
  tour.play('investigator', {findings: [{finding: 'There is a workspace', refs: ['package.json:1']}]})
  tour.play('proposer', proposed)
  tour.play('reviewer', {verdict: 'approve', findings: []})
  tour.play('planner', {summary: 'All as planned'})
  tour.play('builder', 'mkdir -p src; echo $WERK_CANDIDATE > src/step.txt')
  await tour.does('roadmap propose', {more: ['add the steps']})
  await tour.does('roadmap accept --yes')
  await tour.does('roadmap run --steps 1')
  await tour.does('roadmap update learn', {more: ['p0', 'dates are stored in UTC']})
  await tour.does('roadmap recalibrate', {more: ['s0-0']})
  for (const read of ['next', 'board', 'show', 'history']) await tour.reads(`roadmap ${read}`)
  await tour.reads('roadmap diff', {more: ['r1', 'r1']})
  await tour.reads('roadmap report', OUT)
  tour.sh('werk roadmap show > plan.md')
  await tour.reads('roadmap lint', {more: ['plan.md']})
}

async function andon(tour: Tour): Promise<void> {
  const {packages, ledgerDocs} = tour.size
  await tour.reads('andon preflight')
  for (const at of upTo(packages - 1)) {
    const contract = {edges: [`p${at} does not import p${at + 1}`], checks: [`test ! -e packages/p${at}/broken`]}
    tour.write(`analysis/andon/contracts/p${at}--p${at + 1}.yaml`, contract)
  }
  await writeLedger(
    tour.place,
    upTo(packages).map((at) => ({title: `p${at}`, paths: [`packages/p${at}`]})),
    ledgerDocs,
  )
  await tour.does('andon verify', {more: ['p0--p1']})
  tour.write('packages/p0/broken', '')
  await tour.does('andon loop --no-scan --no-fix --yes', {exit: 1})
  const fix = {fix_description: 'mend it', files_touched: ['packages/p0/broken'], verify_strategy: 'a'}
  const questions = [{question: 'Keep such records?', recommended: 'Keep them'}]
  tour.play('proposer', {...fix, blast_radius: 'shared-state-visible', questions})
  await tour.does('andon propose --record', {exit: 4, modes: ['text', 'json']})
  await tour.does('andon open', {more: ['p0->p1', '--file', 'packages/p0/broken', ...WHY]})
  await tour.does('andon defer', {more: ['p0-p1-handoff', ...WHY]})
  await tour.does('andon revoke', {more: ['p0-p1-handoff', ...WHY]})
  await tour.does('andon override', {more: ['p0->p1', ...WHY]})
  const reopened = {type: 'gap', title: 'Again', stage: 'p1', kind: 'bug', status: 'open', reopen_count: 3}
  tour.write(`${DEFAULT_LEDGER}/gaps/again.md`, formatDoc({...reopened, blast_radius: 'local+reversible'}, ''))
  await tour.does('andon settle', {more: ['again', ...WHY]})
  await tour.does('andon answer', {more: ['p0-p1-handoff', 'keep them']})
  await tour.does('andon retire', {more: ['g1', ...WHY]})
  await tour.reads('andon status')
  await tour.reads('andon report', OUT)
}

async function guards(tour: Tour): Promise<void> {
  const beats = upTo(tour.size.beats).map((at) => ({
    id: `beat-${at}`,
    paths: [`packages/*/src/**/m${at}.ts`],
    require: `.takt/step-${at}`,
    reason: 'The review comes before the code.',
  }))
  tour.write(DECLARATION, `\`\`\`json\n${JSON.stringify({beats})}\n\`\`\`\n`)
  await tour.does('hook install --agent claude --yes')
  await tour.does('takt mark beat-0')
  await tour.reads('takt status')
  await tour.reads('takt check', {more: ['README.md']})
  await tour.reads('takt report', OUT)
  const {cwd} = tour.place
  const edit = {cwd, tool_name: 'Edit', tool_input: {file_path: 'README.md'}}
  await tour.reads('hook pretooluse', {...FOR_PROGRAMS, input: JSON.stringify(edit)})
  await tour.reads('hook stop', {...FOR_PROGRAMS, input: JSON.stringify({cwd, stop_hook_active: false})})
  await tour.does('hook pause', {more: ['--minutes', '5', ...WHY]})
}
