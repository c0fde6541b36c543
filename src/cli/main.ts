import {type Command, Config, Errors, Help, toConfiguredId} from '@oclif/core'
import {normalizeArgv} from '@oclif/core/help'
import {WerkCommand} from '../commands/werk-command.ts'
import {badUsage, WerkError} from '../engine/errors.ts'
import {JOB_VARIABLE} from '../engine/jobs/variable.ts'
import {didYouMean} from '../engine/suggest.ts'
import {reportError} from '../ui/error.ts'
import {surviveFailedWrites} from '../ui/failed-writes.ts'
import {WerkPlugin} from './plugin.ts'

/** Runs one command line, and turns whatever is thrown into one error message and an exit code. */
export async function main(argv: readonly string[]): Promise<void> {
  surviveFailedWrites()
  const options = argv.includes('--') ? argv.slice(0, argv.indexOf('--')) : argv
  try {
    await becomeJob(argv)
    await route(argv, options)
  } catch (error) {
    process.exitCode = reportError(error, {json: options.includes('--json')})
  }
}

async function becomeJob(argv: readonly string[]): Promise<void> {
  const dir = process.env[JOB_VARIABLE]
  // A check may run werk too, and that one is not the job.
  delete process.env[JOB_VARIABLE]
  if (dir) await (await import('../engine/jobs/host.ts')).hostJob(dir, argv)
}

async function route(argv: readonly string[], options: readonly string[]): Promise<void> {
  const plugin = new WerkPlugin()
  if (argv[0] === '--version') {
    const {name, version} = plugin
    process.stdout.write(options.includes('--json') ? `${JSON.stringify({version})}\n` : `${name} ${version}\n`)
    return
  }

  const config = await Config.load({root: plugin.root, plugins: new Map([[plugin.name, plugin]])})
  const asksForHelp = argv[0] === 'help' || options.includes('--help') || options.includes('-h')
  const [id = '', ...rest] = normalizeArgv(config, argv.slice(argv[0] === 'help' ? 1 : 0))
  const command = config.findCommand(id)

  if (command !== undefined && !asksForHelp) {
    // Not `config.runCommand`: that loads the whole configuration a second time.
    const Class = (await command.load()) as unknown as new (argv: string[], config: Config) => Command
    try {
      const instance = new Class(rest, config)
      if (!(instance instanceof WerkCommand && (await instance.detach()))) await instance.run()
    } catch (error) {
      throw error instanceof Errors.CLIError ? usageError(error, command, config) : error
    }
  } else if (command !== undefined || config.findTopic(id) !== undefined) {
    const flag = rest.find((word) => word !== '--json')
    if (flag !== undefined && !asksForHelp) throw flagWithoutCommand(flag, toConfiguredId(id, config))
    await new Help(config).showHelp([id])
  } else if (id === '' || (asksForHelp && id.startsWith('-'))) await new Help(config).showHelp([])
  else throw unknownCommand(id, config)
}

function flagWithoutCommand(flag: string, topic: string): WerkError {
  return badUsage(`"werk ${topic}" needs a command before ${flag}`, `To list its commands, run: werk ${topic} --help`)
}

function unknownCommand(id: string, config: Config): WerkError {
  const words = id.split(':')
  const known = config.commandIDs.map((each) => toConfiguredId(each, config))
  const typed = words.slice(0, 2).join(' ')
  // `werk status` most likely means `werk plan status`.
  const sameVerb = known.find((each) => each.endsWith(` ${words[0]}`))
  const guess = sameVerb ?? didYouMean(typed, [...known, ...config.topics.map((topic) => topic.name)])
  return new WerkError(`There is no command "${typed}"`, {
    code: 'unknown-command',
    hint: guess === undefined ? 'To list the commands, run: werk --help' : `Did you mean: werk ${guess}`,
  })
}

function usageError(error: Error, command: {id: string; flags: object}, config: Config): WerkError {
  const message = error.message.replace(/\nSee more help with --help$/, '')
  const typedFlag = /^Nonexistent flags?: ([\w-]+)/.exec(message)?.[1]
  const flags = Object.keys(command.flags).map((flag) => `--${flag}`)
  const guess = typedFlag === undefined ? undefined : didYouMean(typedFlag, flags)
  const quoting = message.startsWith('Unexpected argument') ? 'Put quotes around a sentence, command or glob. ' : ''
  const help = `${quoting}For the usage, run: werk ${toConfiguredId(command.id, config)} --help`
  return badUsage(message, guess === undefined ? help : `Did you mean: ${guess}`)
}
