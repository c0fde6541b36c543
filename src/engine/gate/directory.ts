// Runs the gate on one directory alone.

import {readdirSync, realpathSync} from 'node:fs'
import {join} from 'node:path'
import {WerkError} from '../errors.ts'
import {findRepo} from '../git/repo.ts'
import {remove} from '../store/files.ts'
import {isFolder} from '../store/links.ts'
import {makeTempDir} from '../store/temp.ts'
import type {Listing} from '../toolchains/folder.ts'
import {gateOf} from './gate.ts'
import {shellIn} from './in-place.ts'
import {newLogDir} from './receipts.ts'
import {runStages} from './run-stages.ts'
import {type Verification, type VerifyOptions, verdictOf} from './verdict.ts'

const NOT_PROJECT_FILES = /^(?:\.git|node_modules|\.?venv|\.tox|__pycache__|vendor|deps|target|_?build|dist|obj)$/

/** Nothing above the directory has a say, werk.yaml included. Nothing is remembered, and no push is covered. */
export async function verifyDirectory(directory: string, options: VerifyOptions): Promise<Verification> {
  options.listener.onStart({directory})
  const gate = gateOf(listDirectory(directory))
  const repo = findRepo(directory)
  const logDir = repo === undefined ? makeTempDir('werk-gate-') : newLogDir(repo)
  const stages = await runStages(gate, {...options, run: shellIn(directory, gate), logDir, remembered: new Set()})
  const verdict = verdictOf(stages)
  if (repo === undefined && verdict === 'nothing-to-verify') remove(logDir)
  const note = {
    reason: 'A pass for one directory is not remembered, and authorises no push.',
    hint:
      repo === undefined
        ? 'For that, make it a repository with: git init'
        : 'For the whole repository, run: werk gate verify',
  }
  const unrecorded = {tree: null, mode: 'in-place', cached: false, receipt: null, coversPush: false} as const
  return {verdict, directory, ...unrecorded, stages, note: verdict === 'pass' ? note : undefined}
}

/** The path of a directory that someone named, without links. */
export function resolveDirectory(path: string): string {
  if (isFolder(path)) return realpathSync(path)
  throw new WerkError(`${path} is not a directory`, {
    code: 'no-directory',
    hint: 'Name a directory, or none for the whole repository.',
  })
}

/** Asks the disk and not git: the directory may be ignored, or in no repository. */
export function listDirectory(root: string): Listing {
  const below = (prefix: string): string[] =>
    readdirSync(join(root, prefix), {withFileTypes: true}).flatMap((entry) => {
      if (!entry.isDirectory()) return prefix + entry.name
      return NOT_PROJECT_FILES.test(entry.name) ? [] : below(`${prefix}${entry.name}/`)
    })
  return {root, files: below('').sort()}
}
