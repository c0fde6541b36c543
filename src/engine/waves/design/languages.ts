// The languages that a step can be authored in.

export interface Language {
  readonly title: string
  readonly extension: string
  readonly interpreter: RegExp
  /** Parses a file and runs none of it. */
  syntaxCheck(interpreter: string, path: string): string
}

export const LANGUAGES: ReadonlyMap<string, Language> = new Map(
  Object.entries({
    shell: {title: 'bash', extension: 'sh', interpreter: /^bash$/, syntaxCheck: (bash, path) => `${bash} -n ${path}`},
    powershell: {
      title: 'PowerShell',
      extension: 'ps1',
      interpreter: /^pwsh(?:\.exe)?$/,
      syntaxCheck: (pwsh, path) =>
        `${pwsh} -NoProfile -Command '$errors = $null; [void][System.Management.Automation.Language.Parser]::ParseFile("$PWD/${path}", [ref]$null, [ref]$errors); $errors.Message; exit [int]($errors.Count -gt 0)'`,
    },
    ruby: {title: 'Ruby', extension: 'rb', interpreter: /^ruby$/, syntaxCheck: (ruby, path) => `${ruby} -c ${path}`},
    node: {
      title: 'JavaScript, as an ES module for Node',
      extension: 'mjs',
      interpreter: /^node$/,
      syntaxCheck: (node, path) => `${node} --check ${path}`,
    },
    python: {
      title: 'Python 3',
      extension: 'py',
      interpreter: /^(?:python3.*|python|py)$/,
      syntaxCheck: (python, path) => `${python} -c 'compile(open("${path}", "rb").read(), "${path}", "exec")'`,
    },
  } satisfies Record<string, Language>),
)

/** Where a step's command finds it, from the root of a slot. */
export function stepPath(designName: string, nodeId: string, {extension}: Language): string {
  return `.claude/workflows/${designName}.steps/${nodeId}.${extension}`
}

/** A command as its interpreter, that one's options, and the file that it runs. */
export function invocationOf(command: string): {interpreter: string; options: string[]; file: string | undefined} {
  const [interpreter = '', ...words] = command.match(/(?:'[^']*'|"[^"]*"|\S)+/g) ?? []
  const at = words.findIndex((word) => !word.startsWith('-'))
  return {interpreter, options: at < 0 ? words : words.slice(0, at), file: words[at]?.replace(/['"]/g, '')}
}
