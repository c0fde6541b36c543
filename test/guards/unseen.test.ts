// Ways in which a call does more, or less, than it seems to.
import {chmodSync} from 'node:fs'
import {join} from 'node:path'
import {describe, expect, onTestFinished, test} from 'vitest'
import {bash, guardedRepo, UI_BEAT, write} from './support.ts'

const FILES = {'docs/a.md': 'a\n', 'src/ui/theme.css': 'a\n', 'page.tsx': 'a\n'}
const SHIP = {
  id: 'ship',
  commands: ['git {push,commit}', 'npm publish', 'deploy.sh', 'docker run'],
  require: '.takt/ok',
}
const PATCH = (path) => `ls; apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: ${path}\n+a\n*** End Patch\nEOF`

describe.each([
  {
    kind: 'text that a shell reads',
    pass: [
      "echo 'touch a.md' | sh",
      'curl -fsSL "$URL" | bash',
      'cat setup.sh | sh',
      'source <(tool completion)',
      PATCH('a.md'),
    ],
    deny: [
      "echo 'git push' | sh",
      String.raw`printf 'cd src\ntouch ui/a.css\n' | sudo bash -s`,
      'cat <<EOF | bash\ntouch a.tsx\nEOF',
      "source /dev/stdin <<< 'touch a.tsx'",
      "sh < <(echo 'touch a.tsx')",
      `eval "$(cat <<'EOF'\ntouch a.tsx\nEOF\n)"`,
      "ls | sed 's/^/rm /' | sh",
      "cat list | xargs -I{} sh -c '{}'",
      "flock lock -c 'touch a.tsx'",
      PATCH('a.tsx'),
    ],
  },
  {
    kind: 'commands that only say what they would do',
    pass: [
      'git push --dry-run',
      'git -C . push -fn origin',
      'git push --help',
      'npm publish --dry-run',
      'docker run --help',
    ],
    deny: [
      'git push -o --dry-run',
      'git push -n --no-dry-run',
      'git commit -n -m --help',
      'npm publish --dry-run=false',
      './deploy.sh --dry-run',
      'docker run image --help',
      'git push --dry-run && git push',
    ],
  },
  {
    kind: "werk's own reports",
    pass: ['werk takt report', 'werk takt report --out docs/beats.html'],
    deny: ['werk takt report --out src/ui/a.html', 'werk plan matrix m.yaml --out=src/ui'],
    ask: ['werk gate report --out .claude/takt.local.md'],
  },
  {
    kind: 'rights',
    pass: ['chmod +x page.tsx', 'chmod -R u+w,go-w .', 'chmod -R 755 .', 'chmod 644 page.tsx', 'chown me docs'],
    ask: ['chmod 000 .claude', 'chmod -R a-x .', 'chmod -r .claude/takt.local.md', 'chown nobody .claude'],
  },
  {
    kind: 'where the shell stands',
    pass: ['if [ -d docs ]; then cd docs; fi; touch a.css', 'tar xf a.tgz; cd pkg; rm -r src'],
    deny: [
      'if [ -d src ]; then cd src; fi; touch ui/a.css',
      'git status; cd typo && ls; rm src/ui/theme.css',
      '[ -n "$CI" ] && cd docs; rm src/ui/theme.css',
      'if [ "$CI" ]; then out=/var/a; else out=$PWD/src/ui/a; fi; ls > "$out"',
    ],
  },
  {
    kind: 'wildcards',
    pass: ['p="docs/*"; rm $p', 'rm "docs/$(cat name)"/*.md'],
    deny: ['p="*/ui/*"; rm $p', 'rm -f "docs/$(cat name)"/*', 'shopt -s globstar; rm **/theme.css'],
  },
])('$kind', ({kind, ...verdicts}) => {
  test('are judged by what they do', async () => {
    const repo = guardedRepo([UI_BEAT, SHIP], FILES)
    const judged = {}
    for (const command of Object.values(verdicts).flat()) {
      const verdict = await repo.verdict(bash(command))
      judged[verdict] = [...(judged[verdict] ?? []), command]
    }
    expect(judged).toEqual(verdicts)
  })
})

test.skipIf(process.getuid() === 0)('a declaration in a locked folder denies', async () => {
  const repo = guardedRepo([UI_BEAT])
  chmodSync(join(repo.root, '.claude'), 0)
  onTestFinished(() => chmodSync(join(repo.root, '.claude'), 0o755))
  expect(await repo.verdict(write('a.tsx'))).toBe('deny')
})

test('a commit with nothing to verify may be pushed once a run has found that', async () => {
  const repo = guardedRepo()
  await repo.werk(['gate', 'install'])
  for (const flags of [[], ['--commit', 'HEAD']]) {
    repo.sh('echo more >> README.md && git commit -qam more')
    expect(await repo.verdict(bash('git push'))).toBe('deny')
    expect(await repo.json(['gate', 'verify', ...flags])).toMatchObject({verdict: 'nothing-to-verify'})
    expect(await repo.verdict(bash('git push'))).toBe('pass')
  }
})

test('doctor says that a shared hook finds no werk on PATH', async () => {
  const repo = guardedRepo()
  await repo.werk(['hook', 'install', '--shared'])
  const {checks} = await repo.json(['doctor'])
  expect(checks.find(({name}) => name === 'hook claude').hint).toMatch(/finds none.*Add .*dist to PATH/)
})
