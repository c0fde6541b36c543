import {existsSync} from 'node:fs'
import {join} from 'node:path'
import type {Project} from '../../project/project.ts'
import {mayExist} from '../../store/links.ts'

/** All worktrees share it. It turns on the agent hook's refusal of pushes. */
export function markerOf({stateDir}: Project): string {
  return join(stateDir, 'gate/installed.json')
}

/** The gate belongs to a whole checkout, and not to the folders in it. */
export function isGateInstalled(project: Project): boolean {
  return mayExist(markerOf(project)) && existsSync(join(project.root, '.git'))
}
