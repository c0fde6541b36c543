// The repository in which each page is read. Command agents stand in for models.
//
// page      Its blocks run in order
// examples  Commands whose examples in the help run after that
// playedBy  An npm script that types the page's commands itself, and fails at a wrong exit code
// from      A folder of this project to start from. `files`, `settings` and the script `prepare` add to it
// parts     For a block that shows a part of a file: the files to write
// before    For a command: a script for what its reader is taken to have done by then
// exits     For an example: its exit code, if that is not 0
// ids       For a made-up id in an example: what the shell puts in its place
// after     What must be true at the end
import {expect} from 'vitest'
import {parse} from 'yaml'
import {FIXES} from '../../example-pipeline/agents/fixes.js'
import {designOf, row, sh, strict, WRITES_OUT} from '../support/designs.ts'
import {steps, tool} from '../support/scripted-model.ts'
import {read, stepsOf} from './pages.ts'

const answer = (value) => `cat <<'END'\n${JSON.stringify(value)}\nEND`
const writes = (path, text) => `mkdir -p "$(dirname ${path})"; cat > ${path} <<'END'\n${text}\nEND`
const shownIn = (page, path) => stepsOf(page).find(({file}) => file === path).text
const field = (command, key) => `$(werk ${command} --json | sed -n 's/^  "${key}": "\\(.*\\)",*$/\\1/p')`
const recordIn = (folder, end) => `$(basename "$(ls analysis/roadmap/${folder} | ${end} -1)" .json)`

/** A command agent that plays each role with the script that is given for it. */
function playing(roles) {
  const cases = Object.entries(roles).map(([role, script]) => `${role}) ${script}\n;;`)
  return {command: `case $WERK_ROLE in\n${cases.join('\n')}\n*) exit 1;;\nesac`}
}

/** Settings in which that agent does all the work. */
function standIn(roles, plan = {referee: 'none'}) {
  const agent = playing(roles)
  return {
    agents: {'stand-in': agent, codex: agent},
    plan: {agents: ['stand-in'], ...plan},
    roadmap: {agent: 'stand-in', reviewer: 'stand-in'},
  }
}

const accepts = (...ids) =>
  answer({verdict: 'accepted', perCriterion: ids.map((id) => ({id, met: true, evidence: 'seen'}))})
const question = (text) => ({question: text, recommended: 'As it is today'})
const packageOf = (scripts) => JSON.stringify({type: 'module', scripts})
const scoping = (...checks) =>
  answer({
    shape: 'change',
    scope: ['src/**'],
    acceptance: checks.map((check) => ({criterion: `${check} passes`, check})),
  })

const PAGING = {
  'package.json': packageOf({test: 'sh test/paging.sh'}),
  'src/paging.js': 'export const pages = (items, size) => Math.floor(items / size)\n',
  'test/paging.sh': 'grep -q ceil src/paging.js\n',
}
const FIXES_PAGING = writes('src/paging.js', 'export const pages = (items, size) => Math.ceil(items / size)')
const COMPILES = `werk plan compile 'fix paging' --check 'sh test/paging.sh' --scope src`
const RUN_IDS = {'(ap-2027-01-02-)?a3f1': field('plan status', 'runId')}

const CART = 'export function shipping(subtotal) {\n  return subtotal >= 50 ? 0 : 5\n}'
const cartTest = (...cases) =>
  `import {shipping} from '../src/cart.js'\nif (${cases.map(([subtotal, fee]) => `shipping(${subtotal}) !== ${fee}`).join(' || ')}) process.exit(1)`
// Bun runs these tests, and starts in a fifth of Node's time.
const CART_GATE = {gate: {unit: `for each in test/*.js; do ${process.execPath} $each || exit; done`}}
/** There is no GitHub here. This takes the place of its CLI, and keeps the arguments. */
const GH = {'../home/bin/gh': '#!/bin/sh\necho "$@" > "$HOME/pull-request"\n'}

const LEDGER = 'analysis/andon/ledger'
const ledgerDoc = (path, fields) => ({
  [`${LEDGER}/${path}.md`]: `---\n${Object.entries(fields)
    .map(([key, value]) => `${key}: ${JSON.stringify(value)}\n`)
    .join('')}---\n`,
})
const gap = (slug, blast_radius = 'local+reversible') =>
  ledgerDoc(`gaps/${slug}`, {
    type: 'gap',
    title: slug,
    stage: slug.split('-')[0],
    kind: 'bug',
    status: 'open',
    blast_radius,
  })
const red = (slug, wire) =>
  ledgerDoc(`evidence/${slug}`, {
    type: 'evidence',
    title: slug,
    wire,
    strategy: 'a',
    verdict: 'red',
    timestamp: '2026-01-01T00:00:00Z',
  })
const STAGES = ['ingest', 'normalize', 'enrich', 'score', 'publish']
const STREAM = Object.assign(
  {[`${LEDGER}/log.md`]: '# andon OKF log\n'},
  ...STAGES.map((title, at) => ledgerDoc(`stages/${title}`, {type: 'stage', title, order: at + 1})),
)

const GREETER = {
  'plugins/greeter/.claude-plugin/plugin.json': '{"name": "greeter"}',
  'plugins/greeter/skills/greet/SKILL.md': '---\nname: greet\ndescription: Greets\n---\nSay hello.\n',
}

const step = (id) => ({
  id,
  goal: id,
  estimate: 'an hour',
  criteria: [{criterion: 'It is there', check: `test -f src/${id}`}],
})
const STEPS = ['s1', 's2', 's3', 's4', 's5']
const proposalOf = (...ids) => ({
  goal: 'Team accounts',
  problem: 'Each account has one user',
  leavesAlone: ['Billing'],
  questions: ['How are members invited?', 'How are they reminded?'].map(question),
  phases: [
    {
      id: 'p1',
      title: 'Teams',
      exit: 'A team exists',
      criteria: [{criterion: 'It is there', check: 'test -f src/s1'}],
      steps: ids.map(step),
    },
  ],
})
const PLANNERS = {
  investigator: answer({findings: [{finding: 'There are users', refs: ['src/users.ts']}]}),
  proposer: answer(proposalOf('s1')),
  reviewer: answer({verdict: 'approve', findings: []}),
  planner: answer({summary: 'All as planned', learnings: ['Teams are small']}),
  builder: 'touch src/s1',
}
const USERS = {'src/users.ts': '// users\n'.repeat(40)}

export const SCENES = [
  {
    page: 'README.md',
    from: 'example',
    settings: {
      agents: {
        ...parse(read('example/werk.yaml')).agents,
        right: playing({
          scoper: scoping('node --test test/ratelimit.test.js', 'node --test test/search.test.js'),
          builder: 'node agents/right.js',
        }),
      },
      plan: {agents: ['right', 'subtly-wrong', 'cannot-run'], referee: 'none'},
    },
    after: (repo) => expect(repo.read('src/search.js')).toContain('createLimit'),
  },
  {
    page: 'docs/plan.md',
    files: PAGING,
    settings: {...standIn({builder: FIXES_PAGING}), gate: {unit: false}},
    examples: [
      'plan status',
      'plan list',
      'plan diff',
      'plan report',
      'plan undo',
      'plan open',
      'plan land',
      'plan sweep',
    ],
    ids: RUN_IDS,
    before: {
      'werk plan report --spec design.json': writes('design.json', read('example-waves/designs/split-cli.design.json')),
      'werk plan undo ap-2027-01-02-a3f1': 'werk plan land',
    },
  },
  {
    page: 'docs/workflows.md',
    files: {...PAGING, 'scripts/size.js': 'console.log(JSON.stringify({bytes: process.argv[2].length}))'},
    settings: {
      ...standIn({scoper: scoping('sh test/paging.sh'), builder: FIXES_PAGING, referee: accepts('a1', 'a2')}, {}),
      gate: {unit: false},
    },
    parts: {
      'a phase of workflow.json': (text, repo) => {
        const workflow = JSON.parse(repo.read('workflow.json'))
        return {
          'workflow.json': JSON.stringify({
            ...workflow,
            runId: 'sized',
            phases: [...workflow.phases, JSON.parse(text)],
          }),
        }
      },
    },
  },
  {
    examples: ['plan compile', 'plan run'],
    files: {...PAGING, 'tests/test_ratelimit.py': '', 'workflow.json': shownIn('docs/workflows.md', 'workflow.json')},
    settings: {...standIn({scoper: scoping('sh test/paging.sh'), builder: FIXES_PAGING}), gate: {unit: false}},
    ids: RUN_IDS,
    before: {'werk plan run': `${COMPILES} --candidates 1`},
  },
  {
    page: 'docs/agents.md',
    files: {...PAGING, 'scripts/fix.sh': '#!/bin/sh\n'},
    // `compile` looks for the real CLIs, and asks their models nothing.
    model: () => expect.unreachable(),
  },
  {
    page: 'docs/slots.md',
    files: {'.gitignore': '.env\n', '.env': 'A=1\n'},
    settings: {gate: {unit: 'test -f .env'}},
  },
  {
    page: 'docs/cli.md',
    files: PAGING,
    settings: {...standIn({builder: FIXES_PAGING}), gate: {unit: false}},
    prepare: `${COMPILES} --candidates 1`,
    examples: ['job list', 'job wait', 'job follow', 'job cancel', 'schema', 'completion', 'doctor', 'reap'],
    ids: {' 3\\b': ' 1'},
  },
  {page: 'docs/configuration.md', examples: ['init']},
  {
    page: 'docs/gate.md',
    files: {'tests/run-all.sh': '#!/bin/sh\ntrue\n', 'packages/api/tests/run-all.sh': '#!/bin/sh\ntrue\n'},
    prepare: 'git init -q --bare ../origin; git remote add origin ../origin',
    examples: ['gate verify', 'hook prepush', 'gate install'],
    before: {'werk gate verify --clean': 'rm werk.yaml'},
  },
  {
    page: 'docs/mutation.md',
    files: {'test/cart.js': cartTest([10, 5], [99, 0]), 'test/run.sh': 'true\n'},
    settings: CART_GATE,
    prepare: writes('src/cart.js', CART),
    parts: {'a line of src/cart.js': (text) => ({'src/cart.js': CART.replace(/ {2}return.*\n/, text)})},
    examples: ['gate mutate'],
    before: {
      'werk gate mutate src/price.ts:10-40': `${writes('src/price.ts', `${'//\n'.repeat(9)}${CART}`)}\n${writes('test/price.js', cartTest([49, 5], [50, 0]).replace('cart.js', 'price.ts'))}`,
    },
    exits: {'werk gate mutate --test "sh test/run.sh"': 1},
  },
  {
    page: 'docs/verified-change.md',
    files: {
      ...GH,
      'src/cart.js': 'export function shipping(subtotal) {\n  return 5\n}\n',
      'test/cart.js': cartTest([10, 5]),
    },
    settings: {
      ...standIn({fixture: writes('test/free.js', cartTest([49, 5], [50, 0])), builder: writes('src/cart.js', CART)}),
      ...CART_GATE,
    },
    examples: ['gate change', 'gate report'],
    after: (repo) => expect(repo.read('../home/pull-request')).toMatch(/## VERIFICATION.*Mutation\*\*: PASS/s),
  },
  {
    page: 'docs/guards.md',
    settings: standIn({}),
    examples: ['hook pause', 'hook pretooluse', 'hook stop', 'hook install'],
  },
  {
    page: 'docs/takt.md',
    files: {
      'package.json': packageOf({test: 'true'}),
    },
    parts: {
      'a key of a beat': (text, repo) => ({
        '.claude/takt.local.md': repo.read('.claude/takt.local.md').replace('"require"', `${text}, "require"`),
      }),
    },
    examples: ['takt check', 'takt status', 'takt mark', 'takt report'],
    exits: {'werk takt check --skill deploy --command "git push"': 1},
  },
  {
    page: 'docs/generated-beats.md',
    files: {
      'plugins/mapper/.claude-plugin/beats.json': JSON.stringify({
        $schema: 'arbeitsplan/beats/2',
        plugin: 'mapper',
        produces: [{marker: 'mapped', evidence: {kind: 'artifact', path: 'docs/map.md'}}],
      }),
    },
    settings: standIn({}),
    prepare: COMPILES,
    examples: ['plan beats'],
  },
  {page: 'docs/andon.md', playedBy: 'start:andon'},
  {playedBy: 'start:waves'},
  {
    page: 'docs/andon-verify.md',
    from: 'example-pipeline',
    files: {...STREAM, 'test/provenance.js': ''},
    examples: ['andon verify'],
    before: {
      'werk andon verify enrich--score --contract draft.yaml': 'echo "edges: score imports enrich" > draft.yaml',
    },
  },
  {
    page: 'docs/andon-line.md',
    files: {
      ...STREAM,
      ...red('enrich-score-e1', 'enrich->score'),
      'src/enrich/a': '',
      'src/score/a': '',
      'analysis/andon/contracts/enrich--score.yaml': 'checks: test -d src',
    },
  },
  {
    examples: [
      'andon preflight',
      'andon status',
      'andon report',
      'andon propose',
      'andon answer',
      'andon defer',
      'andon revoke',
      'andon override',
      'andon open',
      'andon settle',
      'andon retire',
    ],
    from: 'example-pipeline',
    settings: standIn({
      proposer: answer({...FIXES['enrich->score'].proposal, questions: ['Drop them?', 'Keep them?'].map(question)}),
    }),
    before: {
      'werk andon answer enrich-score-handoff --recommended':
        'werk andon propose enrich-score-handoff --record || [ $? = 4 ]',
    },
    exits: {'werk andon propose enrich-null-taxonomy-join --record': 4},
    files: Object.assign(
      {...STREAM, [`${LEDGER}/log.md`]: '### Sub-cycle: enrich->score reopened (count 3)\n'},
      ...[
        'score-model-version-unpinned',
        'enrich-missing-provenance-check',
        'ingest-retry-storm-on-429',
        'enrich-score-handoff',
      ].map((slug) => gap(slug)),
      gap('enrich-null-taxonomy-join', 'hard-to-reverse'),
      red('normalize-enrich-tribunal-hung', 'normalize->enrich'),
      red('enrich-score-e1', 'enrich->score'),
    ),
  },
  {
    examples: ['andon loop'],
    files: {
      'ingest/a.js': '',
      'src/score/a.js': '',
      'models/a.js': '',
      'analysis/andon/contracts/ingest--score.yaml': 'checks: test -d models',
    },
    exits: {'werk andon loop': 4},
  },
  {
    page: 'docs/designs.md',
    settings: standIn({
      designer: answer({
        name: 'split-cli',
        gates: [{id: 'test', ...sh('true')}],
        waves: [{rows: [row('parser'), row('renderer')]}],
        review: false,
      }),
      builder: WRITES_OUT,
    }),
    examples: ['plan design', 'plan save'],
  },
  {
    page: 'docs/design-format.md',
    from: 'example-waves',
    parts: {
      'a key of a script node': (text, repo) => {
        const design = JSON.parse(repo.read('designs/split-cli.design.json'))
        const node = {
          id: 'count',
          kind: 'script',
          goal: 'Count',
          depends_on: ['gate-2'],
          where: 'worktree',
          writeScope: [],
        }
        design.nodes.push({...node, output_schema: strict({}), ...JSON.parse(`{${text}}`)})
        return {'designs/split-cli.design.json': JSON.stringify(design)}
      },
    },
  },
  {
    examples: ['plan approve'],
    files: {
      'design.json': JSON.stringify(designOf([{rows: [row('a')], pause: 'Look at it'}, [row('b')]])),
      'problem.md': 'A change\n',
    },
    settings: standIn({builder: WRITES_OUT}),
    prepare: 'werk plan compile --spec design.json',
    ids: {aaf22fed219e: '$(cut -c1-12 analysis/arbeitsplan/*/design.sha256)'},
    before: {'werk plan approve --gate pause-1': 'werk plan run || [ $? = 4 ]'},
  },
  {
    page: 'docs/matrix.md',
    files: {...GREETER, 'evals/paging/test/paging.test.js': ''},
    model: (request) =>
      steps(...(request.everything.includes('greeter:greet') ? [tool('Skill', {skill: 'greet'})] : []))(request),
    examples: ['plan matrix'],
  },
  {
    page: 'docs/advice.md',
    files: {...PAGING, 'workflow.json': shownIn('docs/workflows.md', 'workflow.json')},
    settings: standIn({}),
    examples: ['plan start', 'plan patterns', 'plan backend'],
  },
  {
    page: 'docs/roadmap.md',
    files: USERS,
    settings: standIn(PLANNERS, {referee: 'none', candidates: 1}),
    examples: ['roadmap board', 'roadmap next', 'roadmap report'],
    after: (repo) => expect(repo.git('status', '--short', 'src')).toBe('?? src/s1'),
  },
  {
    page: 'docs/plan-documents.md',
    files: {'docs/plans/.keep': '', 'plan.yaml': JSON.stringify(proposalOf('s1'))},
    prepare: 'werk roadmap accept --file plan.yaml',
  },
  {
    examples: [
      'roadmap propose',
      'roadmap accept',
      'roadmap diff',
      'roadmap update',
      'roadmap history',
      'roadmap recalibrate',
      'roadmap show',
      'roadmap lint',
      'roadmap run',
    ],
    files: {
      ...USERS,
      '../home/goal': '',
      'docs/plans/.keep': '',
      'plan.yaml': JSON.stringify({...proposalOf('s1'), goal: 'Invitations'}),
      ...Object.fromEntries(STEPS.map((id) => [`src/${id}`, ''])),
    },
    settings: standIn({
      ...PLANNERS,
      proposer: `sed "s/Team accounts/&$(cat "$HOME/goal")/" <<'END'\n${JSON.stringify(proposalOf(...STEPS))}\nEND`,
      reviewer: answer({verdict: 'revise', findings: [{finding: 'No rollback'}]}),
    }),
    ids: {'9c1e(?=@)': recordIn('proposals', 'head'), '9c1e': recordIn('recalibrations', 'tail')},
    before: {
      "werk roadmap accept --answer '2=by e-mail only'": 'echo teams > ../home/goal; werk roadmap propose teams',
      "werk roadmap update close s5 'the contract is signed' --revision 3":
        'werk roadmap update learn s5 one; werk roadmap update learn s5 two',
      'werk roadmap lint design.md --strict': 'cp docs/plans/001-team-accounts.md design.md',
      'werk roadmap run': 'werk roadmap update drop r1; werk roadmap update drop r2',
    },
  },
]
