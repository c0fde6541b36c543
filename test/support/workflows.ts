import {expect} from 'vitest'
import {CHECK, project} from './plans.ts'

const phase =
  (id, kind, pattern, writes) =>
  (more = {}) => ({
    ...{id, kind, pattern, writes, mode: 'auto', marker: `${more.id ?? id}-done`},
    ...more,
  })

/** Phases that are valid as they are. Each takes keys to add or replace. */
export const build = (more = {}) =>
  phase(
    'build',
    'fanout-redundant',
    'best-of-n',
    'worktree',
  )({fanOut: 2, angles: [`${more.id} one`, `${more.id} two`], ...more})
export const judge = (more = {}) => phase('judge', 'fanout-blind', 'blind-referee', 'none')({fanOut: 2, ...more})
export const writer = phase('write', 'single-writer', 'best-of-n', 'worktree')
export const contract = phase('contract', 'single-writer', 'calibrate-then-measure', 'none')
export const adjudicate = phase('adjudicate', 'single-writer', 'tribunal', 'none')
export const fixture = phase('fixture', 'referee-fixture', 'calibrate-then-measure', 'shared')
export const synthesize = (more = {}) =>
  phase(
    'synthesize',
    'single-writer',
    'select-then-synthesize',
    'worktree',
  )({borrowGate: {mustBeatWinnerOn: ['a2']}, ...more})
export const survey = (more = {}) =>
  phase(
    'inventory',
    'fanout-readonly',
    'map-reduce-disjoint',
    'none',
  )({fanOut: 3, sources: ['src/**', 'lib/**', 'docs/**'], reDerive: {samplePct: 100, seed: 7}, ...more})
export const script = (command, {script, ...more} = {}) =>
  phase(
    'script',
    'script',
    'script-step',
    'none',
  )({
    script: {runtime: 'shell', command, expectExit: [0], ...script},
    outputSchema: {
      type: 'object',
      additionalProperties: false,
      required: ['value'],
      properties: {value: {type: 'integer'}},
    },
    ...more,
  })

export function workflow(phases, {checks = [CHECK], ...more} = {}) {
  return {
    schemaVersion: '2',
    runId: 'flow',
    problem: {
      statement: 'make it 42',
      shape: 'change',
      acceptance: checks.map((check, at) => ({id: `a${at + 1}`, criterion: 'it holds', check})),
    },
    writeScope: ['src/**'],
    budget: {totalDispatches: 30, wallClockMinutes: 10},
    phases,
    backend: {kind: 'matrix', why: ['writes-shared-tree']},
    ...more,
  }
}

/** A repository with one command agent, which plays each role or candidate as `parts` says, and keeps its briefs. */
export function troupe(parts, options = {}) {
  const cases = Object.entries(parts).map(
    ([part, command]) => `${/^c\d/.test(part) ? `*:${part}` : `${part}:*`}) ${command};;`,
  )
  const actor = `cat > ~/brief-$WERK_ROLE$WERK_CANDIDATE\ncase $WERK_ROLE:$WERK_CANDIDATE in\n${cases.join('\n')}\n*) exit 9;; esac`
  const repo = project({actor}, {...options, settings: {plan: {agents: ['actor']}}})
  return {
    ...repo,
    brief: (name) => repo.read(repo.inHome(`brief-${name}`)),
    run: (...flags) => repo.json(['plan', 'run', ...flags]),
    async start(spec, ...flags) {
      repo.write({'../spec.json': JSON.stringify(spec)})
      expect(await repo.json(['plan', 'compile', '--spec', '../spec.json'])).toMatchObject({exit: 0})
      return repo.json(['plan', 'run', ...flags])
    },
  }
}

export const answer = (value) => `echo '${JSON.stringify(value)}'`
