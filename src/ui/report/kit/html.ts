import {plain} from '../../text.ts'

/** Markup. Only `html` makes it, so a string can never be taken for it. */
class Html {
  constructor(readonly markup: string) {}
}

export type {Html}

/** What a template takes. A string is always text, and what is absent is left out. */
export type Content = Html | string | number | false | null | undefined | readonly Content[]

const ENTITIES: Readonly<Record<string, string>> = {'&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;'}

const unindented = new WeakMap<TemplateStringsArray, string[]>()

/** Values go between tags or inside double quotes. */
export function html(template: TemplateStringsArray, ...values: readonly Content[]): Html {
  const parts = unindented.get(template) ?? template.map((part) => part.replace(/\n +/g, '\n'))
  unindented.set(template, parts)
  return new Html(parts.reduce((all, part, at) => all + part + markupOf(values[at]), ''))
}

export function markupOf(content: Content): string {
  if (content instanceof Html) return content.markup
  if (content === false || content === null || content === undefined) return ''
  if (typeof content === 'object') return content.map(markupOf).join('')
  const text = String(content)
  // Most texts are printable ASCII with nothing to escape, and a large report has a hundred thousand.
  if (!/[^ -~]|[&<>"]/.test(text)) return text
  return plain(text).replace(/[&<>"]/g, (char) => ENTITIES[char] ?? char)
}

export function isEmpty(content: Content): boolean {
  return Array.isArray(content) ? content.every(isEmpty) : !content && content !== 0
}

export function joined(items: readonly Content[], separator: Content): Content[] {
  return items.filter((item) => !isEmpty(item)).map((item, at) => [at > 0 && separator, item])
}

/** An id that can stand in an address. Different names never share one. */
export function idOf(kind: string, ...names: readonly (string | number)[]): string {
  const safe = names.map((name) =>
    String(name).replace(/[^A-Za-z\d-]/g, (char) => `_${char.charCodeAt(0).toString(16)}_`),
  )
  return `${kind}-${safe.join('.')}`
}
