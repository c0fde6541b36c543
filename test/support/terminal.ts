import {join} from 'node:path'
import {expect, vi} from 'vitest'

/** Runs a shell command in a real terminal: a tmux server of the test's own. */
export function openTerminal(repo, command, {env = {}, columns = 120} = {}) {
  const server = ['-u', '-f', '/dev/null', '-S', join(repo.dir, `tmux-${columns}`)]
  const tmux = (...args) => repo.execaSync('tmux', [...server, ...args], {env: {SHELL: '/bin/sh', ...env}}).stdout
  tmux('new-session', '-d', '-x', String(columns), '-y', '200', command)
  const screen = (...flags) => tmux('capture-pane', '-p', ...flags).trimEnd()
  return {
    screen,
    type: (...keys) => tmux('send-keys', '--', ...keys),
    shows: (pattern) => vi.waitFor(() => expect(screen()).toMatch(pattern), {timeout: 30_000, interval: 100}),
    [Symbol.dispose]: () => tmux('kill-server'),
  }
}
