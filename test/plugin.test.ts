/** @module-tag codex */
// The plugin, installed into the real agent CLIs. The model is scripted, so these say nothing of which skill it would choose.
import {readdirSync, readFileSync} from 'node:fs'
import {join} from 'node:path'
import {describe, expect, onTestFinished, test} from 'vitest'
import {parse} from 'yaml'
import {DECLARATION, fenced, UI_BEAT} from './guards/support.ts'
import {project, RIGHT} from './support/plans.ts'
import {PROJECT} from './support/sandbox.ts'
import {creates, runs, startModel, steps, tool} from './support/scripted-model.ts'

const SKILLS = readdirSync(join(PROJECT, 'plugin/skills'))
const SLOW = {timeout: 180_000}

const read = (path) => readFileSync(join(PROJECT, path), 'utf8')
const frontmatterOf = (skill) => parse(read(`plugin/skills/${skill}/SKILL.md`).split('---\n')[1])

describe('the skills', () => {
  test.each(SKILLS)('%s is one short page', (skill) => {
    const text = read(`plugin/skills/${skill}/SKILL.md`)
    expect(frontmatterOf(skill)).toMatchObject({name: skill, description: expect.stringContaining('Use when')})
    expect(readdirSync(join(PROJECT, 'plugin/skills', skill))).toEqual(['SKILL.md'])
    expect(text.length).toBeLessThan(3000)
  })

  test('are all in the manual', () => {
    expect(SKILLS.filter((skill) => !read('docs/inside-an-agent.md').includes(`\`werk:${skill}\``))).toEqual([])
  })

  test('none lets a command that spends, decides or changes the checkout run without a prompt', () => {
    const allowed = SKILLS.flatMap((skill) => frontmatterOf(skill)['allowed-tools'].split(', '))
    const looks =
      /^Bash\(werk (?:doctor|schema|\w+ (?:status|list|diff|check|wait|follow|preflight|patterns|backend|start|next|board|show|lint)) \*\)$/
    expect(allowed.filter((rule) => !looks.test(rule))).toEqual([])
  })

  test("takt's sample is a valid declaration", async () => {
    const [sample] = /```json[\s\S]+?```/.exec(read('plugin/skills/takt/SKILL.md'))
    const repo = project({}, {files: {[DECLARATION]: sample}})
    expect(await repo.json(['takt', 'check', 'src/ui/a.css'])).toMatchObject({exit: 1})
  })
})

/** A project with a beat and a plan, whose builder ends only after the shell call that started it. */
async function withAgent(replies) {
  const slow = `until [ -e "$HOME/go" ]; do sleep 0.05; done; ${RIGHT}`
  const repo = project({slow}, {files: {[DECLARATION]: fenced({beats: [UI_BEAT]})}})
  await repo.compile()
  onTestFinished(() => repo.werk(['job', 'cancel']))
  const wait = (request) => {
    repo.write({[repo.inHome('go')]: ''})
    return runs(/werk job wait.*?100/.exec(request.results.at(-1).text)?.[0] ?? 'false')(request)
  }
  const model = await startModel(
    steps(...replies, runs('werk plan run --detach'), wait, creates('a.tsx', 'a')),
    repo.env,
  )
  const env = {...model.env, PATH: `${PROJECT}/dist:${model.env.PATH}`}
  const cli = (program, args, input = '') => repo.execa(program, args, {env, input, reject: true})
  return {repo, model, cli, env}
}

function expectJobAndGuard({results}) {
  expect(results.slice(-3).map(({text}) => text)).toEqual([
    expect.stringContaining('Started job 1'),
    expect.stringContaining('★ winner'),
    expect.stringContaining("runs ahead of beat 'ui-after-design'"),
  ])
}

describe('Claude Code', () => {
  const install = async (cli) => {
    await cli('claude', ['plugin', 'marketplace', 'add', PROJECT])
    await cli('claude', ['plugin', 'install', 'werk@werk'])
  }

  test('validates it, installs it, loads a skill, awaits a job and obeys the hook', SLOW, async () => {
    const {repo, model, cli, env} = await withAgent([tool('Skill', {skill: 'werk:run'})])
    for (const path of [PROJECT, join(PROJECT, 'plugin')]) await cli('claude', ['plugin', 'validate', '--strict', path])
    await install(cli)
    // The skill itself allows the waiting.
    await cli(
      'claude',
      ['-p', '--permission-mode', 'acceptEdits', '--allowedTools', 'Skill,Bash(werk plan run *)'],
      'go',
    )

    for (const skill of SKILLS)
      expect(model.requests[0].everything).toContain(`werk:${skill}: ${frontmatterOf(skill).description}`)
    expect(model.requests.at(-1).everything).toContain('werk starts the builders')
    expectJobAndGuard(model.requests.at(-1))
    const {checks} = await repo.json(['doctor'], {env})
    expect(checks).toContainEqual(expect.objectContaining({name: 'hook claude', status: 'ok'}))
  })

  test('with the plugin and an installed hook, a dispatch counts once, and its repeat is refused', SLOW, async () => {
    const repo = project({})
    const lock = {runId: 'r1', phase: 'build', budget: {totalDispatches: 5}}
    repo.write({'analysis/arbeitsplan/run_scope.json': JSON.stringify(lock)})
    const skill = tool('Skill', {skill: 'werk:status'})
    const model = await startModel(steps(skill, skill), repo.env)
    const env = {...model.env, PATH: `${PROJECT}/dist:${model.env.PATH}`}
    const cli = (program, args, input = '') => repo.execa(program, args, {env, input, reject: true})
    await install(cli)
    await repo.werk(['hook', 'install'])
    await cli('claude', ['-p', '--allowedTools', 'Skill'], 'go')
    expect(model.requests.at(-1).results).toMatchObject([
      {isError: false},
      {text: expect.stringContaining('re-dispatch')},
    ])
    expect(repo.read('analysis/arbeitsplan/r1/delegation.jsonl').trim().split('\n')).toHaveLength(1)
  })
})

test('Codex installs it, lists its skills, awaits a job and obeys the hook', SLOW, async () => {
  const {repo, model, cli, env} = await withAgent([])
  await cli('codex', ['plugin', 'marketplace', 'add', PROJECT])
  await cli('codex', ['plugin', 'add', 'werk@werk'])
  const [rule] = /prefix_rule[^`]+/.exec(read('docs/inside-an-agent.md'))
  // Its commands run in a login shell, which sets PATH anew.
  repo.write({[repo.inHome('.codex/rules/werk.rules')]: rule, [repo.inHome('.profile')]: `PATH='${env.PATH}'`})
  await cli('codex', ['exec', '-s', 'workspace-write', '--dangerously-bypass-hook-trust', '-'], 'go')
  for (const skill of SKILLS) expect(model.requests[0].everything).toContain(`werk:${skill}`)
  expectJobAndGuard(model.requests.at(-1))
  const {checks} = await repo.json(['doctor'], {env})
  expect(checks).toContainEqual(expect.objectContaining({name: 'hook codex', detail: expect.stringMatching(/^live/)}))
})

test('Gemini CLI links its skills, loads one, awaits a job and obeys the hook', SLOW, async () => {
  const {repo, model, cli} = await withAgent([tool('activate_skill', {name: 'run'})])
  await cli('gemini', ['skills', 'link', join(PROJECT, 'plugin/skills'), '--consent'])
  await repo.werk(['hook', 'install', '--agent', 'gemini', '--user'])
  await cli('gemini', ['--skip-trust', '--approval-mode', 'yolo'], 'go')
  expect(model.requests.at(-1).results[0].text).toContain('werk starts the builders')
  expectJobAndGuard(model.requests.at(-1))
})
