import {messageOf} from '../../errors.ts'
import {dig, type Folder} from '../folder.ts'
import {type Proposal, type Proposals, type Stack, when} from '../stack.ts'

const MANIFEST = '.claude-plugin/marketplace.json'
const VERSIONS = 'scripts/check-plugin-versions.mjs'
const README = 'scripts/build-readme-table.mjs'

/** The stages that a marketplace of Claude Code plugins has on top of the usual ones. */
export const MARKETPLACE_STAGES = ['marketplace', 'versions', 'readme']

export const marketplace: Stack = {
  name: 'Marketplace',
  isLoose: true,
  programs: ['node'],
  detect(folder): Proposals {
    if (!folder.has(MANIFEST)) return []
    const reason = problemsIn(folder).join('; ')
    const settled: Proposal['settled'] = reason === '' ? {status: 'pass'} : {status: 'fail', reason}
    const versions = when(folder.has(VERSIONS), 'versions', `node ${VERSIONS}`)
    return [
      {stage: 'marketplace', command: `read ${MANIFEST}`, why: MANIFEST, settled},
      versions && {...versions, readsHistory: true},
      when(folder.has(README), 'readme', `node ${README} --check`),
    ]
  },
}

function problemsIn(folder: Folder): string[] {
  let plugins: unknown
  try {
    plugins = dig(JSON.parse(folder.text(MANIFEST)), 'plugins')
  } catch (error) {
    return [`it is not JSON: ${messageOf(error)}`]
  }
  if (!Array.isArray(plugins)) return ['it has no list of "plugins"']
  return plugins.flatMap((plugin: unknown, index) => {
    const name = dig(plugin, 'name') ?? `plugin ${index + 1}`
    const version = dig(plugin, 'version')
    const source = dig(plugin, 'source')
    const path = typeof source === 'string' && source.startsWith('.') ? source : dig(source, 'path')
    const isMissing =
      typeof path === 'string' && folder.at(path.replace(/\/+$/, '')).files.length === 0 && !folder.has(path)
    return [
      ...(/^\d+\.\d+\.\d+$/.test(String(version))
        ? []
        : [`${name} has the version ${JSON.stringify(version)}, not x.y.z`]),
      ...(isMissing ? [`${name} has the source ${path}, which does not exist`] : []),
    ]
  })
}
