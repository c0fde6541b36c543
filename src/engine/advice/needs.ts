// Whether what a workflow needs is on this machine. It reads files, and starts nothing.
import {join} from 'node:path'
import * as z from 'zod'
import {CLIS, installedClis} from '../agents/built-in.ts'
import {claudeConfigDir} from '../agents/claude/settings.ts'
import {findChromium} from '../browser/chromium.ts'
import {loadSettings} from '../config/settings.ts'
import {findRepo} from '../git/repo.ts'
import {readText} from '../store/files.ts'
import {isWithin} from '../store/links.ts'
import {isObject, tryJson} from '../values.ts'
import type {Need} from './workflows.ts'

const MARKETPLACE = 'Anselmoo/werkstoff'

const installedSchema = z.object({
  plugins: z.record(z.string(), z.array(z.object({projectPath: z.string().optional()}))),
})
const enabledSchema = z.object({enabledPlugins: z.record(z.string(), z.unknown())})

export interface Missing {
  readonly name: string
  readonly install: string
}

export function missingOf(needs: readonly Need[], folder: string): Missing[] {
  const missing = needs.flatMap((need) => lacking(need, folder) ?? [])
  const known = readJson(join(claudeConfigDir(), 'plugins/known_marketplaces.json'))
  const firstPlugin = missing.findIndex(({install}) => install.startsWith('claude plugin install'))
  if (firstPlugin === -1 || (isObject(known) && 'werkstoff' in known)) return missing
  const marketplace = {name: 'the werkstoff marketplace', install: `claude plugin marketplace add ${MARKETPLACE}`}
  return missing.toSpliced(firstPlugin, 0, marketplace)
}

function lacking(need: Need, folder: string): Missing | undefined {
  const repo = findRepo(folder)
  const settings = (): ReturnType<typeof loadSettings> => loadSettings(repo ?? {root: folder})
  const claude = {name: CLIS.claude.title, install: `npm install -g ${CLIS.claude.npmPackage}`}
  switch (need) {
    case 'repository':
      return repo
        ? undefined
        : {name: 'a git repository', install: 'git init && git add -A && git commit -m "First commit"'}
    case 'claude':
      return installedClis().includes('claude') ? undefined : claude
    case 'agent':
      return installedClis().length > 0 || Object.values(settings().agents).some(({command}) => command)
        ? undefined
        : claude
    case 'chromium': {
      const install = process.platform === 'darwin' ? 'brew install --cask google-chrome' : 'sudo apt install chromium'
      return findChromium(settings().browser) ? undefined : {name: 'Chromium', install}
    }
    default:
      return lackingPlugin(need, repo?.root ?? folder)
  }
}

function lackingPlugin(plugin: string, root: string): Missing | undefined {
  const name = `the ${plugin.split('@')[0]} plugin`
  const installs = installedSchema.safeParse(readJson(join(claudeConfigDir(), 'plugins/installed_plugins.json'))).data
  const isHere = installs?.plugins[plugin]?.some(
    ({projectPath}) => projectPath === undefined || isWithin(root, projectPath),
  )
  if (!isHere) return {name, install: `claude plugin install ${plugin}`}
  // The settings that win come first.
  const isEnabled = [
    join(root, '.claude/settings.local.json'),
    join(root, '.claude/settings.json'),
    join(claudeConfigDir(), 'settings.json'),
  ]
    .map((file) => enabledSchema.safeParse(readJson(file)).data?.enabledPlugins[plugin])
    .find((value) => value !== undefined)
  return isEnabled ? undefined : {name: `${name}, which is switched off`, install: `claude plugin enable ${plugin}`}
}

function readJson(file: string): unknown {
  return tryJson(readText(file) ?? '')
}
