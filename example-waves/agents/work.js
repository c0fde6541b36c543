// What the builder of each row writes. The one for w2-cli forgets --json unless its brief speaks of it.
const testOf = (name, call, expected) => `import assert from 'node:assert/strict'
import {test} from 'node:test'
import {${name}} from './index.js'

test('${name}', () => assert.deepEqual(${call}, ${expected}))
`

export function filesFor(brief) {
  if (brief.includes('Move the parsing')) {
    return {
      'src/parse/index.js': `export function parse(args) {
  return {json: args.includes('--json'), words: args.filter((arg) => arg !== '--json')}
}
`,
      'src/parse/parse.test.js': testOf('parse', "parse(['a', '--json'])", "{json: true, words: ['a']}"),
    }
  }
  if (brief.includes('Move the output')) {
    return {
      'src/render/index.js': `export function render(counts, {json = false} = {}) {
  return json ? JSON.stringify(counts) : Object.entries(counts).map((entry) => entry.join(' ')).join('\\n')
}
`,
      'src/render/render.test.js': testOf('render', 'render({a: 2})', "'a 2'"),
    }
  }
  return {
    'src/cli/main.js': `import {parse} from '../parse/index.js'
import {render} from '../render/index.js'

const options = parse(process.argv.slice(2))
const counts = {}
for (const word of options.words) counts[word] = (counts[word] ?? 0) + 1
console.log(render(counts${brief.includes('Keep --json') ? ', options' : ''}))
`,
  }
}
