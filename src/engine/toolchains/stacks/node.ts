import {existsSync} from 'node:fs'
import {join} from 'node:path'
import {dig, type Folder} from '../folder.ts'
import {isOwnCode} from '../layout.ts'
import {type Proposal, type Proposals, STAGES, type Stack, when} from '../stack.ts'
import {type Manager, managerOf, nodeDependencies} from './node-managers.ts'
import {formatCheck, proposeScript, scriptFor, scriptsOf} from './node-scripts.ts'
import {dependenciesOf, fansOut, membersOf, packagesOf, plainFanOut} from './node-workspace.ts'

const TYPE_CHECKERS = {'vue-tsc': 'vue-tsc', 'svelte-check': 'svelte-check', '@astrojs/check': 'astro check'}
const TEST_RUNNERS = {vitest: 'vitest run', jest: 'jest --ci', mocha: 'mocha', ava: 'ava'}

export const node: Stack = {
  name: 'Node',
  markers: /^package\.json$/,
  programs: ['node', 'npm', 'npx', 'pnpm', 'yarn', 'bun'],
  variables: ['NODE_OPTIONS', 'NODE_ENV'],
  installed: ['.package-lock.json', '.bin/*', '*/package.json', '@*/*/package.json'].map(
    (path) => `node_modules/${path}`,
  ),
  dependencies: nodeDependencies,
  members: membersOf,
  notInstalled(folder, output): string | undefined {
    const missing = /Cannot find (?:module|package) ['"]((?:@[^/]+\/)?[^'"/]+)/.exec(output)?.[1] ?? ''
    const isAbsent = !folder.lineage.some(({onDisk}) => existsSync(join(onDisk, 'node_modules', missing)))
    return isAbsent && dependenciesOf(folder).has(missing) ? `${missing} is not installed` : undefined
  },
  covers: (parent, child) => packagesOf(parent).some(({path}) => child.lineage.some((each) => each.path === path)),
  detect(folder): Proposals {
    const manager = managerOf(folder)
    const packages = packagesOf(folder)
    return [...STAGES.flatMap((stage) => inWorkspace(stage, folder, packages, manager)), formatCheck(folder, manager)]
  },
}

function inWorkspace(stage: string, root: Folder, packages: readonly Folder[], manager: Manager): Proposal[] {
  const inEach = (propose: (folder: Folder) => Proposal[]): Proposal[] =>
    packages.flatMap((folder) => propose(folder).map((proposal) => ({...proposal, folder: folder.path})))
  const script = scriptFor(stage, root)
  const name = script && plainFanOut(script.body)
  if (script && name && !['pre', 'post'].some((hook) => scriptsOf(root).has(hook + script.name))) {
    const unrolled = inEach((folder) => {
      return scriptsOf(folder).has(name) ? [proposeScript(stage, {name}, folder, manager)] : []
    })
    // `--if-present` exits 0 having run nothing.
    const settled = {status: 'unmeasured', reason: `no package has a "${name}" script`} as const
    return unrolled.length > 0 ? unrolled : [{...proposeScript(stage, script, root, manager), settled}]
  }
  if (script && (name || fansOut(script.body))) return [proposeScript(stage, script, root, manager)]

  const declared = (folder: Folder): Proposal[] | undefined => {
    const own = scriptFor(stage, folder)
    return own && [proposeScript(stage, own, folder, manager)]
  }
  // A tool that is run at the root reaches the packages too.
  const hasScripts = packages.some((folder) => scriptFor(stage, folder) !== undefined)
  const atRoot = declared(root) ?? (hasScripts ? [] : byConvention(stage, root, manager))
  return [
    ...atRoot,
    ...inEach((folder) => declared(folder) ?? (atRoot.length > 0 ? [] : byConvention(stage, folder, manager))),
  ]
}

/** For a stage that has no script: what the package's config files and dependencies call for. */
function byConvention(stage: string, folder: Folder, manager: Manager): Proposal[] {
  const tool = (why: string | undefined, command: string): Proposal | undefined =>
    when(why, stage, `${manager.exec} ${command}`)
  const choices: Record<string, () => Proposals> = {
    typecheck: () => [
      folder.has('deno.json', 'deno.jsonc') ? undefined : tool(folder.has('tsconfig.json'), typeChecker(folder)),
    ],
    lint: () => [
      tool(folder.find(/^(?:eslint\.config\.[cm]?[jt]s|\.eslintrc(?:\.\w+)?)$/), 'eslint .'),
      tool(folder.has('biome.json', 'biome.jsonc'), 'biome ci'),
      tool(folder.has('.oxlintrc.json'), 'oxlint'),
    ],
    unit: () => [testRunner(folder, manager)],
    e2e: () => [
      tool(folder.find(/^playwright\.config\.[cm]?[jt]s$/), 'playwright test --forbid-only'),
      tool(folder.find(/^cypress\.config\.[cm]?[jt]s$/), 'cypress run'),
    ],
  }
  return choices[stage]?.().filter((proposal) => proposal !== undefined) ?? []
}

function typeChecker(folder: Folder): string {
  const dependencies = dependenciesOf(folder)
  const checker = Object.entries(TYPE_CHECKERS).find(([name]) => dependencies.has(name))?.[1] ?? 'tsc'
  if (!checker.endsWith('tsc')) return checker
  // A config that only refers to others has no files of its own, and `--noEmit` would pass having checked nothing.
  return `${checker} ${dig(folder.data('tsconfig.json'), 'references', '0') === undefined ? '--noEmit' : '-b'}`
}

function testRunner(folder: Folder, {name, exec}: Manager): Proposal | undefined {
  const dependencies = dependenciesOf(folder)
  const runner = Object.entries(TEST_RUNNERS).find(([each]) => dependencies.has(each))
  if (runner !== undefined) return when(`${runner[0]} in package.json`, 'unit', `${exec} ${runner[1]}`)
  const tests = folder.files.filter((file) => /(?:[._-]test|^test\/[^/]+)\.[cm]?[jt]s$/.test(file) && isOwnCode(file))
  const builtIn =
    name === 'bun'
      ? {module: /['"](?:bun|node):test['"]/, command: 'bun test'}
      : {module: /['"]node:test['"]/, command: 'node --test'}
  return when(folder.mentions(builtIn.module, ...tests), 'unit', builtIn.command)
}
