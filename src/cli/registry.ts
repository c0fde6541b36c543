import type {Command} from '@oclif/core'

/** Every command, loaded on demand: a single executable has no folder for oclif to scan. */
export const COMMANDS: Readonly<Record<string, () => Promise<{default: Command.Class}>>> = {
  doctor: () => import('../commands/doctor.ts'),
  'gate:install': () => import('../commands/gate/install.ts'),
  'gate:verify': () => import('../commands/gate/verify.ts'),
  'hook:install': () => import('../commands/hook/install.ts'),
  'hook:pause': () => import('../commands/hook/pause.ts'),
  'hook:prepush': () => import('../commands/hook/prepush.ts'),
  'hook:pretooluse': () => import('../commands/hook/pretooluse.ts'),
  'hook:stop': () => import('../commands/hook/stop.ts'),
  init: () => import('../commands/init.ts'),
  'plan:compile': () => import('../commands/plan/compile.ts'),
  'plan:diff': () => import('../commands/plan/diff.ts'),
  'plan:land': () => import('../commands/plan/land.ts'),
  'plan:list': () => import('../commands/plan/list.ts'),
  'plan:open': () => import('../commands/plan/open.ts'),
  'plan:run': () => import('../commands/plan/run.ts'),
  'plan:status': () => import('../commands/plan/status.ts'),
  'plan:sweep': () => import('../commands/plan/sweep.ts'),
  'plan:undo': () => import('../commands/plan/undo.ts'),
  reap: () => import('../commands/reap.ts'),
  'takt:check': () => import('../commands/takt/check.ts'),
  'takt:mark': () => import('../commands/takt/mark.ts'),
  'takt:status': () => import('../commands/takt/status.ts'),
}
