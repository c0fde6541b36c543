import {createHash} from 'node:crypto'
import {lstatSync, readdirSync} from 'node:fs'
import {join} from 'node:path'
import * as z from 'zod'
import {readText, remove, writeAtomically} from '../store/files.ts'
import type {Pool, Slot} from './pool.ts'

// Tools write these among the dependencies while they run. They hold results for one tree, so none is kept.
const RUN_CACHES = new Set(['.cache', '.vite', '.vite-temp', '.vitest', '.tmp'])
const REUSABLE_KEY = 'reusable-install'

const installedSchema = z.object({
  version: z.literal(1),
  /** Stands for the commands and all the files that the install depended on. */
  key: z.string(),
  /** The dependency folders that it wrote. */
  paths: z.array(z.string()),
  fingerprint: z.string(),
  /** False if it also wrote something that depends on the rest of the tree, such as a build. */
  reusable: z.boolean(),
})
export type Installed = z.infer<typeof installedSchema>

/** What was installed in a slot, provided that it was installed for `key` and nobody has changed it since. */
export function intactInstall(slot: Slot, key: string): Installed | undefined {
  const installed = installedSchema.safeParse(JSON.parse(readText(recordOf(slot)) ?? 'null')).data
  if (installed?.key === key && installed.fingerprint === fingerprint(slot.root, installed.paths)) return installed
  forgetInstall(slot)
  return undefined
}

export function rememberInstall(slot: Slot, install: Omit<Installed, 'version' | 'fingerprint'>): void {
  const installed: Installed = {version: 1, ...install, fingerprint: fingerprint(slot.root, install.paths)}
  writeAtomically(recordOf(slot), JSON.stringify(installed))
  if (install.reusable) writeAtomically(join(slot.pool.dir, REUSABLE_KEY), install.key)
}

/** Whether an install for this key has turned out, in any slot, to serve every tree. */
export function isKnownReusable({dir}: Pool, key: string): boolean {
  return readText(join(dir, REUSABLE_KEY)) === key
}

export function forgetInstall(slot: Slot): void {
  remove(recordOf(slot))
}

function recordOf(slot: Slot): string {
  return join(slot.control, 'installed.json')
}

/** Sums up the files below `paths`, and clears the run caches among them. No write can put a change time back. */
function fingerprint(root: string, paths: readonly string[]): string {
  const hash = createHash('sha1')
  const visit = (path: string): void => {
    const stats = lstatSync(path, {throwIfNoEntry: false})
    if (!stats?.isDirectory()) {
      hash.update(`${path}\0${stats?.size}\0${stats?.ctimeMs}\0`)
      return
    }
    for (const name of readdirSync(path).sort()) {
      if (RUN_CACHES.has(name) && path.endsWith('/node_modules')) remove(join(path, name))
      else if (name !== '__pycache__') visit(`${path}/${name}`)
    }
  }
  for (const path of paths) visit(join(root, path.replace(/\/$/, '')))
  return hash.digest('hex')
}
