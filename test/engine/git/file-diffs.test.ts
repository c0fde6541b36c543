import {expect, test} from 'vitest'
import {fileDiffsOf} from '../../../src/engine/git/file-diffs.ts'
import {createRepo} from '../../support/sandbox.ts'

test('reads what git writes', () => {
  const key = '-----BEGIN PRIVATE KEY-----\nMIIEvQ\n-----END PRIVATE KEY-----\n'
  const repo = createRepo({'old.txt': 'same\n', 'run me.sh': 'x\n', 'query.sql': '-- a\n', 'id.pem': key})
  repo.write({
    'grüß "dich".txt': 'diff --git a/x b/x\n',
    'query.sql': '++ b\n',
    'logo.png': '\0\u0001',
    'z.txt': 'line\n'.repeat(500),
  })
  const patch = repo.sh('mv old.txt new.txt; rm id.pem; chmod +x "run me.sh"; git add -A; git diff --cached --binary')
  expect(
    fileDiffsOf(patch).map(({path, added, removed, notes, lines, omitted}) => [
      path,
      added,
      removed,
      notes.join(' '),
      lines.length,
      omitted,
    ]),
  ).toEqual([
    ['grüß "dich".txt', 1, 0, '', 2, 0],
    ['id.pem', 0, 3, 'Deleted. Not shown, since it may hold secrets.', 0, 0],
    ['logo.png', 0, 0, 'A binary file.', 0, 0],
    ['new.txt', 0, 0, 'Renamed from old.txt.', 0, 0],
    ['query.sql', 1, 1, '', 3, 0],
    ['run me.sh', 0, 0, 'Its mode is now 100755.', 0, 0],
    ['z.txt', 500, 0, '', 400, 101],
  ])
})

test('reads a plain unified diff, and an empty one', () => {
  expect(fileDiffsOf('--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n+b\n')).toMatchObject([{path: 'x', added: 1, removed: 1}])
  expect(fileDiffsOf('')).toEqual([])
})

test.each([
  ...['.env', 'app/.env.local', 'prod.env', 'tls/site.key', 'site.pem', '.envrc', '.netrc', '.pgpass'].map((path) => [
    path,
    0,
  ]),
  ...['id_rsa', 'id_ecdsa', '.ssh/id_ed25519'].map((path) => [path, 0]),
  ...['.env.example', 'id_rsa.pub', 'key.ts', 'env'].map((path) => [path, 3]),
])('%s shows %d lines', (path, lines) => {
  expect(fileDiffsOf(`--- a/${path}\n+++ b/${path}\n@@ -1 +1 @@\n-a\n+b\n`)[0].lines).toHaveLength(lines)
})
