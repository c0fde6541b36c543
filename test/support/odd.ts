import {copyFileSync, mkdirSync} from 'node:fs'
import {join} from 'node:path'
import {execa, execaSync} from 'execa'
import {onTestFinished} from 'vitest'
import {remove} from '../../src/engine/store/files.ts'
import {scratchEnv, tempDir, WERK, writeFiles} from './sandbox.ts'

/** A name with all that a shell, a glob, an option parser, a line reader or a terminal could trip over. */
export const ODD = '-a b\'c"d$HOME`id`*[e]?{f,g}\\ü日\n\x1b[31m\u202e#;&'

/** Clears the screen, colours, links, writes to the clipboard, starts a C1 sequence, overwrites and reverses. */
export const ESCAPES = '\x1b[2J\x1b[31m\x1b]8;;x\x07link\x1b]52;c;aGk=\x07\x9b2J\rover\u202eback'

/** What a terminal would obey. */
export const OBEYED = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/u

export const isRoot = process.getuid() === 0
const NOBODY = 65534

/**
 * A repository, a home folder, a TMPDIR and an executable, all in oddly named places. They belong to an ordinary user
 * with umask 077: whoever runs the tests, or `nobody` if that is root.
 */
export function oddPlace(files) {
  const dir = tempDir()
  onTestFinished(() => remove(dir))
  const [root, werk] = [join(dir, ODD), join(dir, `bin${ODD}`, 'werk')]
  const env = {...scratchEnv(dir), HOME: join(dir, `home${ODD}`), TMPDIR: join(dir, `tmp${ODD}`)}
  writeFiles(env.HOME, {'.gitconfig': '[user]\nname = Test\nemail = test@example.com\n'})
  writeFiles(root, files)
  for (const folder of [env.TMPDIR, join(werk, '..')]) mkdirSync(folder)
  copyFileSync(WERK, werk)
  if (isRoot) execaSync('chown', ['-R', `${NOBODY}:${NOBODY}`, dir])

  const run = (argv, more = {}) =>
    execa('/bin/sh', ['-c', 'umask 077; exec "$@"', 'sh', ...argv], {
      ...{cwd: root, extendEnv: false, reject: false, all: true, input: '', ...more, env: {...env, ...more.env}},
      ...(isRoot && {uid: NOBODY, gid: NOBODY}),
    })
  return {
    ...{dir, root, env},
    werk: (args, more) => run([werk, ...args], more),
    /** The further words are `$1` and so on. */
    sh: async (script, ...words) => (await run(['sh', '-ec', script, 'sh', ...words], {reject: true})).stdout,
  }
}
