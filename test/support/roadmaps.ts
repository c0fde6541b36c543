import {existsSync} from 'node:fs'
import {join} from 'node:path'
import {expect} from 'vitest'
import {project} from './plans.ts'
import {writeFiles} from './sandbox.ts'

export const TREE = 'analysis/roadmap/tree.json'

/** A step that is done once src/ID.txt exists. */
export const step = (id, more = {}) => ({
  id,
  goal: `write src/${id}.txt`,
  criteria: [{criterion: 'it is there', check: `test -f src/${id}.txt`}],
  estimate: 'a minute',
  scope: ['src/**'],
  ...more,
})

export const phase = (id, steps, more = {}) => ({
  id,
  title: `phase ${id}`,
  exit: 'all is there',
  criteria: [{criterion: 'the value is kept', check: 'test -f src/value.txt'}],
  steps,
  ...more,
})

export const proposal = (phases = [phase('p1', [step('s1')])], more = {}) => ({goal: 'some files', phases, ...more})

/** Does what its step asks, unless the home folder has a file fail-ID. */
export const BUILDER = `cat > "$HOME/brief.$$"; id=$(sed -n 's/^This is step \\([^ ]*\\) of a roadmap.*/\\1/p' "$HOME/brief.$$")
cp "$HOME/brief.$$" "$HOME/brief-$id"; if [ -f "$HOME/fail-$id" ]; then echo no > src/wrong.txt; else echo yes > "src/$id.txt"; fi`

/** Keeps its brief, and answers with the file ROLE.json of the home folder. */
const READER = 'cat > "$HOME/brief-$WERK_ROLE"; cat "$HOME/$WERK_ROLE.json"'

/** A repository in which `reader` plays each role that only reads, and `builder` builds. */
export function roadmapProject({agents = {}, roadmap = {}, ...options} = {}) {
  const plan = {agents: ['builder'], referee: 'none', candidates: 1}
  const settings = {plan, roadmap: {agent: 'reader', reviewer: 'second', ...roadmap}, ...options.settings}
  const repo = project({builder: BUILDER, reader: READER, second: READER, ...agents}, {...options, settings})
  const roadmaps = {
    ...repo,
    roadmap: (...args) => repo.json(['roadmap', ...args]),
    answer: (role, value) => writeFiles(repo.env.HOME, {[`${role}.json`]: JSON.stringify(value)}),
    briefOf: (name) => repo.read(repo.inHome(`brief-${name}`)),
    callsOf: (role) => repo.calls().filter((call) => call.startsWith(role)).length,
    hasTree: () => existsSync(join(repo.root, TREE)),
    node: (id) => JSON.parse(repo.read(TREE)).nodes.find((node) => node.id === id),
    async accept(value) {
      writeFiles(repo.dir, {'plan.json': JSON.stringify(value)})
      expect(await roadmaps.roadmap('accept', '--file', join(repo.dir, 'plan.json'))).toMatchObject({exit: 0})
    },
  }
  roadmaps.answer('planner', {summary: 'All as planned'})
  return roadmaps
}

export const deedsOf = ({deeds}) => deeds.map(({node, result}) => `${node} ${result}`)
