import {execa} from 'execa'

const FLAGS = [
  '--compile',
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

/** Compiles the executable, for this machine or else with the Bun of another platform. */
export async function compile(outfile: string, other?: {platform: string; bun: string}): Promise<void> {
  // Machine code starts a third sooner than bytecode, and the hook starts before every tool call. But Bun can make it
  // only for the platform that it runs on.
  const code = other
    ? ['--bytecode', `--target=bun-${other.platform}`, `--compile-executable-path=${other.bun}`]
    : ['--aot']
  const args = ['build', 'bin/werk.ts', `--outfile=${outfile}`, ...FLAGS, ...code]
  const {failed, stderr} = await execa(process.execPath, args, {reject: false})
  // Its warnings are about oclif's ways of loading plugins from disk, which werk never uses.
  if (failed) {
    console.error(stderr)
    process.exit(1)
  }
}
