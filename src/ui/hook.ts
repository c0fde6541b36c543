import type {Pause} from '../engine/project/switches.ts'
import type {Installation} from '../guards/install/install.ts'
import {oneLine, paint} from './text.ts'

export function renderInstallations({
  uninstall,
  hooks,
}: {
  readonly uninstall: boolean
  readonly hooks: readonly Installation[]
}): string {
  const words = {
    installed: `${paint('green', 'Installed')} the hook in`,
    removed: `${paint('green', 'Removed')} the hook from`,
    unchanged: uninstall ? 'There is no hook of werk in' : 'The hook is already in',
  }
  return hooks
    .flatMap(({outcome, file, next}) => [`${words[outcome]} ${oneLine(file)}`, ...(next ? [`  ${next}`] : [])])
    .join('\n')
}

export function renderPause({at, until, record}: Pause & {readonly record: string}): string {
  if (at === until) return 'The guards are on.'
  return [
    `The guards of this repository are ${paint('yellow', 'paused')} until ${new Date(until).toLocaleString()}.`,
    `Recorded in ${oneLine(record)}. To end the pause now, run: werk hook pause --minutes 0`,
  ].join('\n')
}
