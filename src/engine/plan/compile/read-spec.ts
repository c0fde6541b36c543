import {WerkError} from '../../errors.ts'
import {lineAt, parseJsonc} from '../../project/jsonc.ts'
import {readText} from '../../store/files.ts'
import {tryJson} from '../../values.ts'

/** Comments and trailing commas are allowed, as in other JSON that people type. */
export function readSpec(file: string): unknown {
  const text = readText(file, {maxMegabytes: 8})
  if (text === undefined)
    throw new WerkError(`There is no file ${file}`, {
      code: 'unreadable',
      hint: 'Give --spec the path of a workflow.json or a design.json.',
    })
  const strict = tryJson(text) // Many times quicker, which a large design needs.
  const parsed = strict === undefined ? parseJsonc(text) : {value: strict}
  if ('value' in parsed) return parsed.value
  const hint = 'Correct the file. Its format is in docs/workflows.md, or for a design in docs/design-format.md.'
  throw new WerkError(`${file}:${lineAt(text, parsed.offset)}: ${parsed.error}`, {code: 'invalid-spec', hint})
}
