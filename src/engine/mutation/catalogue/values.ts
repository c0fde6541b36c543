import type {Node} from 'web-tree-sitter'
import type {Edit} from '../mutant.ts'
import {asLastResort, field, isString, replace, replaceWithin} from './nodes.ts'

const OPPOSITES: Readonly<Record<string, string>> = {true: 'false', false: 'true', True: 'False', False: 'True'}
const INTEGER = /^(?:0|[1-9][\d_]{0,14})$/
const NO_VALUE = /^(?:undefined|null|None|nil|this|self|\(\)|Ok\(\(\)\)|\[\]|\{\})$/

/** For each declared type, a constant of that type. The first row that matches is taken. */
export type Constants = readonly (readonly [type: RegExp, constant: string])[]

export function constantOf(constants: Constants, type: string): string | undefined {
  return constants.find(([pattern]) => pattern.test(type))?.[1]
}

/** Another literal of the same type, if this is a boolean or an integer. */
export function otherLiteral({text}: Node): string | undefined {
  if (Object.hasOwn(OPPOSITES, text)) return OPPOSITES[text]
  return INTEGER.test(text) ? String(Number(text.replaceAll('_', '')) + 1) : undefined
}

/** Puts a constant in place of a value that is returned or stored. `type` is its declared type, if it has one. */
export function substituteConstant(value: Node | undefined, constants: Constants, type = ''): Edit[] {
  if (value === undefined || NO_VALUE.test(value.text)) return []
  const other = isString(value) ? (value.text.length > 2 ? '""' : '"werk"') : otherLiteral(value)
  const constant = other ?? constantOf(constants, type)
  return constant === undefined ? [] : asLastResort(replace(value, 'value', constant))
}

/** Changes the literal that a variable or a constant starts with. */
export function alterInitialValue(declaration: Node): Edit[] {
  const value = field(declaration, 'value') ?? field(declaration, 'right')
  const isLoopCounter = [declaration.parent, declaration.parent?.parent].some((each) => /^for_/.test(each?.type ?? ''))
  const other = value && !isLoopCounter ? otherLiteral(value) : undefined
  return other === undefined ? [] : replace(value, 'value', other)
}

/** Changes a length such as `'12px'` or a colour such as `'#fff'`, and keeps the property. */
export function alterStyle(literal: Node): Edit[] {
  if (/^.-?[\d.]+(?:px|r?em|v[hw]).$/.test(literal.text)) return replaceWithin(literal, /-?[\d.]+/, 'style', '137')
  return /^.#(?:[\da-f]{3}){1,2}.$/i.test(literal.text) ? replaceWithin(literal, /#\w+/, 'style', '#137137') : []
}
