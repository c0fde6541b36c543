import {existsSync, mkdirSync, realpathSync, statSync} from 'node:fs'
import {homedir, tmpdir} from 'node:os'
import {join} from 'node:path'
import {capture} from './capture.ts'
import {findProgram} from './environment.ts'

export type Argv = readonly [string, ...string[]]

export interface Sandbox {
  readonly name: 'bubblewrap' | 'Seatbelt'
  readonly program: string
}

/** What a confined command may write. The temp folders and the tool caches come on top; later entries win. */
export interface Walls {
  /** The user's further places, which may hold the ones below. */
  readonly alsoWritable: readonly string[]
  /** Stays read-only even inside a temp folder or a cache. */
  readonly readOnly: readonly string[]
  readonly writable: readonly string[]
  /** Whether the command may start a service that outlives it. */
  readonly leavesServices: boolean
}

/** Below the home folder. A confined command finds these empty. */
export const CREDENTIAL_PATHS = [
  ...['.ssh', '.gnupg', '.aws', '.azure', '.kube', '.docker/config.json', '.git-credentials', '.password-store'],
  ...['.claude', '.claude.json', '.codex', '.gemini', '.config/gh', '.config/gcloud', '.config/git/credentials'],
  ...['.local/share/keyrings', 'Library/Keychains'],
]

// Download and build caches, never a folder of programs or settings. The commonest are made when they are missing,
// since a tool cannot make them from inside.
const ALWAYS_MADE = ['.cache', '.npm']
const TOOL_CACHES = [
  ...ALWAYS_MADE,
  ...['Library/Caches', '.local/share/pnpm/store', 'Library/pnpm/store', '.local/state', '.yarn/berry'],
  ...['.bun/install/cache', '.local/share/uv/python', '.cargo/registry', '.cargo/git', '.cargo/.package-cache'],
  ...['.cargo/.global-cache', 'go/pkg', '.m2/repository', '.m2/wrapper', '.gradle', '.nuget/packages', '.ivy2'],
  ...['.gem', '.bundle/cache', '.composer/cache', '.hex', '.pub-cache'],
]

/** The sandbox that works on this machine. bubblewrap is often installed where user namespaces are forbidden. */
export async function findSandbox(): Promise<Sandbox | undefined> {
  const name = process.platform === 'darwin' ? 'Seatbelt' : 'bubblewrap'
  const program = findProgram(name === 'Seatbelt' ? 'sandbox-exec' : 'bwrap')
  if (program === undefined) return undefined
  const sandbox = {name, program} as const
  const walls = {alsoWritable: [], readOnly: [], writable: [], leavesServices: false}
  const [file, ...args] = confine(sandbox, walls, ['/bin/sh', '-c', ':'])
  return (await capture(file, args)).exit === 0 ? sandbox : undefined
}

/** The command line that runs `argv` within `walls`. The network stays open: tests need their services. */
export function confine({name, program}: Sandbox, walls: Walls, argv: Argv): Argv {
  const inHome = (paths: readonly string[]): string[] => paths.map((path) => join(homedir(), path))
  for (const cache of inHome(ALWAYS_MADE)) makeIfAllowed(cache)
  const layers: readonly Layer[] = [
    {access: 'write', paths: ['/tmp', '/var/tmp', tmpdir()]},
    {access: 'read', paths: [homedir()]},
    {access: 'write', paths: [...inHome(TOOL_CACHES), ...walls.alsoWritable]},
    {access: 'none', paths: inHome(CREDENTIAL_PATHS)},
    {access: 'read', paths: walls.readOnly},
    {access: 'write', paths: walls.writable},
  ]
  const rules = layers.flatMap(({access, paths}) =>
    paths.filter((path) => existsSync(path)).map((path) => ({access, path: realpathSync(path)})),
  )
  if (name === 'Seatbelt') return [program, '-p', seatbeltProfile(rules), ...argv]
  // With its own process ids a command can neither signal werk nor read werk's environment.
  const processes = walls.leavesServices ? [] : ['--unshare-pid', '--die-with-parent', '--proc', '/proc']
  const system = ['--ro-bind', '/', '/', '--dev', '/dev', '--cap-drop', 'ALL', ...processes]
  return [program, ...system, ...rules.flatMap(bubblewrapMount), '--', ...argv]
}

interface Layer {
  readonly access: 'none' | 'read' | 'write'
  readonly paths: readonly string[]
}

interface Rule {
  readonly access: Layer['access']
  readonly path: string
}

function bubblewrapMount({access, path}: Rule): string[] {
  if (access !== 'none') return [access === 'write' ? '--bind' : '--ro-bind', path, path]
  return statSync(path).isDirectory() ? ['--tmpfs', path] : ['--dev-bind', '/dev/null', path]
}

function seatbeltProfile(rules: readonly Rule[]): string {
  const verbs = {none: 'deny file-read* file-write*', read: 'deny file-write*', write: 'allow file-write*'}
  const start = ['(version 1)', '(allow default)', '(deny file-write*)']
  const devices = '(allow file-write* (subpath "/dev") (subpath "/private/var/folders"))'
  const lines = rules.map(({access, path}) => `(${verbs[access]} (subpath ${JSON.stringify(path)}))`)
  return [...start, devices, ...lines].join('\n')
}

function makeIfAllowed(folder: string): void {
  try {
    mkdirSync(folder, {recursive: true})
  } catch {
    // A read-only home folder has no caches to share.
  }
}
