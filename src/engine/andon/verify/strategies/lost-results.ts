import {languageOfFile} from '../../../mutation/languages.ts'
import {type Edit, mutantOf} from '../../../mutation/mutant.ts'
import {readSyntax} from '../../../mutation/parser.ts'
import type {Specimen} from '../../../mutation/survey.ts'

const NOTHING: Readonly<Record<string, string>> = {JavaScript: 'undefined', TypeScript: 'undefined', Python: 'None'}

/**
 * Mutants in which a function returns nothing. The gate's mutants are subtle on purpose, and may all keep a true
 * property: a clamp that always clamps is still in range.
 */
export async function lostResults(file: string, source: string): Promise<Specimen[]> {
  const language = languageOfFile(file)
  const text = NOTHING[language?.name ?? '']
  if (language === undefined || text === undefined) return []
  return readSyntax(language.grammar, source, (root) =>
    root.descendantsOfType(['return_statement', 'arrow_function', 'lambda']).flatMap((node) => {
      const result = node.type === 'return_statement' ? node.firstNamedChild : node.childForFieldName('body')
      if (result === null || /^(?:statement_block|comment)$/.test(result.type) || result.text === text) return []
      const edit: Edit = {
        kind: 'value',
        line: result.startPosition.row + 1,
        start: result.startIndex,
        end: result.endIndex,
        text,
      }
      return {mutant: mutantOf(file, source, edit), language, source, edit}
    }),
  )
}
