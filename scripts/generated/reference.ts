import type {Command, Interfaces} from '@oclif/core'
import {oclif} from '../../package.json' with {type: 'json'}

const INTRODUCTION = `<!-- Written by "npm run manifest" from the help. Change the command, not this page. -->

# Commands

This page is the text of \`werk COMMAND --help\`. For \`--json\`, \`--detach\` and the exit codes, which commands share, see [The command line](cli.md).`

/** docs/commands.md. */
export function commandReference(manifest: Interfaces.Manifest): string {
  const commands = Object.values(manifest.commands)
    .filter(({hidden}) => !hidden)
    .sort((a, b) => a.id.localeCompare(b.id))
  const topics = Object.entries(oclif.topics)
    .sort()
    .map(([name, {description}]) => ({
      heading: `## ${name}\n\n${prose(description)}.`,
      members: commands.filter(({id}) => id.startsWith(`${name}:`)),
    }))
  const rest = commands.filter((command) => !topics.some(({members}) => members.includes(command)))
  const groups = [...topics, {heading: '## Set-up', members: rest}]
  const contents = groups.map(({members}) => `- ${members.map(linkTo).join(', ')}`).join('\n')
  const sections = groups.flatMap(({heading, members}) => [heading, ...members.map(sectionOf)])
  return `${[INTRODUCTION, contents, ...sections].join('\n\n')}\n`
}

function nameOf({id}: Command.Cached): string {
  return id.replaceAll(':', ' ')
}

function linkTo(command: Command.Cached): string {
  return `[${nameOf(command)}](#werk-${command.id.replaceAll(':', '-')})`
}

function sectionOf(command: Command.Cached): string {
  const args = Object.values(command.args).filter(({hidden}) => !hidden)
  const flags = Object.values(command.flags).filter(({hidden, helpGroup}) => !hidden && helpGroup !== 'GLOBAL')
  const more = command.strict === false ? '…' : ''
  const usage = args.map(({name, required}) =>
    required ? name.toUpperCase() + more : `[${name.toUpperCase()}${more}]`,
  )
  const rows = [
    ...args.map((arg) => row(arg.name.toUpperCase(), [arg.description, ...limitsOf(arg)])),
    ...flags.map((flag) =>
      row(spellingOf(flag), [
        flag.summary,
        flag.description,
        flag.required ? 'Required' : undefined,
        ...limitsOf(flag),
      ]),
    ),
  ]
  const examples = [command.examples ?? []].flat().map((each) => (typeof each === 'string' ? each : each.command))
  return [
    `### werk ${nameOf(command)}`,
    `\`${['werk', nameOf(command), ...usage].join(' ')}\`: ${prose(command.summary ?? '')}.`,
    // A paragraph with line breaks is a sample, such as a file.
    ...(command.description ?? '').split('\n\n').map((text) => (text.includes('\n') ? fenced('', text) : prose(text))),
    rows.length > 0 && ['| Argument | Meaning |', '|---|---|', ...rows].join('\n'),
    examples.length > 0 && fenced('sh', examples.join('\n')),
  ]
    .filter(Boolean)
    .join('\n\n')
}

function spellingOf(flag: Command.Flag.Cached): string {
  if (flag.type === 'boolean') return `--${flag.allowNo ? '[no-]' : ''}${flag.name}`
  return `--${flag.name} ${flag.helpValue ?? 'VALUE'}${flag.multiple ? ' …' : ''}`
}

function limitsOf(parameter: Command.Arg.Cached | Command.Flag.Cached): (string | undefined)[] {
  const options = 'options' in parameter ? parameter.options : undefined
  const fallback = typeof parameter.default === 'boolean' ? undefined : parameter.default
  return [options && `One of ${options.join(', ')}`, fallback === undefined ? undefined : `Default: ${fallback}`]
}

function row(spelling: string, sentences: readonly (string | undefined)[]): string {
  const cells = [`\`${spelling}\``, prose(sentences.filter(Boolean).join('. '))]
  return `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`
}

/** Help is plain text, in which a glob's star is no emphasis. */
function prose(text: string): string {
  return text.replace(/[\\*_<[$]/g, '\\$&')
}

function fenced(language: string, text: string): string {
  return `\`\`\`${language}\n${text}\n\`\`\``
}
