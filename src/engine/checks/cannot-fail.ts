import {type Command, forEachChild, parse, type SyntaxNode} from 'unbash'

const SUCCEEDS = /^(?:true|:|echo|printf|sleep)$/
const PASSES_ON = /^(?:tee|tail|head|cat|wc)$/
// These can end a shell early, or change what its exit means.
const STEERS = /^(?:set|trap|exec|eval|source|\.|kill|exit)$/
const REQUIRES_A_VARIABLE = /\$\{\w+:?\?/

/** Whether a command exits 0 whatever the code does, as `true`, `make || true` and `make | tail` do. */
export function cannotFail(command: string): boolean {
  const script = parse(command)
  return succeeds(script) && !steers(script) && !REQUIRES_A_VARIABLE.test(command)
}

function steers(node: SyntaxNode): boolean {
  let found = node.type === 'Command' && STEERS.test(node.name?.value ?? '') && !isExitZero(node)
  forEachChild(node, (child) => {
    found ||= steers(child)
  })
  return found
}

function isExitZero({name, args: [code]}: Command): boolean {
  return name?.value === 'exit' && code !== undefined && 'value' in code && code.value === '0'
}

function succeeds(node: SyntaxNode | undefined): boolean {
  switch (node?.type) {
    case 'Script':
    case 'CompoundList':
      return succeeds(node.commands.at(-1))
    case 'Statement':
      return node.background === true || succeeds(node.command)
    case 'Subshell':
    case 'BraceGroup':
      return succeeds(node.body)
    case 'AndOr':
      return node.commands
        .map(succeeds)
        .reduce((before, next, at) => (node.operators[at - 1] === '||' ? before || next : before && next))
    case 'Pipeline': {
      const last = node.commands.at(-1)
      const isFilter = node.commands.length > 1 && last?.type === 'Command' && PASSES_ON.test(last.name?.value ?? '')
      return node.prefixes.every(({type}) => type === 'Time') && (isFilter || succeeds(last))
    }
    case 'Command':
      // A redirection can fail.
      return isExitZero(node) || (SUCCEEDS.test(node.name?.value ?? '') && node.suffix.length === node.args.length)
    default:
      return false
  }
}
