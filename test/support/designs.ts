import {designFrom, tableSchema} from '../../src/engine/waves/draft/table.ts'
import {project} from './plans.ts'

export const sh = (command) => ({runtime: 'shell', command: `sh -c '${command}'`})

export const strict = (properties) => ({
  type: 'object',
  additionalProperties: false,
  required: Object.keys(properties),
  properties,
})

/** A row that is done once its folder has a file `out`. */
export const row = (id, more = {}) => ({
  id,
  goal: `Write ${id}`,
  writeScope: [`${id}/**`],
  acceptance: [sh(`test -s ${id}/out`)],
  ...more,
})

/** A design of these waves, each a list of rows. Its gate is red while any file `out` or `flag` says BAD. */
export function designOf(waves, table = {}) {
  const gates = [{id: 'clean', ...sh('! cat */out flag 2>/dev/null | grep BAD')}]
  const rows = waves.map((wave) => (Array.isArray(wave) ? {rows: wave} : wave))
  const frame = {runId: 'demo-run', statement: 'The large change', problemRef: 'problem.md', target: 'main'}
  return structuredClone(
    designFrom(tableSchema.parse({name: 'demo', gates, waves: rows, review: false, ...table}), frame),
  )
}

export const nodeOf = (design, id) => design.nodes.find((node) => node.id === id)

export const WRITES_OUT = 'mkdir -p $WERK_NODE; echo $WERK_NODE > $WERK_NODE/out'

/** A repository with an approved design. One command agent plays every node, with the script of `cases` for it. */
export async function approved(design, cases = {}, options = {}) {
  const branches = Object.entries({...cases, '*': WRITES_OUT}).map(([id, script]) => `${id}) ${script}\n;;`)
  const repo = project(
    {agent: `cat > "$HOME/brief.$WERK_NODE"\ncase $WERK_NODE in\n${branches.join('\n')}\nesac`},
    {...options, settings: {plan: {agents: ['agent']}, ...options.settings}},
  )
  const file = repo.inHome('design.json')
  const designs = {
    ...repo,
    file,
    run: (...flags) => repo.json(['plan', 'run', ...flags]),
    approve: (...flags) => repo.json(['plan', 'approve', ...flags]),
    filesOn: (branch) =>
      repo
        .git('ls-tree', '-r', '--name-only', branch)
        .split('\n')
        .filter((path) => path.endsWith('/out')),
    /** Edits the design's file. */
    edit(change) {
      change(design)
      repo.write({[file]: JSON.stringify(design)})
    },
  }
  designs.edit(() => {})
  const compiled = await repo.json(['plan', 'compile', '--spec', file])
  if (compiled.exit !== 0) throw new Error(JSON.stringify(compiled))
  await designs.approve()
  return designs
}

export const statuses = ({nodes}) => Object.fromEntries(nodes.map(({id, status}) => [id, status]))
