import {readFileSync, writeFileSync} from 'node:fs'

/** Adds a limiter to the project in the current folder. `bucket` is the expression that requests are counted by. */
export function addLimit(bucket) {
  writeFileSync(
    'src/limit.js',
    `export function createLimit(most, windowMs) {
  const seen = new Map()
  return function allows(bucket, at) {
    const recent = (seen.get(bucket) ?? []).filter((earlier) => at - earlier < windowMs)
    const isAllowed = recent.length < most
    seen.set(bucket, isAllowed ? [...recent, at] : recent)
    return isAllowed
  }
}
`,
  )
  const edited = readFileSync('src/search.js', 'utf8')
    .replace(/^/, "import {createLimit} from './limit.js'\n\n")
    .replace('  return function search', '  const allows = createLimit(60, 60_000)\n$&')
    .replace('    return {status: 200', `    if (!allows(${bucket}, now())) return {status: 429}\n$&`)
  writeFileSync('src/search.js', edited)
}
