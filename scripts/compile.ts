import {execa} from 'execa'

const FLAGS = [
  '--compile',
  // Machine code starts a third sooner than bytecode, and the hook starts before every tool call.
  '--aot',
  '--splitting',
  '--format=esm',
  '--minify-syntax',
  '--minify-whitespace',
  '--define=process.env.NODE_ENV="production"',
  // ink loads its devtools when DEV is "true", and other people's shells may set that.
  '--define=process.env.DEV="false"',
  '--external=react-devtools-core',
  // werk runs inside other people's projects, whose .env and bunfig.toml are not meant for it.
  '--no-compile-autoload-dotenv',
  '--no-compile-autoload-bunfig',
]

/** Compiles the executable, for this machine unless `more` names another. */
export async function compile(outfile: string, more: readonly string[] = []): Promise<void> {
  const args = ['build', 'bin/werk.ts', `--outfile=${outfile}`, ...FLAGS, ...more]
  const {failed, stderr} = await execa(process.execPath, args, {reject: false})
  // Its warnings are about oclif's ways of loading plugins from disk, which werk never uses.
  if (failed) {
    console.error(stderr)
    process.exit(1)
  }
}
