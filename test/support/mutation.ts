import {statSync} from 'node:fs'
import {join} from 'node:path'
import {gatedRepo} from './gates.ts'

/** A fee of 5, which is waived from 50 on. */
export const FEE = 'fee() {\n  if [ "$1" -ge 50 ]; then fee=0; else fee=$((2 + 3)); fi\n}\n'
export const HOLLOW_TEST = '. ./fee.sh\nfee 10\n[ -n "$fee" ]\n'
export const REAL_TEST =
  '. ./fee.sh\nfee 49; a=$fee; fee 50\n[ "$a $fee" = "5 0" ] || { echo "expected 5 0, got $a $fee"; exit 1; }\n'
export const RUN_TESTS = 'for each in test/*.sh; do sh "$each" || exit; done'

/** A repository whose gate runs the shell scripts in test/. */
export function shellRepo(files = {}, settings = {}) {
  const yaml = JSON.stringify({...settings, gate: {unit: RUN_TESTS, ...settings.gate}})
  return withMutate(gatedRepo({'werk.yaml': yaml, 'test/start.sh': 'true\n', ...files}, null))
}

export function withMutate(repo) {
  return {
    ...repo,
    mutate: (...args) => repo.json(['gate', 'mutate', ...args]),
    /** The bytes and times of every file in the checkout, and of the index. */
    footprint() {
      const paths = repo.sh('find . -path ./.git -prune -o -type f -print | sort').split('\n').concat('.git/index')
      return paths.map((path) => {
        const {mtimeMs, ctimeMs} = statSync(join(repo.root, path))
        return [path, repo.read(path), mtimeMs, ctimeMs]
      })
    },
  }
}

export const fates = ({mutants}) => mutants.map(({line, kind, status}) => `${line} ${kind} ${status}`)
