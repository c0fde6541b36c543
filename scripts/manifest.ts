// Writes oclif.manifest.json from the command classes. With --check it only says whether that file is current.
import {readFileSync, writeFileSync} from 'node:fs'
import {WerkPlugin} from '../src/cli/plugin.ts'

const FILE = 'oclif.manifest.json'
const current = `${JSON.stringify(await new WerkPlugin().generateManifest(), null, 2)}\n`

if (!process.argv.includes('--check')) writeFileSync(FILE, current)
else if (readFileSync(FILE, 'utf8') !== current) {
  console.error(`${FILE} is out of date. Run: npm run manifest`)
  process.exitCode = 1
}
