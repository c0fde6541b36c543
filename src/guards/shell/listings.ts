import {existsSync} from 'node:fs'
import {basename, dirname} from 'node:path'
import {listedByGit} from '../ask-git.ts'
import type {Budget} from '../budget.ts'

/** The options of `git ls-files` for all that counts as somebody's work. Ignored files can be built again. */
const WORK = ['--cached', '--others', '--exclude-standard']
const MOST_ASKED_SINGLY = 8
export const STEPS_TO_LIST = 100

/** What git lists below folders. `rm -rf node_modules/*` asks of hundreds, and one listing of their parent answers all. */
export class Listings {
  private readonly asked = new Map<string, number>()
  private readonly byParent = new Map<string, Map<string, string[]> | undefined>()

  constructor(private readonly budget: Budget) {}

  /** Relative to `folder`, which is free of links. Undefined outside a repository. */
  workIn(folder: string): string[] | undefined {
    const [parent, name] = [dirname(folder), basename(folder)]
    const asked = (this.asked.get(parent) ?? 0) + 1
    this.asked.set(parent, asked)
    if (asked <= MOST_ASKED_SINGLY || name === '.git' || existsSync(`${folder}/.git`)) return this.list(folder, WORK)
    if (!this.byParent.has(parent)) {
      const files = this.list(parent, WORK)
      this.byParent.set(parent, files && Map.groupBy(files, (file) => file.slice(0, file.indexOf('/') + 1)))
    }
    const siblings = this.byParent.get(parent)
    return siblings && (siblings.get(`${name}/`) ?? []).map((file) => file.slice(name.length + 1))
  }

  list(folder: string, args: readonly string[]): string[] | undefined {
    this.budget.spend('steps', STEPS_TO_LIST)
    return listedByGit(folder, args)
  }
}
