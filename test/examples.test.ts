import {readFileSync} from 'node:fs'
import {join} from 'node:path'
import {expect, test} from 'vitest'
import {parse} from 'yaml'
import {createRepo, PROJECT} from './support/sandbox.ts'

const {steps} = parse(readFileSync(join(PROJECT, 'docs/examples/gate.yml'), 'utf8')).jobs.verify
const script = steps.flatMap(({run}) => (run?.startsWith('werk ') ? run : [])).join('\n')

test.each([
  ['test -e werk.yaml', 0, /unit/],
  ['test -e missing', 1, /^$/],
  ['no-such-tool', 3, /^$/],
])('the GitHub Actions example, in a shallow and detached clone: %s exits %i', async (unit, exitCode, summary) => {
  const repo = createRepo({'werk.yaml': `gate: {unit: ${unit}}`})
  const [cwd, file] = [join(repo.dir, 'clone'), join(repo.dir, 'summary')]
  repo.sh(
    `git commit -qm second --allow-empty; git clone -q --depth 1 "file://$PWD" ${cwd}; git -C ${cwd} switch -qd; touch ${file}`,
  )
  const env = {CI: 'true', GITHUB_STEP_SUMMARY: file, PATH: `${PROJECT}/dist:${repo.env.PATH}`}
  expect(await repo.execa('sh', ['-ec', script], {cwd, env})).toMatchObject({exitCode})
  expect(repo.read(file)).toMatch(summary)
})
