// Loaded into each Node process of a property's command. fast-check says nothing when a property holds, so this
// appends a byte to a file for each case that passed. A case that a precondition turned away is not one.
import {appendFileSync} from 'node:fs'
import {createRequire} from 'node:module'
import {dirname, join, resolve} from 'node:path'
import {pathToFileURL} from 'node:url'

const counted = (failure) => {
  if (failure === null) appendFileSync(join(process.env.WERK_CASES, 'fast-check'), '.')
  return failure
}

const manifests = new Set()
for (const from of [resolve('package.json'), resolve(process.argv[1] ?? 'package.json')]) {
  try {
    manifests.add(createRequire(from).resolve('fast-check/package.json'))
  } catch {
    // This process is npm, or another that has no fast-check.
  }
}

const patched = new Set()
for (const manifest of manifests) {
  const entries = createRequire(manifest)(manifest).exports['.']
  // Its CommonJS and ES builds each have their own classes.
  for (const entry of [entries.require, entries.import, entries.default].filter(Boolean)) {
    const loaded = await import(pathToFileURL(join(dirname(manifest), entry.default ?? entry)).href)
    const fc = loaded.default ?? loaded
    for (const make of [fc.property, fc.asyncProperty]) {
      const prototype = Object.getPrototypeOf(make(fc.constant(0), () => true))
      if (patched.has(prototype)) continue
      patched.add(prototype)
      const {run} = prototype
      prototype.run = function (...args) {
        const failure = run.apply(this, args)
        return failure instanceof Promise ? failure.then(counted) : counted(failure)
      }
    }
  }
}
