import {existsSync} from 'node:fs'
import {join} from 'node:path'
import {type Place, repoOf} from '../support.ts'

export const USUAL = {
  files: 2000,
  packages: 4,
  changedFiles: 5,
  runs: 10,
  designRows: 12,
  matrixCells: 24,
  mutatedLines: 4,
  beats: 10,
  ledgerDocs: 100,
  roadmapSteps: 39,
  jobs: 5,
}
export type Size = typeof USUAL

export function sizeAt(scale: number): Size {
  return Object.fromEntries(Object.entries(USUAL).map(([name, amount]) => [name, amount * scale])) as Size
}

export const upTo = (count: number): number[] => Array.from({length: count}, (_, at) => at)

/** One agent plays every role, with the script that the tour has put in its home folder. */
const SETTINGS = {
  agents: {it: {command: 'cat > /dev/null; . "$HOME/$WERK_ROLE.sh"'}},
  plan: {agents: ['it'], referee: 'none'},
  roadmap: {agent: 'it', reviewer: 'it'},
  gate: {lint: 'true', unit: 'for each in test/*.sh; do sh "$each" || exit; done'},
  setup: false,
}

/** A workspace in which each package imports the one before it. Its files differ in length and depth. */
export function projectOf(dir: string, {files, packages}: Size): Place {
  const manifests = upTo(packages).map((at) => [
    `packages/p${at}/package.json`,
    JSON.stringify({name: `p${at}`, dependencies: at === 0 ? {} : {[`p${at - 1}`]: '*'}}),
  ])
  const sources = upTo(files).map((at) => {
    const owner = at % packages
    const folder = upTo(1 + (at % 3)).map((level) => `d${(at >> (3 * level)) % 5}`)
    const imports = owner === 0 ? '' : `import {f0} from 'p${owner - 1}'\n`
    const body = upTo(1 + ((at * 7919) % 40)).map(
      (each) => `export function f${each}(n: number) {\n  return n + ${at}\n}\n`,
    )
    return [`packages/p${owner}/src/${folder.join('/')}/m${at}.ts`, imports + body.join('\n')]
  })
  const {cwd, env} = repoOf(dir, 0, {
    ...Object.fromEntries([...manifests, ...sources]),
    'package.json': JSON.stringify({name: 'project', workspaces: ['packages/*']}),
    'werk.yaml': JSON.stringify(SETTINGS),
    'test/start.sh': 'true\n',
  })
  return {cwd, env: {...env, PATH: pathWithoutAgents()}}
}

/** `doctor` would start any agent CLI that it finds. */
function pathWithoutAgents(): string {
  const hasAgent = (folder: string): boolean =>
    ['claude', 'codex', 'gemini'].some((name) => existsSync(join(folder, name)))
  return (process.env.PATH ?? '')
    .split(':')
    .filter((folder) => !hasAgent(folder))
    .join(':')
}
