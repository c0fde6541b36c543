/** Commands that the walk leaves out, each with the file that runs it, and the words there that do. */
export const ELSEWHERE = [
  // These need an install, an agent's CLI, a browser or another shell.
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
  // These are a long run once more, with one other flag.
  [/^werk plan land --commit$/, 'test/commands/plan/land.test.ts', "'--commit'"],
  [/^werk plan land --candidate /, 'test/commands/plan/finals.test.ts', "'--candidate'"],
  [/^werk plan run --race /, 'test/commands/plan/finals.test.ts', "'--race'"],
  [/^werk plan run --widen$/, 'test/commands/plan/finals.test.ts', "'--widen'"],
  [/^werk gate change .* --source /, 'test/commands/gate/change.test.ts', "'--source'"],
  [/^werk gate mutate --base /, 'test/commands/gate/mutate.test.ts', "'--base'"],
]

export const isRunElsewhere = (line) => ELSEWHERE.some(([pattern]) => pattern.test(line))
