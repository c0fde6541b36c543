import type {Repo} from '../../git/repo.ts'
import {capture} from '../../process/capture.ts'
import {childEnv, withoutModelCredentials} from '../../process/environment.ts'
import {toolchainsWith} from '../../scripts/toolchains.ts'
import {clip} from '../../words.ts'
import {type Design, stepsOf} from './design.ts'

const PROBE_TIMEOUT_MS = 60_000

export interface ToolchainProbe {
  readonly name: string
  readonly command: string
  readonly status: 'present' | 'missing' | 'not-probed'
  readonly version?: string
}

/** Asks each toolchain in use for its version. A probe that the design itself spells out is left to its run. */
export function probeToolchains({root}: Repo, design: Design): Promise<ToolchainProbe[]> {
  const steps = [...(design.gates ?? []), ...design.nodes.flatMap(stepsOf)]
  const toolchains = toolchainsWith(design.toolchains)
  const probe = async (name: string): Promise<ToolchainProbe> => {
    const command = toolchains.get(name)?.version ?? ''
    if (Object.hasOwn(design.toolchains ?? {}, name)) return {name, command, status: 'not-probed'}
    const env = withoutModelCredentials(childEnv(), [])
    const {exit, stdout, stderr} = await capture('/bin/sh', ['-c', command], {
      cwd: root,
      env,
      timeoutMs: PROBE_TIMEOUT_MS,
    })
    if (exit !== 0) return {name, command, status: 'missing'}
    return {
      name,
      command,
      status: 'present',
      version: clip(/^.*\d.*$/m.exec(`${stdout}\n${stderr}`)?.[0].trim() ?? '', 60),
    }
  }
  return Promise.all([...new Set(steps.map(({runtime}) => runtime))].sort().map(probe))
}
