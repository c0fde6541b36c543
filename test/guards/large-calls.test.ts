import {mkdirSync} from 'node:fs'
import {join} from 'node:path'
import {expect, test} from 'vitest'
import {bash, guardedRepo} from './support.ts'

const BEATS = {beats: [{id: 'plan', paths: ['src/**'], require: '.takt/plan'}]}

test('a here-document may hold a large file, and what follows it is read', async () => {
  const repo = guardedRepo(BEATS)
  const text = 'out << "${a" << $(b\n'.repeat(60_000)
  const writes = `mkdir -p data && cat > "data/a b.txt" <<'EOF'\n${text}EOF\n`
  expect(await repo.judge(bash(writes))).toBeUndefined()
  expect((await repo.judge(bash(`${writes}touch src/a.ts`))).reason).toContain("runs ahead of beat 'plan'")
  for (const code of [`# <<'EOF'\n${text}EOF`, `cat <<EOF\n${text}EOF`, `cat <<'EOF'\nEOF\n${text}EOF`])
    expect((await repo.judge(bash(code))).reason).toContain('characters of shell code')
})

test('the packages of a large install may be removed by a wildcard', async () => {
  const repo = guardedRepo(BEATS, {'.gitignore': 'node_modules\n'})
  for (let number = 0; number <= 500; number++) mkdirSync(join(repo.root, `node_modules/p${number}`), {recursive: true})
  expect(await repo.judge(bash('rm -rf node_modules/*'))).toBeUndefined()
})

test('a gated file is found in the last of many folders', async () => {
  const files = Object.fromEntries([...'abcdefghijkl'].map((name) => [`lib/${name}/${name}.ts`, '']))
  const repo = guardedRepo([{...BEATS.beats[0], paths: ['l.ts']}], files)
  expect((await repo.judge(bash('rm -rf lib/*'))).reason).toContain("'lib/l/l.ts' runs ahead")
})
