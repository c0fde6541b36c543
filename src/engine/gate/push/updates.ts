// What a push would publish. The agent hook uses this too, so git is asked through a function that is passed in.
import {parseArgs} from 'node:util'
import {WerkError} from '../../errors.ts'
import {globMatcher} from '../../globs.ts'
import {clip} from '../../words.ts'

/** Runs git in the repository. Resolves with its output, which is empty if it fails. */
export type AskGit = (args: readonly string[]) => Promise<string>

/** One ref that a push sets. */
export interface Update {
  /** Anything that git can resolve. */
  readonly source: string
  /** The full name on the remote. */
  readonly target: string
}

export interface Push {
  readonly remote: string
  readonly updates: readonly Update[]
}

/** Branches that anyone may push ungated. */
export const WORK_IN_PROGRESS = 'wip/'

const PREPUSH_LINE = /^.+ ([0-9a-f]{40,64}) (\S+) [0-9a-f]{40,64}$/
const VALUED_OPTIONS = {
  repo: {type: 'string'},
  exec: {type: 'string'},
  'receive-pack': {type: 'string'},
  'push-option': {type: 'string', short: 'o'},
  'recurse-submodules': {type: 'string'},
} as const

/** Reads what git gives a pre-push hook on stdin. A deletion publishes nothing. */
export function updatesFromHook(input: string): Update[] {
  return linesOf(input).flatMap((line) => {
    const [, source, target = ''] = PREPUSH_LINE.exec(line.trim()) ?? []
    if (source !== undefined) return /^0+$/.test(source) ? [] : {source, target}
    throw new WerkError(`This is not a line that git gives a pre-push hook: ${clip(line, 120)}`, {
      code: 'bad-hook-input',
      hint: 'Git runs this command. To verify a commit yourself, run: werk gate verify --commit HEAD',
    })
  })
}

/** Works out from the words after `git push` what it would send, without asking the remote. */
export async function pushFromCommandLine(args: readonly string[], ask: AskGit): Promise<Push> {
  const {values, positionals} = parseArgs({args: [...args], options: VALUED_OPTIONS, strict: false})
  const config = async (key: string): Promise<string> => ask(['config', '--get-all', key])
  const branch = await ask(['symbolic-ref', '--quiet', '--short', 'HEAD'])
  const [named, ...typed] = positionals
  const remote =
    named ||
    (values.repo as string | undefined) ||
    (await config(`branch.${branch}.pushRemote`)) ||
    (await config('remote.pushDefault')) ||
    (await config(`branch.${branch}.remote`)) ||
    'origin'
  if (values.delete || values.d) return {remote, updates: []}

  const wholesale = [
    ...(values.all || values.branches || values.mirror ? ['refs/heads/*'] : []),
    ...(values.tags || values.mirror ? ['refs/tags/*'] : []),
  ]
  const refspecs = [
    ...wholesale,
    ...typed.flatMap((word, at) => (word === 'tag' ? [] : typed[at - 1] === 'tag' ? `refs/tags/${word}` : word)),
  ]
  if (refspecs.length === 0) refspecs.push(...linesOf(await config(`remote.${remote}.push`)))
  if (refspecs.length === 0) {
    const mode = linesOf(await config('push.default')).at(-1)
    const upstream = mode === 'upstream' ? await config(`branch.${branch}.merge`) : ''
    refspecs.push(mode === 'matching' ? ':' : upstream ? `HEAD:${upstream}` : 'HEAD')
  }
  const updates = await Promise.all(refspecs.map((refspec) => updatesOf(refspec.replace(/^\+/, ''), remote, ask)))
  return {remote, updates: updates.flat()}
}

/** Whether a ref holds no code, or is a branch that may be pushed ungated. */
export function isExempt(target: string, exempt: readonly string[] = []): boolean {
  if (target.startsWith('refs/notes/')) return true
  const branch = /^refs\/heads\/(.+)/.exec(target)?.[1]
  // With the prefix, a pattern cannot match by the last part of a name alone.
  const isListed = globMatcher(exempt.map((glob) => `refs/heads/${glob}`))
  return branch !== undefined && (branch.startsWith(WORK_IN_PROGRESS) || isListed(target))
}

/** Whether a tag only names a commit that a gated branch of the remote has. Else `--tags` would gate every release. */
export async function isPublishedTag(
  {source, target}: Update,
  remote: string,
  exempt: readonly string[],
  ask: AskGit,
): Promise<boolean> {
  if (!target.startsWith('refs/tags/')) return false
  const holders = await ask([
    'for-each-ref',
    '--format=%(refname:lstrip=3)',
    `--contains=${source}`,
    `refs/remotes/${remote}/`,
  ])
  return linesOf(holders).some((branch) => !isExempt(`refs/heads/${branch}`, exempt))
}

async function updatesOf(refspec: string, remote: string, ask: AskGit): Promise<Update[]> {
  const [source = '', target] = refspec.split(':')
  if (refspec === ':' || source.includes('*')) {
    const format = '--format=%(refname) %(objectname)'
    const list = async (prefix: string): Promise<string[][]> =>
      linesOf(await ask(['for-each-ref', format, prefix])).map((line) => line.split(' '))
    const [before = 'refs/heads/', after = ''] = source === '' ? [] : source.split('*')
    const tracked = new Map(
      (await list(`refs/remotes/${remote}/`)).map(([name = '', id]) => [
        name.replace(`refs/remotes/${remote}/`, 'refs/heads/'),
        id,
      ]),
    )
    return (await list('refs/')).flatMap(([name = '', id]) => {
      if (!name.startsWith(before) || !name.endsWith(after) || (source === '' && !tracked.has(name))) return []
      const to = target ? target.replace('*', () => name.slice(before.length, name.length - after.length)) : name
      return tracked.get(to) === id ? [] : {source: name, target: to}
    })
  }
  if (source === '' || source.startsWith('^')) return []
  const fullName = await ask(['rev-parse', '--quiet', '--verify', '--symbolic-full-name', '--end-of-options', source])
  const kind = fullName.startsWith('refs/tags/') ? 'tags' : 'heads'
  const to = target ?? (fullName || source)
  return [{source, target: to.startsWith('refs/') ? to : `refs/${kind}/${to}`}]
}

function linesOf(text: string): string[] {
  return text.split('\n').filter((line) => line.trim() !== '')
}
