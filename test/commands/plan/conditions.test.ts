import {describe, expect, test} from 'vitest'
import {CHECK, outcomes, project, RIGHT} from '../../support/plans.ts'

describe('a check that rewrites tracked files', () => {
  const FORMAT = `tr -d ' ' < src/value.txt > $TMPDIR/v && cp $TMPDIR/v src/value.txt`

  test('has what it wrote land with the candidate, since that is what passed', async () => {
    const repo = project({untidy: 'echo "4 2" > src/value.txt'})
    expect(await repo.contest({checks: [FORMAT, CHECK]})).toMatchObject({winner: 'c1', doubts: []})
    expect((await repo.werk(['plan', 'diff'])).stdout).toContain('+42')
    expect(await repo.json(['plan', 'land'])).toMatchObject({diverged: false})
    expect(repo.read('src/value.txt')).toBe('42\n')
  })

  test('lands nothing that it rewrites on the base too, or outside the scope, and says so', async () => {
    const repo = project({right: RIGHT}, {files: {'src/stamp': ''}})
    const run = await repo.contest({checks: [`echo 1 >> src/stamp; ${CHECK} && echo 1 >> notes.txt`]})
    expect(run.doubts[0].doubt).toBe('What the checks write to notes.txt, src/stamp does not land.')
    expect(await repo.json(['plan', 'land'])).toMatchObject({paths: ['src/value.txt']})
  })
})

describe('a failure of the environment that the probe could not see', () => {
  test('is unmeasured if it is a missing tool, unless the diff asks for that tool', async () => {
    const repo = project({right: RIGHT, needy: `${RIGHT}; echo absent-tool > src/more`})
    const run = await repo.contest({checks: [`${CHECK} && absent-tool`]})
    expect([run.exit, ...outcomes(run)]).toEqual([3, 'unmeasured', 'rejected'])
  })

  test('is measured again once the settings change, or on request, and nobody builds again', async () => {
    const repo = project({right: RIGHT}, {files: {'.gitignore': 'key\n'}})
    repo.write({key: ''})
    expect(await repo.contest({checks: [`${CHECK} && cat key && cat "${repo.inHome('outside')}"`]})).toMatchObject({
      exit: 1,
    })
    repo.write({'.worktreeinclude': 'key\n'})
    expect((await repo.json(['plan', 'run'])).halt.tail).toContain('outside')
    repo.sh('touch ~/outside')
    expect(await repo.json(['plan', 'run'])).toMatchObject({exit: 1})
    expect(await repo.json(['plan', 'run', '--remeasure'])).toMatchObject({winner: 'c1'})
    expect(repo.calls()).toEqual(['builder c1'])
  })
})
