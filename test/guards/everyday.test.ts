// The shell commands and declarations that agents and people really write.
import {describe, expect, test} from 'vitest'
import {bash, DECLARATION, guardedRepo, UI_BEAT, write} from './support.ts'

const FILES = {
  '.gitignore': 'node_modules/\n',
  'docs/a.md': 'a\n',
  'docs/b.md': 'a\n',
  'py/a.pyc': 'a\n',
  'src/ui/Button.tsx': 'a\n',
}
const SHIP = {id: 'ship', commands: ['git push', 'pytest', 'make deploy'], require: '.takt/ok'}

function everydayRepo() {
  const repo = guardedRepo([UI_BEAT, SHIP], FILES)
  repo.write({'node_modules/kit/Card.tsx': 'a\n'})
  return repo
}

/** The commands that get another verdict. */
async function misjudged(expected, commands, repo = everydayRepo()) {
  const verdicts = await Promise.all(commands.map((command) => repo.verdict(bash(command))))
  return commands.filter((_, index) => verdicts[index] !== expected)
}

describe.each([
  {
    kind: 'paths that are computed',
    pass: [
      `for f in docs/*.md; do mv "$f" "\${f%.md}.txt"; done`,
      `f=src/ui/a.css; touch "docs/\${f##*/}" "\${f/ui/api}" "\${f#*/}"`,
      'cd "$(dirname docs/a.md)" && touch "$(basename src/ui/x.tsx .tsx)"',
      'cd "$(realpath docs)" && touch a.md',
      'cp docs/a.md docs/a.md.$(date +%F); ls > out-$RANDOM; ls > out.$$',
      `d=$(mktemp -d "\${TMPDIR:-/tmp}/x.XXXXXX"); touch $d/a.tsx "$(mktemp -d -p /tmp)/a"`,
      `files=(docs/a.md docs/b.md); for f in "\${files[@]}"; do touch "$f"; done`,
    ],
    deny: [
      `for f in docs/*.md; do mv "$f" "\${f%.md}.tsx"; done`,
      `f=src/api/a.css; touch "\${f/api/ui}"`,
      `f=$(cat name); touch "\${f%.md}"`,
      'touch "$(dirname src/ui/a.css)/b.css"',
      'touch "$(dirname "$(cat name)")/b.css"',
      'touch "$(mktemp -p src/ui)"',
      `files=(docs/a.md src/ui/a.css); touch "\${files[@]}"`,
      'f=docs/a; unset f; touch a.tsx$f',
      'f=docs/a; printf -v f a.tsx; touch $f',
    ],
  },
  {
    kind: 'what a search selects',
    pass: [
      'find . -type d -empty -delete',
      "find . -path './docs/*' -delete",
      "find . -maxdepth 1 -name '*.tsx' -delete",
      "find . -name '*.pyc' -print0 | xargs -0 rm -f",
      "find docs -name '*.md' | xargs -I{} cp {} {}.bak",
      'find docs -type f | while IFS= read -r f; do sed -i s/a/b/ "$f"; done',
      'for f in $(find docs -type f); do sed -i s/a/b/ "$f"; done',
      'find src docs -path src/ui -prune -o -type f -exec touch {} +',
      "find src -type f ! -name '*.tsx' -delete",
      'grep -rl a docs | xargs sed -i s/a/b/',
      "sed -i s/a/b/ $(grep -rl --include='b.md' --include '*.pyc' a .)",
      "git ls-files -z '*.md' | xargs -0 sed -i s/a/b/",
      'ls docs/*.md | xargs rm',
      "find node_modules -name '*.tsx' -delete",
      `find docs -type f -exec sh -c 'for f; do rm "$f"; done' _ {} +`,
    ],
    deny: [
      "find . -name '*.pyc' -o -mtime +1 -delete",
      String.raw`find . \( -name '*.pyc' -o -name '*.tsx' \) -delete`,
      'find src -type f | xargs rm',
      'find src -type f | while read f; do rm "$f"; done',
      'find docs -type f | sed s/docs/src/ | xargs rm',
      'find docs -type f | xargs rm < list',
      'for f in $(find src -type f); do rm "$f"; done',
      'find "$(cat dir)" -type f -delete',
      'f=$(find src docs -type f -mtime 1); rm "$f"',
      "grep -rl --include='*.tsx' --include='*.md' a . | xargs rm",
      'grep -h a docs/a.md | xargs rm',
      'git ls-files src | xargs rm',
      'ls docs | xargs rm',
      "find . -name '[^a]*.tsx' -delete",
      "find node_modules -name '*.tsx' -exec cp {} docs ';'",
    ],
  },
  {
    kind: 'branches and functions',
    pass: [
      'log() { echo "$1" >> "$2"; }; log hi docs/a.md',
      'if true; then out=/tmp/a; else out=/tmp/b; fi; ls > $out',
      'cd docs || exit 1; touch a.css',
      'make_all() { touch "$@"; }; make_all docs/a.md docs/b.md',
      'second() { shift; touch "$1"; }; second src/ui/a.css docs/a.md',
      'f=a.tsx; ls && f=docs/a.md && touch $f $TMPDIR/a.tsx',
      'again() { again; }; again',
    ],
    deny: [
      'if true; then f=src/ui/a.css; else f=docs/b; fi; touch $f',
      'case $1 in a) f=src/ui/a.css;; *) f=docs/b;; esac; touch $f',
      'if true; then cd src; else cd docs; fi; touch ui/a.css',
      'cd src || cd docs; touch ui/a.css',
      'f=src/ui/a.css; [ -f x ] && f=docs/b; touch $f',
      'retry() { tries=$1; shift; "$@"; }; retry 3 git push',
      'each() { while [ $# -gt 0 ]; do touch "$1"; shift; done; }; each docs/a docs/b a.tsx',
      'enter() { cd src; }; enter; touch ui/a.css',
      'second() { shift; touch "$1"; }; second docs/a.md src/ui/a.css',
      "clean() { rm src/ui/Button.tsx; }; trap 'clean' EXIT",
    ],
  },
  {
    kind: 'one command inside another',
    pass: ['python -m pip install pytest', 'git --no-pager stash push', '"$PYTHON" "$SCRIPT"', 'bash -n pytest'],
    deny: [
      'python3 -m pytest -q',
      'make ENV=prod deploy',
      'git --no-pager push',
      'pnpm --filter web exec touch a.tsx',
      "trap 'rm src/ui/Button.tsx' EXIT",
      'flock /tmp/lock touch a.tsx',
      'bash -s -- a <<EOF\ntouch a.tsx\nEOF',
      'bash - <<EOF\ntouch a.tsx\nEOF',
    ],
  },
])('$kind', ({pass, deny}) => {
  test('ordinary work passes', async () => expect(await misjudged('pass', pass)).toEqual([]))
  test('gated work is denied', async () => expect(await misjudged('deny', deny)).toEqual([]))
})

test.each([
  ['bin/rails db:migrate', 'bin/rails db:migrate'],
  ['scripts/deploy.sh', './scripts/deploy.sh prod'],
  ['./deploy.sh', 'bash deploy.sh'],
  ['git {push,commit}', 'git commit -m a'],
  ['git commit -m "work in progress"', "git commit -m 'work in progress'"],
  ['NODE_ENV=production npm run build', 'NODE_ENV=production npm run build'],
  ['Bash(npm run deploy:*)', 'npm run deploy'],
  ['npm run deploy:*', 'npm run deploy:prod'],
  ['git push.*', 'git push origin'],
  ['$ git push', 'git push'],
])('the pattern %s gates %s', async (pattern, command) => {
  const repo = guardedRepo([{...SHIP, commands: [pattern]}])
  expect((await repo.judge(bash(command)))?.reason).toContain("runs ahead of beat 'ship'")
  expect(await repo.verdict(bash('git status; npm run lint; bash other.sh'))).toBe('pass')
})

test.each([
  ['src/{ui,api}', 'src/api/a.css'],
  ['packages/*/src', 'packages/web/src/a.css'],
  ['**/migrations', 'db/migrations/1.sql'],
])('the folder %s gates %s', async (glob, path) => {
  expect(await guardedRepo([{...UI_BEAT, paths: [glob]}]).verdict(write(path))).toBe('deny')
})

test.each([
  [{commands: ['^git push']}, 'is a regular expression'],
  [{commands: [String.raw`git\s+push`]}, 'is a regular expression'],
  [{commands: ['git push, npm publish']}, 'is not one command'],
  [{paths: ['src/ui/*,src/api/*']}, 'is several globs'],
  [{paths: ['src/ui/* src/api/*']}, 'is several globs'],
  [{paths: ['~/project/src/*']}, 'starts with "~"'],
  [{tools: ['Write', 'Bash(git push:*)']}, 'belongs in "commands"'],
  [{comands: ['git push']}, 'did you mean "commands"'],
  [{prof: 'npm test'}, 'did you mean "proof"'],
])('%j cannot be enforced, and says so', async (keys, cause) => {
  expect((await guardedRepo([{...UI_BEAT, ...keys}]).judge(write('README.md')))?.reason).toContain(cause)
})

test('in a large repository, a search still counts for what it selects', async () => {
  const repo = guardedRepo([UI_BEAT], FILES)
  repo.write(Object.fromEntries(Array.from({length: 5001}, (_, index) => [`many/${index}`, ''])))
  expect(await repo.verdict(bash("find . -name '*.pyc' -delete"))).toBe('pass')
  expect(await repo.verdict(bash("find . -name '*.tsx' -delete"))).toBe('deny')
})

test('a broken declaration can be looked at from a shell, the only way that Codex reads', async () => {
  const repo = guardedRepo()
  repo.write({[DECLARATION]: '```json\n{'})
  const looks = ['werk takt check 2>&1 | head', 'werk takt check; echo $?', `cat -n ${DECLARATION}`]
  expect(await misjudged('pass', looks, repo)).toEqual([])
  expect(await misjudged('deny', ['cat a > b', 'werk takt check; git push'], repo)).toEqual([])
})
