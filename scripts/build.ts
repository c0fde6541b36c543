// Compiles dist/werk, unless it was made from these very files.
import {existsSync, globSync, readFileSync} from 'node:fs'
import {readText, remove, writeAtomically} from '../src/engine/store/files.ts'
import {sha256} from '../src/engine/store/hash.ts'
import {compile} from './compile.ts'

const EXECUTABLE = 'dist/werk'
const STAMP = 'dist/inputs.sha256'
const INPUTS = [
  '{bin,src}/**/*.*',
  'scripts/compile.ts',
  'package{,-lock}.json',
  'oclif.manifest.json',
  'tsconfig.json',
]

const inputs = globSync(INPUTS).sort()
const stamp = sha256(inputs.map((path) => `${path} ${sha256(readFileSync(path))}`).join('\n'))
if (!existsSync(EXECUTABLE) || readText(STAMP) !== stamp) {
  remove(STAMP)
  await compile(EXECUTABLE)
  writeAtomically(STAMP, stamp)
}
