import {maskSecrets} from '../secrets.ts'

/** Fills the `{{names}}` of a template in one pass, so that a value is never read as a template itself. */
export function fillBrief(template: string, values: Readonly<Record<string, string>>): string {
  return template.replace(/\{\{(\w+)\}\}/g, (_, name: string) => {
    const value = values[name]
    if (value === undefined) throw new Error(`The brief has no value for {{${name}}}`)
    return value
  })
}

/** Sets text apart as data, in a fence that nothing in it can close. */
export function fenced(text: string, language = 'text'): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2)
  const fence = '`'.repeat(longest + 1)
  return `${fence}${language}\n${text}\n${fence}`
}

/** `fenced`, with secrets masked: for what is quoted to a reader, who has no use for them. */
export function quoted(text: string, language?: string): string {
  return fenced(maskSecrets(text), language)
}
