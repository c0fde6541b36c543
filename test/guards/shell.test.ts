import {relative} from 'node:path'
import fc from 'fast-check'
import {describe, expect, test} from 'vitest'
import {shellQuote} from '../../src/engine/words.ts'
import {Budget} from '../../src/guards/budget.ts'
import {readScript} from '../../src/guards/shell/script.ts'
import {bash, guardedRepo, UI_BEAT} from './support.ts'

const FILES = {
  '.gitignore': 'node_modules/\ndist/\n',
  'notes.md': 'a\n',
  'src/ui/Button.tsx': 'a\n',
  'src/ui/theme.css': 'a\n',
  'src/api/a.ts': 'a\n',
  'template/Card.tsx': 'a\n',
}

async function misjudged(expected, commands, beat = UI_BEAT) {
  const repo = guardedRepo([beat], FILES)
  repo.write({'node_modules/x/index.tsx': '', 'src/ui/theme.css': 'changed\n', 'src/ui/new.css': ''})
  const answers = await Promise.all(
    commands.map(async (command) => [command, (await repo.judge(bash(command)))?.reason]),
  )
  return answers.filter(([, reason]) => (expected === 'pass' ? reason !== undefined : !reason?.includes(expected)))
}

test('these write a gated file', async () => {
  const commands = [
    ...['>', '>>', '>|', '&>', '2>', '>&', '<>'].map((operator) => `echo x ${operator} src/ui/a.css`),
    'cat > src/ui/a.css <<EOF\nx\nEOF',
    '{ cd docs; ls; } > src/ui/a.css',
    'echo x | tee -a log src/ui/a.css',
    "sed -i 's/a/b/' src/ui/theme.css",
    "sed -i '' -e 's/a/b/' src/ui/theme.css",
    "sed -Ei.bak 's/a/b/' src/*/theme.css",
    "sed 's/a/b/' --in-place src/ui/theme.css",
    "perl -pi -e 's/a/b/' src/ui/theme.css",
    'cp notes.md src/ui',
    'cp -t src/ui notes.md',
    'cp -r template copy',
    'mkdir new && cp template/Card.tsx new',
    'mv src/ui/theme.css .',
    'mv notes.md Notes.tsx',
    'mv src old',
    'rm -f -- src/ui/theme.css',
    'rm -rf src',
    'rm -rf *',
    'touch src/{api,ui}/a.css',
    'truncate -s 0 src/ui/theme.css',
    'dd if=notes.md of=src/ui/a.css',
    'ln -s ../../notes.md src/ui/a.md',
    'install -m 644 notes.md src/ui/',
    'rsync -a template/ copy',
    'sort -o src/ui/a.css notes.md',
    'curl -fsSLo src/ui/a.css "$URL"',
    'git rm src/ui/theme.css',
    'git -C src mv ui view',
    'git checkout -- .',
    'git checkout HEAD -- src/ui/Button.tsx',
    'git checkout HEAD~1 src/ui/Button.tsx',
    'git restore src',
    'awk -i inplace 1 src/ui/theme.css',
    'uv run touch src/ui/a.css',
    'cd typo; touch src/ui/a.css',
    'git clean -fd src',
    'cd src && touch ui/a.css',
    'cd src; cd ui; echo > a.css',
    'cd src/api && cd .. && cd - && touch ../ui/a.css',
    'pushd src/api; popd; touch src/ui/a.css',
    '(cd src/api); touch src/ui/a.css',
    'cd src/api | cat; touch src/ui/a.css',
    "sh -c 'touch src/ui/a.css'",
    `bash -euo pipefail -c "cd src && sh -c 'echo > ui/a.css'"`,
    `sh -c 'touch "$1"' _ src/ui/a.css`,
    'bash <<EOF\ntouch src/ui/a.css\nEOF',
    'eval "touch src/ui/a.css"',
    'sudo -u me env A=1 timeout 5 /usr/bin/touch src/ui/a.css',
    'echo $(touch src/ui/a.css)',
    'cat <<EOF\n$(touch src/ui/a.css)\nEOF',
    'f=src/ui/a.css; echo > "$f"',
    'export D=src/ui; touch $D/a.css',
    'files="a.md src/ui/a.css"; touch $files',
    'for f in src/*/*.css; do sed -i s/a/b/ "$f"; done',
    'if true; then touch "$PWD/src/ui/a.css"; fi',
    'touch "$(git rev-parse --show-toplevel)/src/ui/a.css"',
    'touch ~/../project/src/ui/a.css',
    `touch s"r"c/'ui'/a\\ b.css`,
    "find . -name '*.css' -delete",
    "find src -type f -exec sed -i s/a/b/ {} ';'",
    'find . -name ui -exec rm -r {} +',
  ]
  expect(await misjudged("runs ahead of beat 'ui-after-design'", commands)).toEqual([])
})

test('these only read or mention one', async () => {
  const commands = [
    'cat src/ui/Button.tsx > /tmp/copy.tsx 2>/dev/null',
    'wc -l < src/ui/Button.tsx >&2',
    'git commit -m "touch src/ui/Button.tsx; echo > src/ui/a.css"',
    `git commit -m "$(cat <<'EOF'\nrm src/ui/Button.tsx (it's gone)\nEOF\n)"`,
    "cat > notes.md <<'EOF'\necho $(touch src/ui/a.css) > src/ui/a.css\nEOF",
    "grep -rn '> src/ui/a.css' src/ui | tee found.txt",
    'echo hi # > src/ui/a.css',
    '[[ a > src/ui/a.css ]]',
    "sed -n 's/a/b/p' src/ui/Button.tsx",
    "sed -i 's#src/ui/a#b.tsx#' notes.md",
    'sed -i -f src/ui/theme.css notes.md',
    'cp src/ui/theme.css theme.css',
    'cp -r src /tmp/backup-of-src',
    'touch -r src/ui/Button.tsx notes.md',
    'dd if=src/ui/Button.tsx of=/dev/null',
    'ln -s src/ui view',
    'mkdir -p src/ui/icons',
    'rm -rf node_modules dist src/api',
    'rm *.md *.log',
    'git add src/ui && git diff -- src/ui && git restore --staged src/ui/theme.css',
    'git rm --cached src/ui/theme.css; git checkout -b topic; git checkout main; git clean -n',
    '(cd src/ui && ls) > list.txt',
    'cd src/ui && ls; cd ../api && touch a.css',
    'cd typo && touch src/ui/a.css',
    'git checkout -b topic origin/main',
    'command -v touch src/ui/a.css',
    'out=$(mktemp); ls > "$out"; rm "$out"',
    'ls > "$TMPDIR/$RANDOM" 2> /tmp/$$.tsx',
    'ls > "logs/$(date +%s).log"',
    'ls | tee >(wc -l)',
    'for i in {1..100000}; do echo {1..999}{1..999} > "logs/$i.log"; done',
    "find . -name '*.pyc' -delete; find src/ui -name '*.tsx' -exec grep a {} +",
    'ls src/ui | xargs wc -l',
    'eval "$(ssh-agent)"',
  ]
  expect(await misjudged('pass', commands)).toEqual([])
})

test('a target that cannot be told is denied while a beat might gate it', async () => {
  const commands = [
    'echo > "$1"',
    'touch "src/$(cat name)"',
    'ls | xargs rm',
    'cd "$(cat dir)" && touch a.css',
    'while read f; do rm "$f"; done',
  ]
  expect(await misjudged('is not spelled out', commands)).toEqual([])
  expect(await misjudged('pass', commands, {...UI_BEAT, require: 'notes.md'})).toEqual([])
})

describe('a beat on commands', () => {
  const beat = {
    id: 'ship',
    commands: ['git push', 'Bash(npm publish:*)', 'rm -rf', 'deploy* prod'],
    require: '.takt/ok',
  }

  test('finds them however they are run', async () => {
    const commands = [
      'git push',
      'git add . && git push origin main',
      'git -C src -c a=b push',
      'A=1 /usr/bin/git "push"',
      "bash -lc 'git push'",
      'echo $(git push)',
      'timeout 60 git push &',
      'git "$(cat verb)"',
      'npm --prefix web publish',
      'rm dist -fvr',
      './scripts/deploy.sh --quick prod',
    ]
    expect(await misjudged("ahead of beat 'ship'", commands, beat)).toEqual([])
  })

  test('passes what only looks like them', async () => {
    const commands = [
      'echo git push',
      'git commit -m "git push"',
      'git commit -m push',
      'git stash push',
      'git pushd',
      'git -C "$(cat dir)" status',
      'npm run publish-notes',
      'rm -r dist',
      './scripts/deploy.sh staging',
      '"$PYTHON" -m pytest',
      'cat <<EOF\ngit push\nEOF',
    ]
    expect(await misjudged('pass', commands, beat)).toEqual([])
  })
})

test.each([
  [`${'eval '.repeat(20)}ls`, 'more than 16 commands inside one another'],
  [`${'env '.repeat(9000)}ls`, 'more than 16 commands inside one another'],
  ['touch {a,b}{1..2500} {c,d}{1..2500} {e,f}{1..2500} {g,h}{1..2500} i', 'more than 20000 files'],
  ['for a in {1..400}; do for b in {1..400}; do :; done; done', 'more than 20000 commands'],
  [`a=xxxxxxxx; ${'a=$a$a; '.repeat(40)}`, 'characters'],
  [`${'('.repeat(5000)} ls ${') '.repeat(5000)}`, 'cannot be read'],
])('a command past a limit is refused: %#', async (command, cause) => {
  expect(await misjudged(cause, [command])).toEqual([])
})

test('a folder with too many files to list may hold anything', async () => {
  const repo = guardedRepo([{...UI_BEAT, paths: ['src/ui/*']}])
  repo.sh('mkdir big && cd big && seq 5001 | xargs touch')
  expect(await repo.verdict(bash('mv big big.old'))).toBe('pass')
  expect((await repo.judge(bash('cp -r big/. src'))).reason).toContain("'src/…' is not spelled out")
})

test('what it finds is what bash writes', () => {
  const repo = guardedRepo(undefined, {'a/a/a/keep': ''})
  const names = fc
    .array(fc.constantFrom(...'xy *?;>$\'"#\\&(é'), {minLength: 1, maxLength: 4})
    .map((chars) => shellQuote(chars.join('')))
  const simple = fc.tuple(
    fc.constantFrom('touch %', 'echo > %', 'echo | tee %', 'echo %', 'v=%; : >> "$v"', ': "$(touch %)"'),
    names,
  )
  const {script} = fc.letrec((tie) => ({
    script: fc.oneof(
      {maxDepth: 3},
      simple.map(([form, name]) => form.replace('%', () => name)),
      fc.tuple(tie('script'), tie('script')).map((both) => both.join('; ')),
      tie('script').map((inner) => `(cd a && { ${inner}; })`),
      tie('script').map((inner) => `bash -c ${shellQuote(inner)}`),
    ),
  }))
  fc.assert(
    fc.property(script, (command) => {
      const {writes} = readScript(command, repo.root, {env: {}, budget: new Budget(), isWatched: () => true})
      const listing = repo.sh(`bash -c ${shellQuote(command)} >/dev/null; git ls-files -oz; git clean -fq`)
      expect(new Set(writes.map(({path}) => relative(repo.root, path)))).toEqual(
        new Set(listing.split('\0').slice(0, -1)),
      )
    }),
    {seed: 7, numRuns: 100},
  )
})
