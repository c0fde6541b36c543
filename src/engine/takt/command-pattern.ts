import {fnmatch} from '../fnmatch.ts'
import {expandBraces, MAX_ALTERNATIVES, mayMatch, UNKNOWN} from '../globs.ts'

/** The patterns that one entry of `commands` stands for, as people type them. */
export function commandPatterns(typed: string): string[] {
  // It may be copied from Claude Code's permission rules or a terminal. A program is known by its name, not its folder.
  const bare = typed.replace(/^Bash\((.+)\)$/, '$1').replace(/^(?:\$ +)?(?:\w+=\S* +)*(?:\S*\/(?=\S))?/, '')
  // `git push:*` and `git push.*` mean "with anything after it", but `npm run deploy:*` is also a glob.
  const readings = new Set([bare, bare.replace(/(?<=\w)[:.]\*$/, '')])
  return [...readings].flatMap((pattern) => expandBraces(pattern, MAX_ALTERNATIVES))
}

/**
 * Whether a command is one that `pattern` names. The pattern's words must start the command, where options may come
 * between them (`git -C api push`); its options may be anywhere (`git push origin --force`).
 */
export function commandMatches(pattern: string, [program = '', ...args]: readonly string[]): boolean {
  if (ruledOutForProgram(program)(pattern)) return false
  const name = baseName(program)
  if (fnmatch([name, ...args].join(' '), pattern)) return true

  const [wantedProgram = '', ...wanted] = wordsOf(pattern.replace(/\s+\*$/, ''))
  if (!wordMatches(wantedProgram, name)) return false
  // A command that is nothing but variables would match every pattern.
  if (name === UNKNOWN && (wanted.length === 0 || args.every((arg) => arg === UNKNOWN))) return false
  const hasOptions = wanted.filter(isOption).every((option) => args.some((arg) => optionMatches(option, arg)))
  return (
    hasOptions &&
    startsWith(
      args,
      wanted.filter((word) => !isOption(word)),
    )
  )
}

/** Tells most patterns that are about another program from their first letter. */
export function ruledOutForProgram(program: string): (pattern: string) => boolean {
  const name = baseName(program)
  const isKnown = !name.includes(UNKNOWN)
  return (pattern) => isKnown && pattern[0] !== name[0] && /^\w/.test(pattern)
}

function wordsOf(pattern: string): string[] {
  const words = pattern.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'))
}

function startsWith(args: readonly string[], operands: readonly string[]): boolean {
  let matched = 0
  for (const [index, arg] of args.entries()) {
    const operand = operands[matched]
    if (operand === undefined) break
    const mayBeValue = /^-(?!-no-)[^=]*$/.test(args[index - 1] ?? '')
    if (isOption(arg) || (mayBeValue && arg.includes(UNKNOWN))) continue
    if (wordMatches(operand, arg)) matched += 1
    // `make ENV=prod deploy`
    else if (!mayBeValue && !/^\w+=/.test(arg)) return false
  }
  return matched === operands.length
}

/** `--tag` also matches `--tag=next`, and `-rf` also matches `-fvr`. */
function optionMatches(option: string, arg: string): boolean {
  const areShort = [option, arg].every((word) => /^-[a-z]+$/i.test(word))
  return areShort
    ? [...option].every((letter) => arg.includes(letter))
    : fnmatch(arg, option) || arg.startsWith(`${option}=`)
}

function wordMatches(pattern: string, word: string): boolean {
  return word.includes(UNKNOWN) ? mayMatch([pattern], word) : fnmatch(word, pattern)
}

function isOption(word: string): boolean {
  return word.startsWith('-')
}

function baseName(program: string): string {
  return program.slice(program.lastIndexOf('/') + 1)
}
