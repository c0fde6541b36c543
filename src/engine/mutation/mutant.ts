import * as z from 'zod'
import {clip} from '../words.ts'

/** Each kind of mutant, and what it shows about the tests when it survives. */
export const LESSONS = {
  condition: 'one way through the branch is never checked',
  boundary: 'no test tries the edge value',
  operator: 'the result of this operation is never checked',
  value: 'the value is never checked, at most its shape',
  error: 'the failure is never checked',
  status: 'the exit status is never checked',
  step: 'the effect of this step is never checked',
  order: 'the order of these steps is never checked',
  filter: 'no test has anything to filter out',
  'tie-break': 'no test has a tie',
  template: 'only the fixed text is checked',
  style: 'the style is never measured',
} as const
export type Kind = keyof typeof LESSONS
const KINDS = Object.keys(LESSONS) as [Kind, ...Kind[]]

/** One replacement in a source text. Offsets count UTF-16 units, as JavaScript's strings do. */
export interface Edit {
  readonly kind: Kind
  /** The line that it is about, which has to be one that changed. */
  readonly line: number
  readonly start: number
  readonly end: number
  readonly text: string
  /** Made only where nothing within it is mutated, since a finer mutant says more. */
  readonly isLastResort?: boolean
}

/** A mutant as people see it: the whole lines that it changes, before and after. */
export const mutantSchema = z.object({
  file: z.string(),
  line: z.number(),
  kind: z.enum(KINDS),
  before: z.string(),
  after: z.string(),
})
export type Mutant = z.infer<typeof mutantSchema>

const LONGEST_EXCERPT = 2000

export function applyEdit(source: string, {start, end, text}: Edit): string {
  return source.slice(0, start) + text + source.slice(end)
}

export function mutantOf(file: string, source: string, edit: Edit): Mutant {
  const lead = source.slice(source.lastIndexOf('\n', edit.start - 1) + 1, edit.start).replace(/^\uFEFF/, '')
  const lineEnd = source.indexOf('\n', edit.end)
  const rest = source.slice(edit.end, lineEnd === -1 ? undefined : lineEnd)
  const lines = (middle: string): string => clip((lead + middle + rest).replaceAll('\r', ''), LONGEST_EXCERPT)
  return {
    file,
    line: edit.line,
    kind: edit.kind,
    before: lines(source.slice(edit.start, edit.end)),
    after: lines(edit.text),
  }
}
