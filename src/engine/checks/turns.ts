import {join} from 'node:path'
import pLimit from 'p-limit'
import {runStoreGit} from '../git/object-store.ts'
import type {Pool} from '../slots/pool.ts'
import {waitForLock} from '../store/lock.ts'

// To reach a fixed port, a database or a fixed file outside its tree, a project has to spell out one of these.
const SIGNS_OF_SHARING = [
  ...['localhost', '127.0.0.1', '0.0.0.0', '::1', 'listen(', '/tmp/', 'docker'],
  ...['postgres', 'psycopg', 'psql', 'mysql', 'mariadb', 'redis', 'mongo', 'jdbc:', 'database_url', '"pg"'],
]
const SERVICE_VARIABLE = /^(?:DATABASE_URL|PG(?:HOST|PORT|DATABASE)|(?:MYSQL|REDIS|MONGO)\w*)$/
// Below this, waiting for a turn costs less than searching the tree.
const QUICK_MS = 1000
const PROSE_AND_LOCKFILES = ['*.md', '*.rst', '*.txt', '*.lock', '*-lock.*'].map((glob) => `:(exclude)${glob}`)

const inThisProcess = pLimit(1)

export interface Sharing {
  readonly tree: string
  readonly commands: readonly string[]
  /** How long the commands took on the base, if they have run there. */
  readonly expectedMs: number | undefined
}

/**
 * Runs one tree's checks, alone in the repository unless they are known to share nothing. Side by side on a fixed
 * port, one candidate's tests would fail for no fault of its own, or pass against the other's server.
 */
export async function inTurn<T>(pool: Pool, sharing: Sharing, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  if (await sharesNothing(pool, sharing)) return work()
  return inThisProcess(async () => {
    using _turn = await waitForLock(join(pool.dir, 'locks', 'turn'), signal)
    return await work()
  })
}

export async function sharesNothing(
  {settings, store, included}: Pool,
  {tree, commands, expectedMs = 0}: Sharing,
): Promise<boolean> {
  if (settings.checks.parallel !== undefined) return settings.checks.parallel
  const perSlot = [...Object.values(settings.env), settings.before ?? '']
  if (perSlot.some((text) => /\bWERK_(?:SLOT|PORT)\b/.test(text))) return true

  const spelledOut = commands.join('\n').toLowerCase()
  const isConfigured =
    included.length > 0 || perSlot.some(Boolean) || Object.keys(process.env).some((name) => SERVICE_VARIABLE.test(name))
  if (expectedMs < QUICK_MS || isConfigured || SIGNS_OF_SHARING.some((sign) => spelledOut.includes(sign))) return false
  const patterns = SIGNS_OF_SHARING.flatMap((sign) => ['-e', sign])
  const search = [
    'grep',
    '--quiet',
    '-I',
    '--ignore-case',
    '--fixed-strings',
    ...patterns,
    tree,
    '--',
    ...PROSE_AND_LOCKFILES,
  ]
  return (await runStoreGit(store, search, {answers: [1]})).exit === 1
}
