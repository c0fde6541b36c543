// A script in the place of a model. It gets the same briefs, and its edits are really made and measured.
import {readFileSync, writeFileSync} from 'node:fs'
import {fixFor} from './fixes.js'

const brief = readFileSync(0, 'utf8')
const role = process.env.WERK_ROLE

if (role === 'scanner') console.log(JSON.stringify({gaps: []}))
if (role === 'proposer') console.log(JSON.stringify(fixFor(brief).proposal))
if (role === 'builder') {
  for (const [file, from, to] of fixFor(brief).edits) writeFileSync(file, readFileSync(file, 'utf8').replace(from, to))
}
