import {existsSync} from 'node:fs'
import {homedir} from 'node:os'
import {delimiter, dirname, join, resolve} from 'node:path'
import type {Settings} from '../config/settings.ts'
import type {Sandbox, Walls} from '../process/confine.ts'
import {type Argv, confine} from '../process/confine.ts'
import {childEnv, type Env, withoutModelCredentials} from '../process/environment.ts'
import {type ProcessRequest, type ProcessResult, runProcess} from '../process/run-process.ts'
import {markFor} from '../process/strays.ts'
import {venvIn} from '../toolchains/python.ts'
import {cacheDir} from './cache.ts'
import type {Slot} from './pool.ts'

const SEARCH_PATHS = ['PATH', 'PYTHONPATH', 'NODE_PATH', 'VIRTUAL_ENV', 'RUBYLIB', 'PERL5LIB']

// A task cache that is shared between checkouts could replay the pass of another tree.
const NO_TASK_CACHES = {TURBO_FORCE: 'true', TURBO_DAEMON: 'false', NX_SKIP_NX_CACHE: 'true', NX_DAEMON: 'false'}

/** The user's environment as it would be if the slot were their checkout, so that nothing finds the wrong code. */
export function slotEnv(slot: Slot, own: Env = {}): Env {
  const {root, pool} = slot
  const env: Record<string, string> = {...childEnv(), ...NO_TASK_CACHES, ...markFor(root), PWD: root}
  const prepend = (name: string, paths: readonly string[]): void => {
    if (paths.length > 0) env[name] = [...paths, ...(env[name] ? [env[name]] : [])].join(delimiter)
  }

  for (const name of SEARCH_PATHS) {
    if (env[name] !== undefined) env[name] = movedTo(slot, env[name].split(delimiter))
  }
  const venv = venvIn(root)
  if (venv !== undefined) env.VIRTUAL_ENV = join(root, venv)
  prepend('PATH', [join(root, 'node_modules/.bin'), ...(venv ? [join(root, venv, 'bin')] : [])].filter(existsSync))
  // A variable or a .cargo/config.toml may name one folder for every checkout, and Cargo goes by file times there.
  // Without a manifest at the root, the folder is the one that a command has changed to.
  env.CARGO_TARGET_DIR = existsSync(join(root, 'Cargo.toml')) ? join(root, 'target') : 'target'
  env.CARGO_BUILD_BUILD_DIR = env.CARGO_TARGET_DIR
  delete env.UV_PROJECT_ENVIRONMENT

  const places = {WERK_SLOT: slot.id, WERK_SLOT_ROOT: root, WERK_CHECKOUT: pool.store.repo.root}
  const all = withVariables({...env, ...own, ...places}, pool.settings.env)
  return {...all, PYTHONPATH: [pool.pythonHook, ...(all.PYTHONPATH ? [all.PYTHONPATH] : [])].join(delimiter)}
}

/** A search path whose entries in the checkout are in the slot. A tool in an ignored folder is used where it is. */
function movedTo({root, pool}: Slot, paths: readonly string[]): string {
  const checkout = pool.store.repo.root
  const moved = paths.map((path) => {
    const there = `${path}/`.startsWith(`${checkout}/`) ? root + path.slice(checkout.length) : path
    return existsSync(there) || /\/(?:node_modules|\.?venv)(?:\/|$)/.test(there) ? there : path
  })
  return moved.join(delimiter)
}

/** Adds the `env` of werk.yaml, in whose values `$NAME` stands for a variable. */
export function withVariables(base: Env, variables: Env): Env {
  const env = {...base}
  for (const [name, value] of Object.entries(variables)) {
    env[name] = value.replace(
      /\$(?:(\w+)|\{(\w+)\})/g,
      (_, bare?: string, braced?: string) => env[bare ?? braced ?? ''] ?? '',
    )
  }
  return env
}

export interface ShellRequest
  extends Pick<ProcessRequest, 'log' | 'timeoutMs' | 'signal' | 'leavesServices' | 'onOutput'> {
  readonly command: string
  readonly folder?: string
  /** The slot holds nothing but the user's own code, so the command is not confined. */
  readonly isTrusted?: boolean
  readonly env?: Env
}

/** Runs a command that may run a model's code: without model credentials, and confined where that is possible. */
export function runInSlot(slot: Slot, {command, folder = '.', env, ...request}: ShellRequest): Promise<ProcessResult> {
  const {settings, sandbox, store} = slot.pool
  const walls = {
    readOnly: [store.repo.root, store.repo.commonDir, cacheDir(), dirname(slot.pool.dir)],
    writable: [slot.root],
    leavesServices: request.leavesServices ?? false,
  }
  return runProcess({
    ...request,
    argv: shellWithin(request.isTrusted ? undefined : sandbox, settings, walls, command),
    cwd: join(slot.root, folder),
    // With CI set, test runners neither watch nor write new snapshots.
    env: withoutModelCredentials(slotEnv(slot, {CI: 'true', ...env}), settings.checks.passEnv),
  })
}

/** A shell for one command, confined unless there is no sandbox or werk.yaml turns it off. */
export function shellWithin(
  sandbox: Sandbox | undefined,
  settings: Settings,
  walls: Omit<Walls, 'alsoWritable'>,
  command: string,
): Argv {
  const shell: Argv = ['/bin/sh', '-c', command]
  if (sandbox === undefined || !settings.checks.confine) return shell
  return confine(sandbox, {...walls, alsoWritable: alsoWritable(settings)}, shell)
}

/** The further places that werk.yaml opens to a confined command. */
function alsoWritable({checks}: Settings): string[] {
  return checks.writable.map((path) => resolve(path.replace(/^~(?=\/|$)/, homedir())))
}
