import type {Command} from '@oclif/core'

/** Every command, loaded on demand: a single executable has no folder for oclif to scan. */
export const COMMANDS: Readonly<Record<string, () => Promise<{default: Command.Class}>>> = {
  doctor: () => import('../commands/doctor.ts'),
  'hook:install': () => import('../commands/hook/install.ts'),
  'hook:pause': () => import('../commands/hook/pause.ts'),
  'hook:pretooluse': () => import('../commands/hook/pretooluse.ts'),
  'hook:stop': () => import('../commands/hook/stop.ts'),
  'takt:check': () => import('../commands/takt/check.ts'),
  'takt:mark': () => import('../commands/takt/mark.ts'),
  'takt:status': () => import('../commands/takt/status.ts'),
  reap: () => import('../commands/reap.ts'),
}
