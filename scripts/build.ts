// Compiles dist/werk, unless it was made from these very files.
import {existsSync, globSync, readFileSync} from 'node:fs'
import {execa} from 'execa'
import {readText, remove, writeAtomically} from '../src/engine/store/files.ts'
import {sha256} from '../src/engine/store/hash.ts'

const EXECUTABLE = 'dist/werk'
const STAMP = 'dist/inputs.sha256'
const INPUTS = ['{bin,src}/**/*.*', 'scripts/build.ts', 'package{,-lock}.json', 'oclif.manifest.json', 'tsconfig.json']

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

const inputs = globSync(INPUTS).sort()
const stamp = sha256(inputs.map((path) => `${path} ${sha256(readFileSync(path))}`).join('\n'))
if (!existsSync(EXECUTABLE) || readText(STAMP) !== stamp) {
  remove(STAMP)
  const args = ['build', 'bin/werk.ts', `--outfile=${EXECUTABLE}`, ...FLAGS]
  const {failed, stderr} = await execa(process.execPath, args, {reject: false})
  // Its warnings are about oclif's ways of loading plugins from disk, which werk never uses.
  if (failed) {
    console.error(stderr)
    process.exit(1)
  }
  writeAtomically(STAMP, stamp)
}
