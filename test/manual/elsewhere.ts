/** Commands that need an install, an agent's CLI, a browser or a terminal, each with the test that runs it there. */
export const ELSEWHERE = [
  [/^npm test$/, '.ci/run', 'npm test'],
  [/^npm start$/, 'test/install.test.ts', "npm(['start']"],
  [/^npm install -g /, 'test/install.test.ts', 'git+file://'],
  [/^claude plugin marketplace add /, 'test/plugin.test.ts', "cli('claude', ['plugin', 'marketplace', 'add'"],
  [/^claude plugin install werk@werk$/, 'test/plugin.test.ts', "cli('claude', ['plugin', 'install', 'werk@werk'])"],
  [/^codex plugin marketplace add /, 'test/plugin.test.ts', "cli('codex', ['plugin', 'marketplace', 'add'"],
  [/^codex plugin add werk@werk$/, 'test/plugin.test.ts', "cli('codex', ['plugin', 'add', 'werk@werk'])"],
  [/^gemini skills link /, 'test/plugin.test.ts', "cli('gemini', ['skills', 'link'"],
  [/^werk gate change .* --start /, 'test/commands/gate/browser.test.ts', "'--start'"],
  [/^werk gate change --url /, 'test/commands/gate/browser.test.ts', "'--url'"],
  [/werk completion zsh/, 'test/commands/completion.test.ts', 'source <(werk completion zsh)'],
  [/werk completion fish/, 'test/commands/completion.test.ts', 'werk completion fish | source'],
]

export const isRunElsewhere = (line) => ELSEWHERE.some(([pattern]) => pattern.test(line))
