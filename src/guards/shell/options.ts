export interface OptionSyntax {
  /** Options that take a value, without dashes and separated by spaces. */
  readonly valued?: string
  /** Letters whose value, if any, is the rest of the same word: `sed -i.bak`. */
  readonly glued?: string
  /** For a program that runs another: all from its first operand on belongs to that one. */
  readonly stopsAtOperand?: boolean
}

export interface Arguments {
  readonly operands: readonly string[]
  /** The value of the first of these options that was given; the empty string if it has none. */
  option(...names: readonly string[]): string | undefined
}

/** Reads a command line as getopt does. Node's `parseArgs` knows neither glued values nor where to stop. */
export function readArguments(args: readonly string[], syntax: OptionSyntax = {}): Arguments {
  const valued = syntax.valued?.split(' ') ?? []
  const options = new Map<string, string>()
  const operands: string[] = []
  const rest = args.values()
  for (const arg of rest) {
    if (arg === '--') operands.push(...rest)
    else if (!/^-./.test(arg)) operands.push(arg, ...(syntax.stopsAtOperand ? rest : []))
    else if (arg.startsWith('--')) {
      const [name = '', value] = arg.slice(2).split(/=(.*)/s)
      options.set(name, value ?? (valued.includes(name) ? rest.next().value : '') ?? '')
    } else {
      for (const [index, letter] of arg.slice(1).split('').entries()) {
        const takesValue = valued.includes(letter)
        const takesRest = takesValue || syntax.glued?.includes(letter)
        options.set(letter, takesRest ? arg.slice(index + 2) || (takesValue && rest.next().value) || '' : '')
        if (takesRest) break
      }
    }
  }
  return {operands, option: (...names) => names.map((name) => options.get(name)).find((value) => value !== undefined)}
}

export function programName(word: string): string {
  return word.slice(word.lastIndexOf('/') + 1)
}
