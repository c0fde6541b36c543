// Holds the body of a new pull request to the section that `werk gate report` printed for its tree.
import {sectionFile} from '../engine/evidence/folder.ts'
import type {Repo} from '../engine/git/repo.ts'
import {UNKNOWN} from '../engine/globs.ts'
import {readText} from '../engine/store/files.ts'
import {resolveLinks} from '../engine/store/links.ts'
import {answerOfGit} from './ask-git.ts'
import type {Publication} from './publications.ts'
import {werkArguments} from './self-guard.ts'
import type {Arguments} from './shell/options.ts'
import {locate} from './write.ts'

/** Whether the body that `gh pr create` would send holds the section for `tree`. */
export function carriesSection({call, folder}: Publication, {option}: Arguments, repo: Repo, tree: string): boolean {
  const file = option('F', 'body-file')
  const typed = file === undefined ? (option('b', 'body') ?? '') : undefined
  const path = file === undefined || file === '-' ? undefined : locate(folder, file)
  if (typed !== undefined && !typed.includes(UNKNOWN)) return holdsSection([typed], repo, tree)
  if (call.commands.some((words) => reportsOn(words, folder, tree))) return true
  const isWrittenFirst = (each: string): boolean => call.writes.some((write) => write.path === resolveLinks(each).path)
  if (path !== undefined && !path.includes(UNKNOWN) && !isWrittenFirst(path))
    return holdsSection([readText(path)], repo, tree)

  // The shell has yet to work the body out: from a here-document or a file that it reads.
  const catted = call.commands.flatMap(([program, ...files]) => (program === 'cat' ? files : []))
  const sources = [String(call.payload.input.command), ...catted.map((each) => readText(locate(folder, each)))]
  return holdsSection(sources, repo, tree)
}

function holdsSection(texts: readonly (string | undefined)[], repo: Repo, tree: string): boolean {
  const section = readText(sectionFile(repo, tree))
  const squeezed = (text: string): string => text.replace(/\s+/g, ' ').trim()
  return section !== undefined && texts.some((text) => squeezed(text ?? '').includes(squeezed(section)))
}

function reportsOn(words: readonly string[], folder: string, tree: string): boolean {
  const [topic, verb, ...flags] = werkArguments(words) ?? []
  if (topic !== 'gate' || verb !== 'report') return false
  const commit = /--commit[= ](\S+)/.exec(flags.join(' '))?.[1]
  const ask = (...args: string[]): string | undefined => answerOfGit(folder, args)?.trim()
  const isClean =
    commit !== undefined || !ask('--no-optional-locks', 'status', '--porcelain', '--untracked-files=normal')
  return isClean && ask('rev-parse', '--quiet', '--verify', '--end-of-options', `${commit ?? 'HEAD'}^{tree}`) === tree
}
