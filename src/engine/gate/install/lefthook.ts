// lefthook writes its hook files anew whenever its config changes, so the gate has to be in that config too.
import {join} from 'node:path'
import {isMap, parseDocument} from 'yaml'
import {WerkError} from '../../errors.ts'
import {namesIn, readText} from '../../store/files.ts'
import type {Edit} from './edits.ts'
import {EMPTY_HOOK, withBlock} from './hook-script.ts'

const CONFIG = /^\.?lefthook\.(?:ya?ml|toml|jsonc?)$/
// A script and not a command: lefthook skips commands when it finds no changed files, as for a tag.
const SCRIPT = 'werk-gate.sh'
const ENTRY = ['pre-push', 'scripts', SCRIPT]

export function lefthookEdits(root: string, {isRemoval}: {readonly isRemoval: boolean}): Edit[] {
  const main = namesIn(root).find((name) => CONFIG.test(name))
  if (main === undefined) return []
  const isYaml = /\.ya?ml$/.test(main)
  const path = join(root, isYaml ? main : main.replace(/\.\w+$/, '-local.yml'))
  const config = parseDocument(readText(path) ?? '')
  const [problem] = config.errors
  if (problem !== undefined) {
    const reason = problem.message.split('\n')[0]
    throw new WerkError(`${path} cannot be read`, {
      code: 'invalid-config',
      reason,
      hint: 'Correct it, then run the same command again.',
    })
  }
  const script = join(root, String(config.get('source_dir') ?? '.lefthook'), 'pre-push', SCRIPT)
  const isListed = config.hasIn(ENTRY)
  const scriptEdit = {path: script, text: isRemoval ? undefined : withBlock(EMPTY_HOOK), isExecutable: true}
  if (isListed !== isRemoval) return [scriptEdit]

  const parents = [ENTRY.slice(0, 1), ENTRY.slice(0, 2)]
  if (isRemoval) {
    config.deleteIn(ENTRY)
    for (const parent of parents.toReversed()) {
      const node = config.getIn(parent)
      if (isMap(node) && node.items.length === 0) config.deleteIn(parent)
    }
  } else {
    for (const parent of parents) if (!config.getIn(parent)) config.setIn(parent, config.createNode({}))
    config.setIn(ENTRY, config.createNode({runner: 'sh', use_stdin: true}))
  }
  return [{path, text: config.toString({lineWidth: 0, flowCollectionPadding: false})}, scriptEdit]
}
