// What a release is made to do, so that it leaves every format that it stores. `werk` runs that release.
import {designOf, row, WRITES_OUT} from '../support/designs.ts'
import {FEE, REAL_TEST, RUN_TESTS} from '../support/mutation.ts'
import {CHECK, RIGHT, verdict, WRONG} from '../support/plans.ts'
import {phase, proposal, step} from '../support/roadmaps.ts'
import {startModel} from '../support/scripted-model.ts'
import {CHANGE} from './archive.ts'

/** Each agent notes its calls, so that a test sees what is paid for again. */
const noted = (command) => ({
  command: `echo $WERK_ROLE $WERK_NODE $WERK_CANDIDATE >> "$HOME/calls"\n${command}`,
})
const settings = (agents, more = {}) => ({
  'werk.yaml': JSON.stringify(
    {agents: Object.fromEntries(Object.entries(agents).map(([name, command]) => [name, noted(command)])), ...more},
    null,
    1,
  ),
})
const answers = (value) => `echo '${JSON.stringify(value)}'`
const byRole = (scripts) =>
  `case $WERK_ROLE in\n${Object.entries(scripts)
    .map(([role, script]) => `${role}) ${script}\n;;\n`)
    .join('')}esac`
const writes = (path, text) => `cat > ${path} <<'END'\n${text}END`
const ALONE = {agents: ['it'], referee: 'none', candidates: 1}

const CONTEST = {'src/value.txt': '1\n', ...settings({wrong: WRONG, right: RIGHT, judge: verdict()})}
const compile = (werk, ...flags) =>
  werk(0, 'plan', 'compile', 'make it 42', '--check', CHECK, '--scope', 'src/**', '--referee', 'judge', ...flags)
const TWO = ['--candidates', '2', '--agent', 'wrong', '--agent', 'right']

export const STORIES = {
  'plan-won': {
    files: CONTEST,
    async play(werk) {
      await compile(werk, ...TWO, '--write-beats')
      await werk(0, 'plan', 'run')
    },
  },

  'plan-halted': {
    files: CONTEST,
    async play(werk) {
      await compile(werk, ...TWO)
      await werk(3, 'plan', 'run', '--dispatches', '2')
    },
  },

  'plan-landed': {
    files: CONTEST,
    async play(werk) {
      await compile(werk, '--candidates', '1', '--agent', 'right')
      await werk(0, 'plan', 'run', '--land')
    },
  },

  design: {
    files: {
      ...settings({it: WRITES_OUT}, {plan: {agents: ['it']}}),
      'design.json': JSON.stringify(designOf([[row('a'), row('b', {after: ['a']})]])),
    },
    async play(werk) {
      await werk(0, 'plan', 'compile', '--spec', 'design.json')
      await werk(0, 'plan', 'approve')
      await werk(3, 'plan', 'run', '--dispatches', '1')
    },
  },

  matrix: {
    files: {
      'matrix.json': JSON.stringify({
        cases: [{id: 'hello', prompt: 'Say hello'}],
        models: ['sonnet'],
        plugin_states: [{id: 'without'}],
      }),
    },
    async play(werk, repo) {
      Object.assign(repo.env, (await startModel(() => 'Hello.', repo.env)).env)
      await werk(0, 'plan', 'matrix', 'matrix.json', '--skip-probe')
    },
  },

  change: {
    files: {
      'fee.sh': 'fee() {\n  fee=5\n}\n',
      'test/start.sh': 'true\n',
      ...settings(
        {
          it: byRole({
            fixture: writes('test/fee.sh', REAL_TEST),
            builder: `[ -e "$HOME/outage" ] && exit 1\n${writes('fee.sh', FEE)}`,
          }),
        },
        {plan: ALONE, gate: {unit: RUN_TESTS}},
      ),
    },
    async play(werk, repo) {
      repo.write({'../home/outage': ''})
      await werk(3, 'gate', 'change', CHANGE)
    },
  },

  // Its command is the shell's own, since a receipt lapses where a program is another file.
  gate: {
    files: {
      'fee.js': 'export const isFree = (total) => total >= 50\n',
      'werk.yaml': JSON.stringify({gate: {unit: ': > "$HOME/calls"'}}),
    },
    async play(werk) {
      await werk(0, 'gate', 'install')
      await werk(0, 'gate', 'verify', '--detach', '--json')
      await werk(0, 'job', 'wait')
      await werk(0, 'gate', 'mutate', 'fee.js', '--test', 'grep -q ">= 50" fee.js')
      await werk(0, 'gate', 'report')
    },
  },

  takt: {
    files: {
      '.claude/takt.local.md': JSON.stringify({
        runId: 'r1',
        beats: [
          {id: 'design', paths: ['ui/*'], require: 'designed', proof: 'test -f design.md', reason: 'Design first.'},
          {id: 'review', paths: ['api/*'], require: 'reviewed', reason: 'Review first.'},
        ],
      }),
      'design.md': 'Round corners\n',
    },
    async play(werk) {
      await werk(0, 'takt', 'mark', 'design')
      await werk(0, 'hook', 'pause', '--minutes', '1', '--reason', 'a look around')
      await werk(0, 'hook', 'pause', '--minutes', '0')
    },
  },

  andon: {
    files: {
      'a/out.txt': 'good\n',
      'b/out.txt': 'bad\n',
      'c/out.txt': 'good\n',
      'analysis/andon/contracts/a--b.yaml': 'checks: [grep -qx good a/out.txt]\n',
      'analysis/andon/contracts/b--c.yaml': 'checks: [grep -qx good b/out.txt]\n',
      ...settings(
        {
          it: byRole({
            scanner: answers({gaps: []}),
            proposer: answers({
              fix_description: 'say good',
              files_touched: ['b/out.txt'],
              blast_radius: 'local+reversible',
              verify_strategy: 'a',
            }),
            builder: 'echo good > b/out.txt; touch a/new.js b/new.js',
          }),
        },
        {plan: ALONE},
      ),
    },
    // The fix is built, reaches further than its proposal said, and waits for a person.
    async play(werk) {
      await werk(4, 'andon', 'loop', '--stage', 'a,b,c', '--yes')
      await werk(0, 'andon', 'open', 'b-c-handoff', '--reason', 'to try by hand')
    },
  },

  roadmap: {
    files: {
      'src/value.txt': '1\n',
      ...settings(
        {
          it: byRole({
            investigator: answers({findings: [{finding: 'the value is 1', refs: ['src/value.txt:1']}]}),
            proposer: answers(proposal([phase('p1', [step('s1'), step('s2', {dependsOn: ['s1']}), step('s3')])])),
            reviewer: answers({verdict: 'approve', findings: []}),
            planner: answers({summary: 'Two files will do', changes: [{op: 'drop', node: 's3'}]}),
            builder: 'if [ -f src/s1.txt ]; then touch src/s2.txt; else touch src/s1.txt; fi',
          }),
        },
        {plan: ALONE, roadmap: {agent: 'it', reviewer: 'it'}},
      ),
    },
    async play(werk) {
      await werk(0, 'roadmap', 'propose', 'some files')
      await werk(0, 'roadmap', 'accept')
      await werk(0, 'roadmap', 'update', 'learn', 'p1', 'Empty files will do')
      await werk(0, 'roadmap', 'run', '--steps', '1')
      await werk(0, 'roadmap', 'recalibrate', '--dry-run')
    },
  },
}
