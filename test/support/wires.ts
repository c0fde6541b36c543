import {mkdirSync, symlinkSync} from 'node:fs'
import {join} from 'node:path'
import {createRepo, PROJECT} from './sandbox.ts'

export const CONTRACT = 'analysis/andon/contracts/enrich--score.yaml'

/** A repository with the wire enrich->score. `verify` writes its contract, if given one, and proves it. */
export function wiredRepo(files = {}, settings = {}) {
  const repo = createRepo({
    '.gitignore': 'node_modules\n*.scip\n',
    'werk.yaml': JSON.stringify({setup: false, ...settings}),
    ...files,
  })
  return {
    ...repo,
    verify(contract, flags = [], options = {}) {
      if (contract) repo.write({[CONTRACT]: typeof contract === 'string' ? contract : JSON.stringify(contract)})
      return repo.json(['andon', 'verify', 'enrich->score', ...flags], options)
    },
    withLedger() {
      const stage = (title, order) => `---\ntype: stage\ntitle: ${title}\norder: ${order}\nconfidence: heuristic\n---\n`
      repo.write({
        'analysis/andon/ledger/log.md': '# andon OKF log\n',
        'analysis/andon/ledger/stages/enrich.md': stage('enrich', 1),
        'analysis/andon/ledger/stages/score.md': stage('score', 2),
      })
    },
    /** An environment in which the real scip-typescript is on PATH. */
    withIndexer() {
      const bin = join(repo.dir, 'bin')
      mkdirSync(bin)
      symlinkSync(join(PROJECT, 'node_modules/.bin/scip-typescript'), join(bin, 'scip-typescript'))
      return {env: {PATH: `${bin}:${repo.env.PATH}`}}
    },
  }
}

export const pointsOf = ({steps}) => steps.flatMap(({points}) => points)
export const detailOf = (proof) => pointsOf(proof).at(-1).detail
export const verdictsOf = (proof) => Object.fromEntries(pointsOf(proof).map(({claim, verdict}) => [claim, verdict]))
