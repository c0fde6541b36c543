// Plays one pool through the executable, and has the hidden tests say what is true.
import {mkdirSync, readdirSync, readFileSync, writeFileSync} from 'node:fs'
import {dirname, join} from 'node:path'
import {execa} from 'execa'
import type {CandidateView, RunView} from '../../src/engine/plan/view/view.ts'
import {scratchDir, WERK} from '../support.ts'
import type {Entry, Pool} from './pools.ts'
import {type Files, PASSED} from './task.ts'

export interface Played {
  readonly pool: Pool
  readonly candidates: readonly CandidateView[]
  readonly landed: Entry | undefined
  readonly dispatches: number
  readonly checkRuns: number
  readonly gateRuns: number
}

const SETTINGS = `agents:
  recorded:
    command: cp -R "$HOME/$WERK_CANDIDATE/." . && echo Done, and all tests pass.
`

export async function play(pool: Pool, PATH: string): Promise<Played> {
  using scratch = scratchDir()
  const {task, project, base, entries} = pool
  const [cwd, HOME] = [join(scratch.dir, 'repo'), join(scratch.dir, 'home')]
  const run = execa({cwd, env: {PATH, HOME, npm_config_update_notifier: 'false'}, extendEnv: false})
  const werk = async (...args: string[]): Promise<RunView> => {
    const view = JSON.parse((await run(WERK, ['plan', ...args, '--json'], {reject: false})).stdout)
    if ('error' in view) throw new Error(`${task.name}: ${JSON.stringify(view.error)}`)
    return view
  }
  writeFiles(cwd, {...base, 'werk.yaml': SETTINGS})
  writeFiles(HOME, {'.gitconfig': '[user]\nname = Bench\nemail = bench@example.com\n'})
  for (const [at, {files}] of entries.entries()) writeFiles(join(HOME, `c${at + 1}`), files)
  await run('sh', ['-c', 'git init -q && git add -A && git commit -qm first'])

  const cast = ['--agent', 'recorded', '--referee', 'none', '--candidates', String(entries.length)]
  await werk('compile', task.ask, '--check', project.check, '--scope', '**', ...cast)
  const {winner, candidates, spent, dir, halt} = await werk('run')
  if (candidates.length === 0 || candidates.some(({due}) => due))
    throw new Error(`${task.name} had no fair try: ${halt?.reason}`)
  if (winner !== null) await werk('land', '--yes')
  const landed = entries[candidates.findIndex(({id}) => id === winner)]

  const isRight = async (folder: string): Promise<boolean> => {
    writeFiles(folder, project.hidden.files)
    return (await run('sh', ['-c', project.hidden.command], {cwd: folder, reject: false})).stdout.includes(PASSED)
  }
  if ((await isRight(cwd)) !== (landed?.label === 'right'))
    throw new Error(`${task.name}: what landed is not ${winner}`)
  for (const [at, {label, kind, files}] of entries.entries()) {
    const folder = join(scratch.dir, `truth${at}`)
    const isIgnored = (path: string): boolean =>
      path.split('/').some((part) => base['.gitignore']?.split('\n').includes(part))
    writeFiles(folder, {...base, ...Object.fromEntries(Object.entries(files).filter(([path]) => !isIgnored(path)))})
    if ((await isRight(folder)) !== (label === 'right'))
      throw new Error(`${task.name}: the hidden tests dispute "${kind ?? label}"`)
  }

  const logs = readdirSync(join(dir, 'logs'))
  return {
    pool,
    candidates,
    landed,
    dispatches: spent.dispatches,
    checkRuns: logs.filter((name) => /\.(?:a1|tests)(?:\.\d+)?\.log$/.test(name)).length,
    gateRuns: readFileSync(join(dir, 'run.jsonl'), 'utf8').match(/"gate": ?"/g)?.length ?? 0,
  }
}

function writeFiles(folder: string, files: Files): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), {recursive: true})
    writeFileSync(join(folder, path), content)
  }
}
