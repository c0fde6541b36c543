import type {Command} from '@oclif/core'

/** Every command, loaded on demand: a single executable has no folder for oclif to scan. */
export const COMMANDS: Readonly<Record<string, () => Promise<{default: Command.Class}>>> = {
  doctor: () => import('../commands/doctor.ts'),
  reap: () => import('../commands/reap.ts'),
}
