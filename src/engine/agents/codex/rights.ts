import {existsSync, realpathSync} from 'node:fs'
import {homedir} from 'node:os'
import {dirname, join} from 'node:path'
import * as z from 'zod'
import {CREDENTIAL_PATHS} from '../../process/confine.ts'
import {namesIn, readText} from '../../store/files.ts'
import {tryJson} from '../../values.ts'
import {guardCommand, type Job} from '../cli.ts'
import {codexHome} from './user-config.ts'

const hooksFile = z.object({hooks: z.record(z.string(), z.array(z.object({hooks: z.array(z.unknown())})))})

/** The sandbox for a role's commands and patches. Neither profile has a network. */
export function permissionsConfig({role, shell, slot, program}: Job): object {
  const writes = role.access === 'write'
  if (writes && shell === 'unconfined') return {sandbox_mode: 'danger-full-access'}

  const {repo} = slot.pool.store
  const slots = namesIn(slot.pool.dir).map((name) => join(slot.pool.dir, name))
  const others = [repo.root, ...slots.filter((folder) => folder !== dirname(slot.root))]
  const credentials = [...CREDENTIAL_PATHS.map((path) => join(homedir(), path)), codexHome()]
  // The checkout holds ignored secrets and the record of who built what, and the other slots hold the rivals.
  const secret = [...credentials, ...(writes ? [] : others)].filter(existsSync).map((path) => realpathSync(path))
  // Codex starts itself inside the sandbox, so the folder that it is installed in cannot be hidden.
  const holdsCodex = (path: string): boolean => realpathSync(program).startsWith(`${path}/`)
  const login = [join(codexHome(), 'auth.json')].filter(
    (file) => existsSync(file) && holdsCodex(realpathSync(codexHome())),
  )
  const rules = [
    // A builder may write to the temp folders, and these could be in one.
    ...[repo.root, repo.commonDir, slot.pool.dir].flatMap((path) => (writes ? [[path, 'read']] : [])),
    ...[...secret.filter((path) => !holdsCodex(path)), ...login].map((path) => [path, 'deny']),
    [slot.root, writes ? 'write' : 'read'],
  ]
  // As a key on its own, a path with `[` or `*` in it would be read as a glob.
  const filesystem = Object.fromEntries(rules.map(([path, access]) => [path, {'.': access}]))
  return {default_permissions: 'werk', permissions: {werk: {extends: writes ? ':workspace' : ':read-only', filesystem}}}
}

/** Has a builder's writes checked by the run guard, and by no hook of the user's. */
export function guardConfig(): object {
  const guard = {type: 'command', command: guardCommand(), onFailure: 'block'}
  const state = Object.fromEntries(userHookKeys().map((key) => [key, {enabled: false}]))
  return {hooks: {PreToolUse: [{matcher: 'apply_patch|Bash', hooks: [guard]}], state}}
}

/** Codex loads hooks.json even where it ignores the config beside it. It knows a hook by its place in that file. */
function userHookKeys(): string[] {
  const written = join(codexHome(), 'hooks.json')
  const events = hooksFile.safeParse(tryJson(readText(written) ?? '')).data?.hooks
  if (events === undefined) return []
  const places = Object.entries(events).flatMap(([event, groups]) => {
    const name = event.replace(/\B[A-Z]/g, '_$&').toLowerCase()
    return groups.flatMap(({hooks}, group) => hooks.map((_, at) => `${name}:${group}:${at}`))
  })
  const files = new Set([written, join(realpathSync(codexHome()), 'hooks.json')])
  return [...files].flatMap((file) => places.map((place) => `${file}:${place}`))
}
