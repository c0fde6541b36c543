// Every file that people type: a valid sample, and the function that reads one as its command does.
import {dirname, join} from 'node:path'
import {stringify} from 'yaml'
import {readContract} from '../../src/engine/andon/contract/contract-file.ts'
import {loadSettings} from '../../src/engine/config/settings.ts'
import {WerkError} from '../../src/engine/errors.ts'
import {readLedger} from '../../src/engine/ledger/ledger.ts'
import {lineOf} from '../../src/engine/ledger/line.ts'
import {ledgerPlaceAt} from '../../src/engine/ledger/place.ts'
import {loadAndonSettings} from '../../src/engine/ledger/settings.ts'
import {loadMatrix} from '../../src/engine/matrix/matrix.ts'
import {beatsOfPlugins} from '../../src/engine/plan/beats/of-plugins.ts'
import {validateWorkflow} from '../../src/engine/plan/rules/validate.ts'
import {projectAt} from '../../src/engine/project/project.ts'
import {lintPlans} from '../../src/engine/roadmap/lint/lint.ts'
import {readProposalFile} from '../../src/engine/roadmap/plans/hand-off.ts'
import {plant, proposalSchema} from '../../src/engine/roadmap/plans/proposal.ts'
import {readTreeIfAny} from '../../src/engine/roadmap/tree/read.ts'
import {Tree} from '../../src/engine/roadmap/tree/tree.ts'
import {decide} from '../../src/engine/takt/decide.ts'
import {loadDeclaration} from '../../src/engine/takt/declaration.ts'
import {stateOf} from '../../src/engine/takt/state.ts'
import {readSpec} from '../../src/engine/waves/design/read-spec.ts'
import {validateDesign} from '../../src/engine/waves/rules/validate.ts'
import {designOf, row} from './designs.ts'
import {LEDGER, SETTINGS} from './ledgers.ts'
import {phase, proposal, step, TREE} from './roadmaps.ts'
import {tempDir, writeFiles} from './sandbox.ts'
import {build, judge, script, workflow} from './workflows.ts'

const json = (value) => `${JSON.stringify(value, null, 2)}\n`
const yaml = (value) => stringify(value, {aliasDuplicateObjects: false, lineWidth: 0})
const fenced = (value) => `# Beats\n\n\`\`\`json\n${json(value)}\`\`\`\n`
const frontMatter = (value) => `---\n${yaml(value)}---\n\nSome notes.\n`

/** Rejections and errors alike, as an error. */
function accepted(result) {
  const [first] = result.problems ?? []
  if (first) throw new WerkError(`${first.where}: ${first.message}`, {code: 'rejected', hint: 'Correct it.'})
  return result
}

const stopsIn = (root) => lineOf(readLedger(ledgerPlaceAt(root)), '2030-06-01').stops
const plan = proposal([phase('p1', [step('s1'), step('s2', {dependsOn: ['s1']})])])

export const TYPED_FILES = {
  settings: {
    path: 'werk.yaml',
    format: yaml,
    value: {
      agents: {quick: {use: 'claude', model: 'haiku'}},
      plan: {agents: ['quick'], budgetUsd: 5},
      env: {PORT: '3000'},
      gate: {lint: 'npm run lint', unit: {run: ['node --test'], timeout: '5m', inputs: ['src/**']}, exempt: ['x/*']},
      roadmap: {domains: {data: {checklist: ['Is it safe?']}}},
    },
    read: (_, root) => loadSettings({root}),
  },
  contract: {
    path: 'a--b.yaml',
    format: yaml,
    value: {
      wire: 'a->b',
      edges: ['b calls src/a.js#make'],
      criteria: [{criterion: 'It holds', check: 'node check.js', rung: 'type-system'}],
      numeric: {quantity: 'mass', technique: 'metamorphic-relations', run: 'node mass.js', tolerance: 0.1},
    },
    read: (path) => readContract(path, 'a->b'),
  },
  proposal: {path: 'plan.yaml', format: yaml, value: plan, read: (path) => readProposalFile(path)},
  jsonProposal: {path: 'plan.json', format: json, value: plan, read: (path) => readProposalFile(path)},
  tree: {
    path: TREE,
    format: json,
    value: {version: 1, nodes: plant(proposalSchema.parse(plan), new Tree([]))},
    read: (_, root) => readTreeIfAny({root}).nodes,
  },
  workflow: {
    path: 'workflow.json',
    format: json,
    value: workflow([build({id: 'build'}), judge({requires: ['build-done']}), script('sh count.sh')], {
      refereeOwned: ['src/*.test.ts'],
    }),
    read: (path) => ({spec: readSpec(path), ...accepted(validateWorkflow(readSpec(path), ['src/a.test.ts']))}),
  },
  design: {
    path: 'design.json',
    format: json,
    value: designOf([[row('a'), row('b')]]),
    read: (path) => accepted(validateDesign(readSpec(path), ['src/a.ts'])),
  },
  matrix: {
    path: 'matrix.json',
    format: json,
    value: {
      cases: [{id: 'greet', prompt: 'Say hello', checks: ['true'], protect: ['test/**']}],
      models: ['haiku'],
      plugin_states: [{id: 'with', plugin_dir: '.'}],
      expected_tools: ['Read, Bash(git log)'],
      permission_mode: 'plan',
      repeats: 2,
    },
    read: (path, root) => loadMatrix(path, root, root),
  },
  pluginBeats: {
    path: 'plugin/.claude-plugin/beats.json',
    format: json,
    value: {
      produces: [{marker: 'mapped', evidence: {kind: 'artifact', path: 'map.json'}}],
      requires: [{marker: 'mapped', before: 'build', reason: 'The map comes first.'}],
    },
    read(path) {
      const fates = beatsOfPlugins([dirname(dirname(path))])
      return accepted({fates, problems: fates.flatMap(({problem}) => problem ?? [])})
    },
  },
  beats: {
    path: '.claude/takt.local.md',
    format: fenced,
    value: {
      beats: [
        {id: 'ui', tools: ['Write'], paths: ['src/ui/**'], require: '.takt/design', reason: 'Design comes first.'},
        {id: 'ship', commands: ['git push'], require: '.takt/ok', when: {path: 's.json', equals: {on: true}}},
      ],
    },
    read(_, root) {
      const project = projectAt(root, undefined)
      const declaration = loadDeclaration(project)
      const targets = [
        {kind: 'command', tool: 'Bash', name: 'git push', words: ['git', 'push']},
        {kind: 'path', tool: 'Write', name: 'src/ui/a.ts'},
      ]
      return {beats: declaration.beats, refusal: decide(declaration, targets, (beat) => stateOf(beat, project))}
    },
  },
  andonSettings: {
    path: SETTINGS,
    format: frontMatter,
    value: {ledger_dir: 'books', authorization_level: 'hard-to-reverse', enforcement: true},
    read: (_, root) => loadAndonSettings(root),
  },
  gap: {
    path: join(LEDGER, 'gaps/g.md'),
    format: frontMatter,
    value: {
      type: 'gap',
      title: 'A gap',
      stage: 'a',
      status: 'open',
      blast_radius: 'hard-to-reverse',
      tags: ['kind:bug'],
    },
    read: (_, root) => stopsIn(root),
  },
  evidence: {
    path: join(LEDGER, 'evidence/e.md'),
    format: frontMatter,
    value: {type: 'evidence', wire: 'a->b', strategy: 'f', verdict: 'red', timestamp: '2030-01-01T10:00:00Z'},
    read: (_, root) => stopsIn(root),
  },
  stage: {
    path: join(LEDGER, 'stages/a.md'),
    text: '---\ntype: stage\ntitle: a\npaths: [src/a, "lib/*.js"]\n---\n\nIt hands over as a->b.\n',
    read: (_, root) => readLedger(ledgerPlaceAt(root)).stages.map(({body: _, ...stage}) => stage),
  },
  log: {
    path: join(LEDGER, 'log.md'),
    text: '# Log\n\n### Pass 1 (cycle 1)\n- stage: a\n\n### Sub-cycle: a->b reopened (count 3)\n\n### Deferred: gaps/g -- 2030-01-01\n- reason: later\n',
    read: (_, root) => stopsIn(root),
  },
  planDocument: {
    path: 'plan.md',
    text: '# A plan\n\n**Status:** P1 done\n\n## Problem\n\nIt is [slow](a).\n\n## Phases\n\n- P1 (done). Exit: it is quick\n- P2\n',
    read: async (path, root) => (await lintPlans(root, {paths: [path]})).findings.map(({message}) => message),
  },
}

export const sampleOf = ({text, format, value}) => text ?? format(value)

/** Reads files of one kind in a folder of their own. Without `content`, whatever is there. */
export function readerOf(kind) {
  const root = tempDir()
  const path = join(root, kind.path)
  const read = async (content) => {
    if (content !== undefined) writeFiles(root, {[kind.path]: content})
    return kind.read(path, root)
  }
  return {path, read}
}
