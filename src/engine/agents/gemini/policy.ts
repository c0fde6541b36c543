import type {Job} from '../cli.ts'

const READERS = ['read_file', 'read_many_files', 'list_directory', 'glob', 'grep_search']
const EDITORS = ['write_file', 'replace']
const SHELL = {
  toolName: 'run_shell_command',
  decision: 'allow',
  priority: 200,
  allowRedirection: true,
  allowCommandSubstitution: true,
}

/** The rules of Gemini CLI's policy engine for a role. Its file tools keep to the slot by themselves. */
export function policyFor({role, shell, commands = []}: Job): object[] {
  const writes = role.access === 'write'
  const files = [
    {toolName: '*', decision: 'deny', priority: 100},
    {toolName: [...READERS, ...(writes ? EDITORS : [])], decision: 'allow', priority: 200},
  ]
  if (!writes) return files
  if (shell === 'checks-only')
    return [...files, ...commands.flatMap(withParts).map((command) => ({...SHELL, commandRegex: exactly(command)}))]
  // With this argument a command asks for the network or for further folders.
  const widening = {
    toolName: SHELL.toolName,
    argsPattern: '\\x00"additional_permissions"',
    decision: 'deny',
    priority: 300,
  }
  return [...files, SHELL, widening]
}

/** It allows a chain only if it allows each link. Quotes and parentheses could hide a link, so those are not split. */
function withParts(command: string): string[] {
  return [...new Set([command, ...(/['"`()\\]/.test(command) ? [] : command.split(/\s*(?:&&|\|\|?|;)\s*/))])]
}

/** The pattern is matched against JSON, from just after the opening quote. */
function exactly(command: string): string {
  return JSON.stringify(command)
    .slice(1)
    .replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
}
