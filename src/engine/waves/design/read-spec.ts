import {workflowSchema} from '../../plan/workflow/workflow.ts'
import {readNamed} from '../../typed/file.ts'
import {parseTypedJson} from '../../typed/json.ts'
import {respelled} from '../../typed/keys.ts'
import {designSchema, isDesign} from './design.ts'

const HINT = 'Correct the file. Its format is in docs/workflows.md, or for a design in docs/design-format.md.'

/** A workflow or a design, not yet validated. */
export function readSpec(file: string): unknown {
  const {value} = parseTypedJson({name: file, text: readNamed(file, 8), code: 'invalid-spec', hint: HINT})
  const design = respelled(value, designSchema)
  return isDesign(design) ? design : respelled(value, workflowSchema)
}
