// The text that reaches a command's standard input, as far as the command line spells it out.
import type {HereDoc, Redirection, SyntaxNode, Word} from 'unbash'
import {UNKNOWN} from '../../engine/globs.ts'
import {programName} from './options.ts'
import {BREAK, type Input, type Scope} from './scope.ts'
import {expandValue, expandWord, textOf} from './words.ts'

const ESCAPES: Readonly<Record<string, string>> = {n: '\n', t: '\t', '\\': '\\'}

export function inputOf(redirects: readonly Redirection[], scope: Scope): Input | undefined {
  const last = redirects.findLast(({operator}) => /^<(?:<|$)/.test(operator))
  if (last === undefined) return scope.input
  if (last.type === 'HereDoc') return () => bodyOf(last, scope)
  const {target} = last
  if (target === undefined) return undefined
  if (last.type === 'HereString') return () => `${expandValue(target, scope).replaceAll(BREAK, ' ')}\n`
  return () => substitutedBy(target, scope)
}

/** What `<(…)` gives to read. Undefined for any other word. */
export function substitutedBy({parts = []}: Word, scope: Scope): string | undefined {
  const [part] = parts
  return part?.type === 'ProcessSubstitution' && part.script ? printedBy(part.script, scope) : undefined
}

/** What a command prints. Undefined if that is a file or a download. */
export function printedBy(node: SyntaxNode, scope: Scope): string | undefined {
  scope.budget.spend('steps')
  if (node.type === 'Statement') return printedBy(node.command, scope)
  if (node.type === 'Subshell' || node.type === 'BraceGroup') return printedBy(node.body, scope)
  if (node.type === 'Script' || node.type === 'CompoundList') {
    const texts = node.commands.map((each) => printedBy(each, scope))
    return texts.length === 1
      ? texts[0]
      : texts.includes(UNKNOWN)
        ? UNKNOWN
        : texts.map((text) => text ?? UNKNOWN).join('')
  }
  if (node.type !== 'Command') return UNKNOWN
  const program = programName(node.name?.value ?? '')
  if (program === 'curl' || program === 'wget') return undefined
  if (!['echo', 'printf', 'cat', 'tee'].includes(program) || node.redirects.some(takesOutput)) return UNKNOWN
  const args = node.args.flatMap((arg) => (arg.type === 'Word' ? expandWord(arg, scope) : []))
  if (program === 'echo') return echoed(args)
  if (program === 'printf') return formatted(args[0] === '--' ? args.slice(1) : args, scope)
  return program === 'tee' || args.every((arg) => arg === '-') ? inputOf(node.redirects, scope)?.() : undefined
}

function takesOutput({operator, descriptor}: Redirection): boolean {
  return operator.includes('>') && (descriptor?.type !== 'FileDescriptor' || descriptor.value === 1)
}

function bodyOf({body, delimiter, operator}: HereDoc, scope: Scope): string {
  const text = delimiter?.quoted
    ? body.text
    : (body.parts?.map((part) => textOf(part, scope).replaceAll(BREAK, ' ')).join('') ??
      body.text.replace(/\\(?:\n|([$`\\]))/g, '$1'))
  return operator === '<<-' ? text.replace(/^\t+/gm, '') : text
}

function echoed(args: readonly string[]): string {
  const start = args.findIndex((arg) => !/^-[neE]+$/.test(arg))
  const options = args.slice(0, start === -1 ? undefined : start).join('')
  const text = start === -1 ? '' : args.slice(start).join(' ')
  return (options.includes('e') ? unescaped(text) : text) + (options.includes('n') ? '' : '\n')
}

function formatted([format = '', ...values]: readonly string[], {budget}: Scope): string {
  if (/%[^s%]|^-/.test(format.replaceAll('%%', ''))) return UNKNOWN
  const template = unescaped(format)
  let [text, used] = ['', 0]
  do {
    budget.spend('characters once expanded', template.length)
    text += template.replace(/%[s%]/g, (field) => (field === '%%' ? '%' : (values[used++] ?? '')))
  } while (used > 0 && used < values.length)
  return text
}

function unescaped(text: string): string {
  return /\\[^nt]/.test(text.replaceAll('\\\\', ''))
    ? UNKNOWN
    : text.replace(/\\(.)/g, (_, char) => ESCAPES[char] ?? '')
}
