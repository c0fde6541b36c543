import {plain} from '../../text.ts'

/** Markup. Only `html` makes it, so a string can never be taken for it. */
class Html {
  constructor(readonly markup: string) {}
}

export type {Html}

/** What a template takes. A string is always text, and what is absent is left out. */
export type Content = Html | string | number | false | null | undefined | readonly Content[]

const ENTITIES: Readonly<Record<string, string>> = {'&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;'}

/** Values go between tags or inside double quotes. */
export function html(template: TemplateStringsArray, ...values: readonly Content[]): Html {
  return new Html(template.reduce((all, part, at) => all + part.replace(/\n +/g, '\n') + markupOf(values[at]), ''))
}

export function markupOf(content: Content): string {
  if (content instanceof Html) return content.markup
  if (content === false || content === null || content === undefined) return ''
  if (typeof content === 'object') return content.map(markupOf).join('')
  return plain(String(content)).replace(/[&<>"]/g, (char) => ENTITIES[char] ?? char)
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
