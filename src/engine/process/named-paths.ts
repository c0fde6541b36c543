import type {Env} from './environment.ts'

const WORD = /(?:\\.|'[^']*'|"[^"]*"|[^\s\\'"`;&|<>()])+/gs
const QUOTED = /\\(.)|'([^']*)'|"([^"]*)"/gs
const SEPARATOR = /[\s'"`;&|<>()=:,]+/

/**
 * Whatever in a shell command could be a path or a program, with `~` and variables filled in. It errs towards too much:
 * each word comes whole and in pieces, so that `PATH=/a:/b`, `--root=/a` and `sh -c 'cd /a'` all give `/a`.
 */
export function pathsNamedIn(command: string, env: Env): string[] {
  const words = (command.match(WORD) ?? []).map((word) => word.replace(QUOTED, '$1$2$3'))
  const pieces = words.flatMap((word) => [word, ...word.split(/[=:]/), ...word.split(SEPARATOR)])
  const filled = pieces.map((piece) =>
    piece
      .replace(/^~(?=\/|$)/, '$HOME')
      .replace(/\$\{?(\w+)\}?/g, (whole, name: string) => (name === 'PWD' ? '.' : (env[name] ?? whole))),
  )
  return [...new Set(filled)].filter((piece) => piece !== '')
}
