import {fnmatch} from '../fnmatch.ts'
import {mayMatch, UNKNOWN} from '../globs.ts'

/**
 * Whether a command is one that `pattern` names. The pattern's words must start the command, where options may come
 * between them (`git -C api push`); its options may be anywhere (`git push origin --force`).
 */
export function commandMatches(pattern: string, [program = '', ...args]: readonly string[]): boolean {
  const name = baseName(program)
  if (/^\w/.test(pattern) && pattern[0] !== name[0] && !name.includes(UNKNOWN)) return false
  if (fnmatch([name, ...args].join(' '), pattern)) return true

  const [wantedProgram = '', ...wanted] = pattern.replace(/\s+\*$/, '').split(/\s+/)
  if (!wordMatches(baseName(wantedProgram), name)) return false
  // A command that is nothing but a variable would match every pattern of one word.
  if (name === UNKNOWN && wanted.length === 0) return false
  const hasOptions = wanted.filter(isOption).every((option) => args.some((arg) => optionMatches(option, arg)))
  return (
    hasOptions &&
    startsWith(
      args,
      wanted.filter((word) => !isOption(word)),
    )
  )
}

function startsWith(args: readonly string[], operands: readonly string[]): boolean {
  let matched = 0
  for (const [index, arg] of args.entries()) {
    const operand = operands[matched]
    if (operand === undefined) break
    const mayBeValue = isOption(args[index - 1] ?? '')
    if (isOption(arg) || (mayBeValue && arg.includes(UNKNOWN))) continue
    if (wordMatches(operand, arg)) matched += 1
    else if (!mayBeValue) return false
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
