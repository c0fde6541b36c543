import {existsSync, lstatSync} from 'node:fs'
import {join} from 'node:path'
import {describe, expect, test} from 'vitest'
import {findProgram} from '../../../src/engine/process/environment.ts'
import {CHECK, installedRepo, repoWithRemote} from '../../support/gates.ts'

describe('the pre-push hook', () => {
  test('judges the commit and not the working tree', async () => {
    const repo = await installedRepo({state: 'bad'})
    repo.write({state: 'good', 'werk.yaml': 'gate: {unit: "true"}'})
    await repo.verify()
    const refused = await repo.push()
    expect(refused.all).toMatch(/FAIL at stage 'unit'\nwerk: the push of refs\/heads\/main is refused/)
    expect(repo.onRemote()).toEqual([])

    repo.git('commit', '-qm', 'fix', 'state')
    repo.write({state: 'bad again'})
    expect((await repo.push()).exitCode).toBe(0)
    expect(repo.read('state')).toBe('bad again')
  })

  test('runs nothing for a remembered tree, also from a linked worktree', async () => {
    const repo = await installedRepo()
    await repo.verify()
    repo.sh('git worktree add -q -b side ../side && git -C ../side commit -q --allow-empty -m same')
    const cwd = join(repo.dir, 'side')
    expect((await repo.push('origin side', {cwd})).all).toContain('remembered')
    expect(repo.runs()).toHaveLength(1)
    repo.sh('echo bad > ../side/state && git -C ../side commit -qam bad')
    expect((await repo.push('origin side', {cwd})).exitCode).toBe(1)
  })

  test.each([
    [{}, {unit: 'no-such-runner'}, 'no-such-runner was not found'],
    [{'werk.yaml': 'setup: "echo no disk; false"\ngate: {unit: "true"}'}, null, 'no disk'],
    [{'package.json': '{'}, null, 'package.json cannot be read'],
  ])('blocks what it cannot measure, naming the cause: %j %j', async (files, gate, cause) => {
    const repo = await installedRepo(files, gate)
    expect((await repo.push()).all).toContain(cause)
    expect(repo.onRemote()).toEqual([])
  })

  test('handles several branches, tags, deletions and the ways out', async () => {
    const repo = await installedRepo({}, {unit: CHECK, exempt: 'gh-pages'})
    repo.sh('git tag -am good v1 && git tag blob HEAD:state && git switch -qc broken')
    repo.commitState('bad')
    repo.git('tag', '-am', 'bad', 'v2')
    const goes = async (args) => (await repo.push(`origin ${args}`)).exitCode === 0
    for (const args of ['main broken', 'v2', 'broken:old/gh-pages']) expect(await goes(args), args).toBe(false)
    for (const args of ['main v1 blob', 'broken:wip/try broken:gh-pages', ':wip/try', 'main'])
      expect(await goes(args), args).toBe(true)
    expect(repo.onRemote()).toEqual(['gh-pages', 'main', 'blob', 'v1'])
  })

  test('a tag is gated if only an exempt branch has its commit', async () => {
    const repo = await installedRepo({state: 'bad'}, {unit: 'grep -q good state', exempt: ['draft/*']})
    repo.git('tag', 'v1')
    await repo.push('origin HEAD:refs/heads/draft/a')
    await repo.push('origin v1')
    expect(repo.onRemote()).toEqual(['draft/a'])
  })

  test("a test's own git never reaches the real repository", async () => {
    const repo = await installedRepo({}, {unit: 'cd "$TMPDIR" && git init -q --bare && test -z "$GIT_DIR"'})
    repo.git('worktree', 'add', '-q', '-b', 'side', '../side')
    expect((await repo.push('origin side', {cwd: join(repo.dir, 'side')})).exitCode).toBe(0)
    expect(repo.git('config', 'core.bare')).toBe('false')
  })

  test("`werk gate verify` in someone's own hook judges the pushed commits, and leaves stdin alone", async () => {
    const repo = repoWithRemote()
    repo.write({'.git/hooks/pre-push': '#!/bin/sh\nwerk gate verify || exit\ncat > ../refs\n'})
    repo.sh('git switch -qc broken && echo bad > state && git commit -qam bad && git switch -q main')
    expect((await repo.push('origin broken')).all).toContain('the push of refs/heads/broken is refused')
    repo.write({state: 'bad'})
    expect((await repo.push()).exitCode).toBe(0)
    expect(repo.read('../refs')).toMatch(/^refs\/heads\/main /)
  })
})

describe('gate install', () => {
  const RECORD = 'echo "$1" > ../got; cat >> ../got\n'
  const NODE_RECORD = "require('fs').writeFileSync('../got', process.argv[2] + '\\n' + require('fs').readFileSync(0))\n"
  // What husky 9 generates, less its messages.
  const HUSKY = {
    '.husky/_/h': 's=$(dirname "$(dirname "$0")")/$(basename "$0")\n[ -f "$s" ] || exit 0\nsh -e "$s" "$@"\nexit $?\n',
    '.husky/_/pre-push': '#!/usr/bin/env sh\n. "$(dirname "$0")/h"\n',
  }

  test.each([
    ['a shell script', {'.git/hooks/pre-push': `#!/bin/bash\nset -eu\n${RECORD}`}, ':', '.git/hooks/pre-push'],
    ['another language', {'.git/hooks/pre-push': `#!/usr/bin/env node\n${NODE_RECORD}`}, ':', '.git/hooks/pre-push'],
    ['a link', {'own.sh': `#!/bin/sh\n${RECORD}`}, 'ln -s ../../own.sh .git/hooks/pre-push', '.git/hooks/pre-push'],
    ['core.hooksPath', {'hooks/pre-push': `#!/bin/sh\n${RECORD}`}, 'git config core.hooksPath hooks', 'hooks/pre-push'],
    ['husky', {...HUSKY, '.husky/pre-push': RECORD}, 'git config core.hooksPath .husky/_', '.husky/pre-push'],
  ])('lives beside %s, which keeps its stdin, and leaves it as it was', async (_, files, script, hook) => {
    const repo = repoWithRemote()
    repo.write(files)
    repo.sh(script)
    const state = () => [repo.read(hook), lstatSync(join(repo.root, hook)).mode]
    const before = state()
    expect((await repo.json(['gate', 'install'])).hook).toBe(join(repo.root, hook))
    expect((await repo.json(['gate', 'install'])).changed).toEqual([])

    expect((await repo.push()).exitCode).toBe(0)
    expect(repo.read('../got')).toBe(
      `origin\nrefs/heads/main ${repo.git('rev-parse', 'HEAD')} refs/heads/main ${'0'.repeat(40)}\n`,
    )
    repo.commitState('bad')
    expect((await repo.push()).exitCode).toBe(1)
    await repo.werk(['gate', 'install', '--remove'])
    expect(state()).toEqual(before)
  })

  test("gates a linked worktree that has no hooks folder yet, and runs that worktree's hooks once it has", async () => {
    const repo = repoWithRemote()
    repo.write(HUSKY)
    repo.sh('git config core.hooksPath .husky/_ && git worktree add -q -b side ../side')
    await repo.werk(['gate', 'install'])
    const cwd = join(repo.dir, 'side')
    repo.sh('cd ../side && echo bad > state && git commit -qam bad')
    expect((await repo.push('origin side', {cwd})).exitCode).toBe(1)

    repo.write({
      '../side/.husky/_/pre-push': `#!/bin/sh\n${RECORD}`,
      '../side/.husky/_/pre-commit': '#!/bin/sh\nexit 1\n',
    })
    expect(() => repo.sh('cd ../side && git commit --allow-empty -m refused')).toThrow()
    expect((await repo.push('origin main', {cwd})).exitCode).toBe(0)
    expect(repo.read('../got')).toMatch(/^origin\nrefs\/heads\/main /)
    await repo.werk(['gate', 'install', '--remove'], {cwd})
    expect(repo.git('-C', cwd, 'config', 'core.hooksPath')).toBe('.husky/_')
  })

  test.runIf(findProgram('git-lfs')).each(['before', 'after'])('Git LFS, set up %s it, still uploads', async (when) => {
    const repo = repoWithRemote()
    const useLfs = () =>
      repo.sh(
        'git lfs install --local || true; git lfs track "*.bin"; echo big > a.bin; git add -A; git commit -qm lfs',
      )
    if (when === 'before') useLfs()
    await repo.werk(['gate', 'install'])
    if (when === 'after') useLfs()
    repo.git('remote', 'set-url', 'origin', `file://${repo.dir}/remote`)
    expect((await repo.push()).all).toContain('verify: PASS')
    expect(repo.sh('find ../remote/lfs/objects -type f')).not.toBe('')
  })

  test("goes into lefthook's config, which outlives the hook file", async () => {
    const config = '# ours\npre-push:\n  commands:\n    spell:\n      run: typos # quick\n'
    const repo = await installedRepo({'lefthook.yml': config})
    expect(repo.read('lefthook.yml')).toBe(
      `${config}  scripts:\n    werk-gate.sh:\n      runner: sh\n      use_stdin: true\n`,
    )
    expect(repo.read('.lefthook/pre-push/werk-gate.sh')).toContain('hook prepush')
    await repo.werk(['gate', 'install', '--remove'])
    expect(repo.git('status', '--porcelain')).toBe('')
  })

  test('a colleague without werk is warned, and not blocked', async () => {
    const repo = repoWithRemote({state: 'bad'})
    repo.git('config', 'core.hooksPath', 'hooks')
    expect((await repo.json(['gate', 'install'])).toCommit).toEqual([join(repo.root, 'hooks/pre-push')])
    repo.commit()
    repo.sh('git clone -q -c core.hooksPath=hooks . ../colleague')
    const env = {
      PATH: repo.env.PATH.split(':')
        .filter((folder) => !existsSync(join(folder, 'werk')))
        .join(':'),
    }
    expect((await repo.push('origin main', {env})).exitCode, 'werk is found without PATH').toBe(1)
    const {all, exitCode} = await repo.push('../remote main', {cwd: join(repo.dir, 'colleague'), env})
    expect([exitCode, all]).toEqual([0, expect.stringContaining('werk is not installed')])
  })

  test('a hooks folder that all repositories share gates only this one', async () => {
    const repo = repoWithRemote({state: 'bad'})
    repo.sh('git config --global core.hooksPath "$HOME/hooks" && git clone -q . ../other')
    await repo.werk(['gate', 'install'])
    expect((await repo.push()).exitCode).toBe(1)
    expect((await repo.push('../remote main', {cwd: join(repo.dir, 'other')})).exitCode).toBe(0)
  })

  test('offers the merge rule, and adds it once', async () => {
    const repo = repoWithRemote({'AGENTS.md': '# Rules\r\n'})
    repo.sh('ln -s AGENTS.md CLAUDE.md')
    expect((await repo.werk(['gate', 'install'])).stdout).toContain(
      'AGENTS.md and CLAUDE.md, run: werk gate install --yes',
    )
    expect(repo.read('AGENTS.md')).toBe('# Rules\r\n')
    for (const _ of [1, 2]) await repo.werk(['gate', 'install', '--yes'])
    expect(repo.read('CLAUDE.md').match(/\r\n\r\n## Merge rule\r\n/g)).toHaveLength(1)
  })
})
