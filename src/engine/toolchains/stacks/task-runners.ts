import {reachableFrom} from '../../graph.ts'
import type {Proposal, Proposals, Stack} from '../stack.ts'

const TARGETS = {
  typecheck: ['typecheck', 'type-check'],
  lint: ['lint'],
  unit: ['test', 'tests', 'test-unit'],
  e2e: ['e2e', 'test-e2e'],
}

/** A line that starts a rule, and the indented lines below it. */
const RULE = /^([^\s#:][^\n#:]*?)::?(?![:=])([^\n]*)((?:\n(?:[ \t#][^\n]*)?(?=\n|$))*)/gm

export const make: Stack = {
  name: 'Make',
  markers: /^(?:GNUmakefile|[Mm]akefile)$/,
  programs: ['make', 'cc'],
  covers: () => true,
  detect(folder): Proposals {
    const file = folder.has('GNUmakefile', 'makefile', 'Makefile') ?? ''
    const includes = [...folder.text(file).matchAll(/^-?include +(.+)/gm)].flatMap(([, names = '']) =>
      names.split(/\s+/),
    )
    // Asking make for its targets would run parts of the file.
    const text = [file, ...includes]
      .map((each) => folder.text(each))
      .join('\n')
      .replaceAll('\\\n', ' ')
    const rules = rulesIn(text, (head) => (head.includes('=') ? [] : head.trim().split(/\s+/)))
    // A target that is not .PHONY counts as made when there is a folder of its name, and make exits 0.
    const isShadowed = (target: string): boolean =>
      !rules.get('.PHONY')?.needs.includes(target) &&
      (folder.has(target) !== undefined || folder.at(target).files.length > 0)
    return propose(rules, file, (target) => `make ${isShadowed(target) ? '-B ' : ''}${target}`)
  },
}

export const just: Stack = {
  name: 'just',
  markers: /^\.?justfile$/i,
  programs: ['just'],
  covers: () => true,
  detect(folder): Proposals {
    const file = folder.find(/^\.?justfile$/i) ?? ''
    const rules = rulesIn(folder.text(file), (head) => {
      const [name = '', ...parameters] = head
        .replace(/^@/, '')
        .replace(/"[^"]*"|'[^']*'/g, '')
        .trim()
        .split(/\s+/)
      // A recipe that needs an argument cannot be run without one.
      return parameters.every((parameter) => /^\*|=/.test(parameter)) ? [name] : []
    })
    return propose(rules, file, (recipe) => `just ${recipe}`)
  },
}

interface Rule {
  readonly needs: readonly string[]
  readonly body: string
}

export function rulesIn(text: string, namesIn: (head: string) => string[]): Map<string, Rule> {
  const rules = new Map<string, Rule>()
  for (const [, head = '', rest = '', body = ''] of text.matchAll(RULE)) {
    const [needs = '', inline = ''] = rest.replace(/#.*/, '').split(/;(.*)/)
    if (needs.includes('=')) continue // A variable for that target.
    for (const name of namesIn(head)) {
      const known = rules.get(name) ?? {needs: [], body: ''}
      rules.set(name, {needs: [...known.needs, ...(needs.match(/\S+/g) ?? [])], body: known.body + inline + body})
    }
  }
  return rules
}

function propose(rules: ReadonlyMap<string, Rule>, file: string, command: (target: string) => string): Proposal[] {
  const reachedFrom = (target: string): Set<string> => reachableFrom([target], (name) => rules.get(name)?.needs)
  // `check` means the tests, unless there is a `test` that has nothing to do with it.
  const checkLints = rules.has('test') && !reachedFrom('test').has('check') && !reachedFrom('check').has('test')
  return Object.entries(TARGETS).flatMap(([stage, targets]) => {
    const target = [...targets, ...(stage === (checkLints ? 'lint' : 'unit') ? ['check'] : [])].find((each) =>
      rules.has(each),
    )
    if (target === undefined) return []
    const bodies = [...reachedFrom(target)].map((name) => rules.get(name)?.body.replace(/^\s*(?:#|@?echo ).*/gm, ''))
    return {stage, command: command(target), why: `"${target}" in ${file}`, recipe: bodies.join('\n')}
  })
}
