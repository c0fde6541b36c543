// takt's decision on beats in memory, and the words of each refusal.
import {expect, test} from 'vitest'
import {UNKNOWN} from '../../../src/engine/globs.ts'
import {TOOLS} from '../../../src/engine/takt/beat.ts'
import {decide, explain, markCommand} from '../../../src/engine/takt/decide.ts'

const beat = (more) => ({
  id: 'b 1',
  tools: TOOLS,
  paths: [],
  skills: [],
  commands: [],
  marker: '.takt/m',
  reason: 'Design first',
  ...more,
})
const path = (name, tool = 'Write') => ({kind: 'path', tool, name})
const skill = (name, tool = 'Skill') => ({kind: 'dispatch', tool, name})
const command = (name) => ({kind: 'command', name, words: name.split(' ')})
const BLOCKED = {state: 'blocked', cause: 'No marker.'}
const UNDECIDED = {...BLOCKED, isUndecided: true}
const MET = {state: 'satisfied'}
const UI = {paths: ['ui/*']}
const WHEN = {when: {path: 'state.json'}}
const OTHER = beat({id: 'other', marker: '.takt/other'})

test.each([
  [true, UI, path('ui/a')],
  [false, UI, path('api/a')],
  [false, UI, path('ui/a'), MET],
  [true, UI, path(undefined), MET],
  [false, UI, path(undefined), {state: 'not-in-force'}],
  [true, UI, path(`ui/${UNKNOWN}`)],
  [true, UI, path(`${UNKNOWN}/a`)],
  [false, UI, path(`api/${UNKNOWN}`)],
  [false, {...UI, tools: ['Write']}, path('ui/a', 'Edit')],
  [true, {...UI, tools: ['Write', 'Skill']}, path('ui/a', 'Bash')],
  [true, {...UI, tools: ['Write']}, path('ui/a', 'NotebookEdit')],
  [false, {...UI, tools: ['Bash']}, path('ui/a', 'NotebookEdit')],
  [true, {...UI, tools: ['Bash']}, path('ui/a', 'Bash')],
  [false, UI, skill(undefined)],
  [false, {skills: ['paint']}, path(undefined)],
  [true, {skills: ['paint']}, skill('paint')],
  [false, {skills: ['paint']}, skill('draw')],
  [false, {skills: ['paint'], tools: ['Skill']}, skill('paint', 'Agent')],
  [true, {commands: ['ls', 'git push']}, command('git push origin')],
  [false, {commands: ['git push']}, command('git status')],
  [false, {paths: ['*'], marker: 'design'}, path('design/a.md')],
  [false, {paths: ['*']}, path('.takt/other')],
  [true, {paths: ['*']}, path('.takt/nobodys')],
  [true, {paths: ['*', '.takt/oth*']}, path('.takt/other')],
  [true, {paths: ['*']}, path('notes'), BLOCKED, beat({marker: 'notes'})],
  [false, {...UI, ...WHEN}, path('api/a')],
  [true, {...UI, ...WHEN}, path('api/a'), UNDECIDED],
  [false, {...UI, ...WHEN}, path('state.json'), UNDECIDED],
  [true, {skills: ['paint'], ...WHEN}, skill('state.json'), UNDECIDED],
  [false, {...UI, ...WHEN}, command('ls'), UNDECIDED],
])('refused is %s for %j and %j', (isRefused, fields, target, state = BLOCKED, other = OTHER) => {
  const beats = [other, beat(fields)]
  expect(decide({beats}, [target], () => state)).toEqual(isRefused ? {beat: beats[1], target, state} : undefined)
})

test('the disk is asked only about beats that may matter', () => {
  const beats = [
    beat({id: 'miss', ...UI}),
    beat({id: 'uncovered', skills: ['x'], ...WHEN}),
    beat({id: 'hit', paths: ['*']}),
  ]
  const asked = []
  decide({beats}, [path('api/a')], ({id}) => asked.push(id) && MET)
  expect(asked).toEqual(['hit'])
})

test('a decision that runs out of time ends with that error', () => {
  const late = () => {
    throw new Error('late')
  }
  expect(() => decide({beats: [beat(UI)]}, [path('ui/a')], () => MET, late)).toThrow('late')
})

test('an id that looks like a flag can still be marked', () => {
  expect(markCommand({id: '-x'})).toBe('werk takt mark -- -x')
})

const AHEAD = "ahead of beat 'b 1'. Design first. No marker."
const MARK = `then run "werk takt mark 'b 1'".`
test.each([
  [`'ui/a' runs ${AHEAD} Do that step first, ${MARK}`, path('ui/a')],
  [
    `'ui/a' runs ${AHEAD} Do the step that creates it first.`,
    path('ui/a'),
    {marker: 'design.md', reason: 'Design first.'},
  ],
  [`'ui/a' runs ${AHEAD} Make "npm test" pass, ${MARK}`, path('ui/a'), {marker: 'design.md', proof: 'npm test'}],
  [`'ui/…' is not spelled out, and may run ${AHEAD} Repair that file.`, path(`ui/${UNKNOWN}`), {}, UNDECIDED],
  ["this call names no file path, so it cannot be checked against beat 'b 1'. Name one.", path(undefined), {}, MET],
  [
    "this call names no skill or subagent_type, so it cannot be checked against beat 'b 1'. Name one.",
    skill(undefined),
  ],
])('a refusal says: %s', (text, target, fields = {}, state = BLOCKED) => {
  expect(explain({beat: beat(fields), target, state})).toBe(text)
})
