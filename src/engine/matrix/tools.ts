// Which of Claude Code's tools a cell has, and which it may use.

export const USUALLY_EXPECTED = ['Skill', 'ToolSearch']

// As the arbeitsplan plugin has it. Such a list goes stale, which is why each cell is held to `expected_tools` too.
const USUALLY_DISALLOWED = [
  ...['Bash', 'BashOutput', 'KillShell', 'Monitor', 'Read', 'Write', 'Edit', 'NotebookEdit', 'NotebookRead', 'Glob'],
  ...['Grep', 'LSP', 'WebFetch', 'WebSearch', 'DesignSync', 'RemoteTrigger', 'Agent', 'Task', 'SendMessage'],
  ...['ListAgents', 'TaskOutput', 'TaskStop', 'Workflow', 'CronCreate', 'CronDelete', 'CronList', 'ScheduleWakeup'],
  ...['PushNotification', 'ListMcpResourcesTool', 'ReadMcpResourceTool', 'ReadMcpResourceDirTool', 'Artifact'],
  ...['SendUserFile', 'ReportFindings', 'AskUserQuestion', 'ListPlugins', 'SearchPlugins', 'SuggestPluginInstall'],
  ...['SearchSkills', 'SuggestSkills', 'EnterWorktree', 'ExitWorktree', 'EnterPlanMode', 'ExitPlanMode'],
  ...['SlashCommand', 'TodoWrite'],
]

/** A known tool's name in its proper case. Any other is left as it was typed. */
export function properName(typed: string): string {
  return (
    [...USUALLY_EXPECTED, ...USUALLY_DISALLOWED].find((name) => name.toLowerCase() === typed.toLowerCase()) ?? typed
  )
}

/** A tool that a matrix expects is not taken away by default. */
export function disallowedBeside(expected: readonly string[]): string[] {
  return toolsOutside(USUALLY_DISALLOWED, expected)
}

export function toolsOutside(tools: readonly string[], others: readonly string[]): string[] {
  const known = new Set(others.map(currentName))
  return tools.filter((tool) => !known.has(currentName(tool)))
}

function currentName(tool: string): string {
  return tool === 'Task' ? 'Agent' : tool
}
