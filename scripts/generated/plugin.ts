import {description, license, name, version} from '../../package.json' with {type: 'json'}
import {DIALECTS, hookGroup} from '../../src/guards/install/entries.ts'

/** The plugin's files, but for its skills. Its hooks are those of `werk hook install --shared`. */
export function pluginFiles(): Record<string, object> {
  const author = {name: `The ${name} authors`}
  const {pretooluse, stop} = DIALECTS.claude.events
  return {
    '.claude-plugin/marketplace.json': {
      name,
      owner: author,
      description: `Use ${name} from inside a coding agent`,
      plugins: [{name, source: './plugin', version, description}],
    },
    'plugin/.claude-plugin/plugin.json': {name, version, description, author, license},
    'plugin/hooks/hooks.json': {
      hooks: {
        [pretooluse]: [hookGroup('claude', 'pretooluse', undefined)],
        [stop]: [hookGroup('claude', 'stop', undefined)],
      },
    },
  }
}
