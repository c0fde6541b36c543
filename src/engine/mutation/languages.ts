import type {Language} from './language.ts'
import {go} from './languages/go.ts'
import {java} from './languages/java.ts'
import {javascript, tsx, typescript} from './languages/javascript.ts'
import {python} from './languages/python.ts'
import {rust} from './languages/rust.ts'
import {shell} from './languages/shell.ts'

const LANGUAGES: readonly Language[] = [javascript, typescript, tsx, python, go, rust, java, shell]

export const LANGUAGE_NAMES = [...new Set(LANGUAGES.map(({name}) => name))]

export function languageOfFile(path: string): Language | undefined {
  return LANGUAGES.find(({files}) => files.test(path))
}

export function languageOfScript(source: string): Language | undefined {
  const firstLine = /^#!.*/.exec(source)?.[0] ?? ''
  return LANGUAGES.find(({shebang}) => shebang?.test(firstLine))
}
