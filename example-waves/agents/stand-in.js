// Plays every agent of the design, so that the example needs no account.
import {mkdirSync, readFileSync, writeFileSync} from 'node:fs'
import {dirname} from 'node:path'
import {filesFor} from './work.js'

if (process.env.WERK_ROLE === 'reviewer') console.log(JSON.stringify({blocking: false, findings: []}))
else {
  for (const [path, text] of Object.entries(filesFor(readFileSync(0, 'utf8')))) {
    mkdirSync(dirname(path), {recursive: true})
    writeFileSync(path, text)
  }
}
