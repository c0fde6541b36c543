import {homedir} from 'node:os'
import {join} from 'node:path'
import type {Repo} from '../../git/repo.ts'
import {readText} from '../../store/files.ts'

/** The text of a skill of the project's, or else of the user's. */
export function readSkill({root}: Repo, name: string): string | undefined {
  if (!/^\w[\w.-]*$/.test(name)) return undefined
  const homes = [join(root, '.claude'), process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude')]
  return homes.map((home) => readText(join(home, 'skills', name, 'SKILL.md'), {maxMegabytes: 1})).find(Boolean)
}

export function missingSkill(name: string): string {
  return `the skill "${name}" is in neither .claude/skills/ nor ~/.claude/skills/`
}
