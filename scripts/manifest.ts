// Writes every file that is generated from the source. With --check it only says which of them are not current.
import {WerkPlugin} from '../src/cli/plugin.ts'
import {jsonSchemaFor, TYPED_FILE_NAMES} from '../src/engine/schemas/schemas.ts'
import {readText, writeAtomically} from '../src/engine/store/files.ts'
import {pluginFiles} from './generated/plugin.ts'
import {commandReference} from './generated/reference.ts'

const manifest = await new WerkPlugin().generateManifest()
const files: Record<string, string | object> = {
  'oclif.manifest.json': manifest,
  'docs/commands.md': commandReference(manifest),
  ...Object.fromEntries(TYPED_FILE_NAMES.map((name) => [`schemas/${name}.schema.json`, jsonSchemaFor(name)])),
  ...pluginFiles(),
}

for (const [file, content] of Object.entries(files)) {
  const text = typeof content === 'string' ? content : `${JSON.stringify(content, null, 2)}\n`
  if (readText(file) === text) continue
  if (!process.argv.includes('--check')) writeAtomically(file, text)
  else {
    console.error(`${file} is out of date. Run: npm run manifest`)
    process.exitCode = 1
  }
}
