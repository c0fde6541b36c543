// Does what a page shows, as its reader would.
import {cpSync, existsSync, readdirSync} from 'node:fs'
import {join} from 'node:path'
import {expect} from 'vitest'
import {parse} from 'yaml'
import {parseContract} from '../../src/engine/andon/contract/contract.ts'
import {parseSettings} from '../../src/engine/config/settings.ts'
import {createRepo, PROJECT} from '../support/sandbox.ts'
import {startModel} from '../support/scripted-model.ts'
import {isRunElsewhere} from './elsewhere.ts'
import {EXAMPLES, read, stepsOf} from './pages.ts'

/** What differs from one run to the next: a run's id, a hash, a duration, a cost, the words of this machine's sh. */
const VOLATILE = /ap-[\d-]{10}-\w{4}|\b[0-9a-f]{7,}\b|\b[\d.]+ ?m?s\b|\$\d+\.\d+|\/bin\/sh: .*/g

/** Runs a scene's page, and then the examples of its commands. `scenes.ts` says what a scene holds. */
export async function walk(scene) {
  const repo = await prepare(scene)
  const shown = scene.page ? stepsOf(scene.page) : []
  if (scene.playedBy) return expectPlayed(scene.playedBy, shown, repo)
  const examples = (scene.examples ?? [])
    .flatMap((name) => EXAMPLES.filter(({command}) => command === name))
    .filter(({line}) => !shown.some((step) => step.line === line))
    .map(({line}) => ({line, exit: scene.exits?.[line] ?? 0}))
  const steps = [...shown, ...examples].filter(({line}) => !(line && isRunElsewhere(line)))
  const stale = Object.keys({...scene.before, ...scene.exits}).filter((key) => !steps.some(({line}) => line === key))
  expect(stale, 'commands that the scene prepares, and nothing shows').toEqual([])

  let transcript = ''
  for (const [at, step] of steps.entries()) {
    if (step.file) place(step, repo, scene, steps.slice(at))
    const printed = step.line ? await type(step, repo, scene) : transcript
    if (step.output) expectShown(step.output, printed)
    if (step.line) transcript += `${printed}\n`
  }
  await scene.after?.(repo)
  expectListedAsStored(repo)
}

async function prepare({from, files, settings, model, prepare = ''}) {
  const repo = createRepo({}, {commit: false})
  if (from) cpSync(join(PROJECT, from), repo.root, {recursive: true})
  repo.write({...files, ...(settings && {'werk.yaml': JSON.stringify(settings)})})
  repo.env.PATH = `${PROJECT}/dist:${repo.env.HOME}/bin:${repo.env.PATH}`
  Object.assign(repo.env, {npm_config_offline: 'true', npm_config_update_notifier: 'false'})
  if (model) Object.assign(repo.env, (await startModel(model, repo.env)).env)
  repo.sh(`git add -A; git commit -qm first --allow-empty\n${prepare}`)
  return repo
}

async function type({line, exit}, repo, {before = {}, ids = {}}) {
  if (line in before) repo.sh(before[line])
  const typed = Object.entries(ids).reduce((text, [id, real]) => text.replace(new RegExp(id, 'g'), () => real), line)
  const options = {all: true, stdin: 'ignore', timeout: 120_000}
  const running = repo.execa('bash', ['-o', 'pipefail', '-c', typed], options)
  // A live view goes on until its reader presses Ctrl-C.
  if (line.endsWith(' --watch')) running.stdout.once('data', () => running.kill('SIGINT'))
  const {exitCode, all} = await running
  expect(exitCode, `$ ${line}\n${all}\n`).toBe(exit)
  return all
}

async function expectPlayed(script, shown, repo) {
  // Its "pre" script would build werk again, under the other tests.
  const {exitCode, all} = await repo.execa('npm', ['run', '--ignore-scripts', script], {cwd: PROJECT, all: true})
  expect(exitCode, all).toBe(0)
  expectShown(shown.map(({line}) => `$ ${line}`).join('\n…\n'), all)
}

/** Writes a file that the page shows. werk has to read it: here, or in a command further down. */
function place({file, text}, repo, {settings, parts = {}}, rest) {
  if (file === 'werk.yaml') {
    parseSettings(text)
    const shown = parse(text) ?? {}
    // The stand-ins for models stay, beside what the page sets.
    const kept = Object.entries(settings ?? {}).map(([key, value]) => [key, {...value, ...shown[key]}])
    repo.write({[file]: settings ? JSON.stringify({...shown, ...Object.fromEntries(kept)}) : text})
    return
  }
  if (file.includes('/contracts/')) parseContract(text, file)
  else if (!rest.some(({line}) => line)) throw new Error(`No command uses ${file}`)
  repo.write(parts[file]?.(text, repo) ?? {[file]: text})
}

/** The trust page names each place in which werk keeps something. */
function expectListedAsStored(repo) {
  const folder = join(repo.root, '.git/werk')
  const names = existsSync(folder) ? readdirSync(folder) : []
  expect(names.filter((name) => !read('docs/trust.md').includes(`\`.git/werk/${name}`))).toEqual([])
}

/** A line that holds only "…" stands for lines that are left out. */
export function expectShown(shown, printed) {
  const steady = (text) => `\n${text.trim()}\n`.replace(VOLATILE, '#').replace(/ +/g, ' ').replace(/^ | $/gm, '')
  let rest = steady(printed)
  for (const part of shown.split(/^ *…$/m).filter((each) => each.trim())) {
    expect(rest, printed).toContain(steady(part))
    rest = rest.slice(rest.indexOf(steady(part)) + steady(part).length - 1)
  }
}
