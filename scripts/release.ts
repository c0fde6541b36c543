// `npm run release [PLATFORM…]`: one archive a platform in dist/release, and their checksums.
import {createHash} from 'node:crypto'
import {cpSync, mkdirSync, readFileSync} from 'node:fs'
import {join, resolve} from 'node:path'
import {execa} from 'execa'
import {name, version} from '../package.json' with {type: 'json'}
import {remove, writeAtomically} from '../src/engine/store/files.ts'
import {sha256} from '../src/engine/store/hash.ts'
import {compile} from './compile.ts'

const PLATFORMS = ['linux-x64', 'linux-arm64', 'darwin-x64', 'darwin-arm64']
const BESIDE_THE_EXECUTABLE = ['.claude-plugin', 'plugin', 'schemas', 'docs', 'README.md', 'CHANGELOG.md', 'LICENSE']
const OUT = resolve('dist/release')
const WORK = join(OUT, 'work')

const asked = process.argv.slice(2)
const unknown = asked.find((platform) => !PLATFORMS.includes(platform))
if (unknown !== undefined) {
  console.error(`There is no platform "${unknown}". They are: ${PLATFORMS.join(', ')}`)
  process.exit(2)
}
await execa(process.execPath, ['scripts/manifest.ts', '--check'], {stdio: 'inherit'})

remove(OUT)
const sums: string[] = []
for (const platform of asked.length > 0 ? asked : PLATFORMS) {
  const folder = `${name}-${version}-${platform}`
  const executable = join(WORK, folder, name)
  const isThisMachine = platform === `${process.platform}-${process.arch}`
  await compile(executable, isThisMachine ? undefined : {platform, bun: await fetchBun(platform)})
  if (isThisMachine) await execa(executable, ['--help'])

  for (const path of BESIDE_THE_EXECUTABLE) cpSync(path, join(WORK, folder, path), {recursive: true})
  const archive = `${folder}.tar.gz`
  await execa('tar', ['-czf', join(OUT, archive), '-C', WORK, folder])
  sums.push(`${sha256(readFileSync(join(OUT, archive)))}  ${archive}\n`)
  console.log(`dist/release/${archive}: ${isThisMachine ? 'machine code, started once' : 'bytecode, not run'}`)
}
writeAtomically(join(OUT, 'SHA256SUMS'), sums.join(''))
remove(WORK)

/** Bun for another platform is an npm package, and the lockfile pins it along with this machine's. */
async function fetchBun(platform: string): Promise<string> {
  const bun = `@oven/bun-${platform.replace('arm64', 'aarch64')}`
  const pinned = JSON.parse(readFileSync('package-lock.json', 'utf8')).packages[`node_modules/${bun}`]
  const cwd = join(WORK, platform)
  mkdirSync(cwd, {recursive: true})
  const packing = ['pack', `${bun}@${pinned.version}`, '--prefer-offline', '--loglevel=error']
  const tarball = join(cwd, (await execa('npm', packing, {cwd})).stdout)
  const integrity = `sha512-${createHash('sha512').update(readFileSync(tarball)).digest('base64')}`
  if (integrity !== pinned.integrity) throw new Error(`${bun} is not the package that package-lock.json pins`)
  await execa('tar', ['-xzf', tarball, 'package/bin/bun'], {cwd})
  return join(cwd, 'package/bin/bun')
}
