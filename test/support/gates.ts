import {existsSync} from 'node:fs'
import {dirname, join} from 'node:path'
import {execa} from 'execa'
import {createRepo, WERK} from './sandbox.ts'

export const json = (value) => JSON.stringify(value, null, 2)

/** The statuses of a verification's stages, in one line. */
export const statuses = ({stages}) => stages.map(({name, status}) => `${name}:${status}`).join(' ')

/** A command that notes that it ran, and passes while the file `state` says "good". */
export const CHECK = 'echo ran >> "$RUNS"; grep -q good state'

/** A repository whose stages can note their runs in `$RUNS`. By default it has one stage, which passes. */
export function gatedRepo(files = {}, gate = {unit: CHECK}) {
  const repo = createRepo({state: 'good\n', ...(gate && {'werk.yaml': json({gate})}), ...files})
  repo.env.RUNS = join(repo.dir, 'runs')
  repo.env.PATH = `${dirname(WERK)}:${repo.env.PATH}`
  return {
    ...repo,
    verify: (...args) => repo.json(['gate', 'verify', ...args]),
    /** What has run since the last call. */
    runs() {
      const lines = existsSync(repo.env.RUNS) ? repo.read(repo.env.RUNS).split('\n').filter(Boolean) : []
      repo.write({'../runs': ''})
      return lines
    },
    /** Resolves with `exitCode` and `all` of the output, whatever happens. */
    push: (args = 'origin main', {cwd = repo.root, env = {}} = {}) =>
      execa('sh', ['-c', `git push ${args}`], {
        cwd,
        env: {...repo.env, ...env},
        extendEnv: false,
        reject: false,
        all: true,
      }),
    onRemote: () => repo.sh("git -C ../remote for-each-ref --format='%(refname:short)'").split('\n').filter(Boolean),
    commitState(state) {
      repo.write({state: `${state}\n`})
      repo.commit(state)
    },
  }
}

export function repoWithRemote(...args) {
  const repo = gatedRepo(...args)
  repo.sh('git init -q --bare ../remote && git remote add origin "$PWD/../remote"')
  return repo
}

export async function installedRepo(...args) {
  const repo = repoWithRemote(...args)
  await repo.werk(['gate', 'install'], {reject: true})
  return repo
}
