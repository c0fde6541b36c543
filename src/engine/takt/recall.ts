// The declaration as the hook asks for it before every call, so a large one is not validated again while it stays the same.
import {join} from 'node:path'
import {findIn, type Project} from '../project/project.ts'
import {statOf} from '../store/links.ts'
import {recall} from '../store/recall.ts'
import {DECLARATION, type Declaration, loadDeclaration} from './declaration.ts'

// Below this size, reading it takes no longer than reading the cache.
const FEWEST_BYTES = 8 * 1024

export function recallDeclaration(project: Project): Declaration {
  const file = findIn(project, DECLARATION)
  if (file === undefined || (statOf(file)?.size ?? 0) < FEWEST_BYTES) return loadDeclaration(project)
  const sources = {files: [file], conditions: [file, ...project.roots]}
  const {kept, keep} = recall<Declaration>(join(project.stateDir, 'takt/beats.json'), sources)
  return {...(kept ?? keep(loadDeclaration(project))), project}
}
