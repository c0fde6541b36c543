import {type Command, type Interfaces, Plugin} from '@oclif/core'
import manifest from '../../oclif.manifest.json' with {type: 'json'}
import {description, name, oclif, version} from '../../package.json' with {type: 'json'}
import {COMMANDS} from './registry.ts'

/** oclif's root plugin, fed from the embedded manifest and the registry instead of the file system. */
export class WerkPlugin extends Plugin {
  constructor() {
    const pjson = {name, version, description, oclif} as Interfaces.PJSON
    super({root: '/', isRoot: true, ignoreManifest: true, errorOnManifestCreate: true, pjson})
    const embedded = manifest.commands as Record<string, unknown> as Record<string, Command.Cached>
    Object.assign(this, {name, version, pjson, alias: name, root: '/', type: 'core', valid: true, hooks: {}})
    this.commands = Object.values(embedded).map((command) => ({...command, load: () => this.findCommand(command.id)}))
  }

  override async findCommand(id: string): Promise<Command.Class> {
    const load = COMMANDS[id]
    if (load === undefined) throw new Error(`The manifest names a command that is not registered: ${id}`)
    return Object.assign((await load()).default, {id})
  }

  /** Has oclif describe every registered command. It offers no public way to name them. */
  async generateManifest(): Promise<Interfaces.Manifest> {
    Object.assign(this, {getCommandIDs: async () => Object.keys(COMMANDS)})
    await this.load()
    return this.manifest
  }
}
