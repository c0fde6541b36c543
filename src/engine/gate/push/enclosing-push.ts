// Tells whether this process runs inside someone's pre-push hook, and for which push.
import {execFileSync} from 'node:child_process'
import {readFileSync} from 'node:fs'
import {basename} from 'node:path'

const GIT_VALUED_OPTION = /^(?:-[Cc]|--git-dir|--work-tree|--namespace)$/

interface Ancestor {
  readonly parent: number
  readonly words: readonly string[]
}

/**
 * The words after `git push` in the nearest git above this process, if that is a push. The refs on the hook's stdin
 * are no use: a hook manager may not pass them on, and reading them would take them from `git lfs pre-push`.
 */
export function enclosingPush(): string[] | undefined {
  // Git sets this for everything that it starts.
  if (process.env.GIT_EXEC_PATH === undefined) return undefined
  for (let each = ancestor(process.ppid); each !== undefined; each = ancestor(each.parent)) {
    const [program = '', ...args] = each.words
    // That push is being judged already, and this is one of its tests.
    if (basename(program) === 'werk') return undefined
    if (basename(program) !== 'git') continue
    const at = args.findIndex((arg, index) => !arg.startsWith('-') && !GIT_VALUED_OPTION.test(args[index - 1] ?? ''))
    return args[at] === 'push' ? args.slice(at + 1) : undefined
  }
  return undefined
}

function ancestor(pid: number): Ancestor | undefined {
  if (!(pid > 1)) return undefined
  try {
    if (process.platform === 'linux') {
      const parent = Number(/^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1])
      return {parent, words: readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0').slice(0, -1)}
    }
    const [parent, ...words] = execFileSync('ps', ['-ww', '-o', 'ppid=,command=', '-p', String(pid)], {
      encoding: 'utf8',
    })
      .trim()
      .split(/\s+/)
    return {parent: Number(parent), words}
  } catch {
    return undefined // It has ended, or it is another user's.
  }
}
