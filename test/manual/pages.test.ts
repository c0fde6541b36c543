// Every block of the manual, and every example in the help, on the built executable.
import {expect, test} from 'vitest'
import {ELSEWHERE} from './elsewhere.ts'
import {EXAMPLES, PAGES, REFERENCE, read, stepsOf, stepsOfBlock} from './pages.ts'
import {SCENES} from './scenes.ts'
import {expectShown, walk} from './walk.ts'

const WITH_BLOCKS = PAGES.filter((page) => page !== REFERENCE && stepsOf(page).length > 0)
// A page that needs nothing prepared runs in an empty repository.
const UNPREPARED = WITH_BLOCKS.filter((page) => !SCENES.some((scene) => scene.page === page)).map((page) => ({page}))

test.each(
  [...SCENES, ...UNPREPARED].map((scene) => [
    scene.page ?? scene.playedBy ?? `the examples of ${scene.examples[0]}`,
    scene,
  ]),
)('%s', {timeout: 240_000}, (_, scene) => walk(scene))

test('the examples of every command are in one scene', () => {
  const commands = new Set(EXAMPLES.map(({command}) => command))
  expect(SCENES.flatMap(({examples = []}) => examples).sort()).toEqual([...commands].sort())
})

test.each(ELSEWHERE)('%s is shown, and %s runs it', (pattern, file, words) => {
  const lines = [...WITH_BLOCKS.flatMap(stepsOf), ...EXAMPLES].map(({line}) => line)
  expect(lines).toContainEqual(expect.stringMatching(pattern))
  expect(read(file)).toContain(words)
})

test.each(['', 'bash', 'yaml', 'console'])('a block that is marked "%s" and cannot be run is refused', (info) => {
  expect(() => stepsOfBlock(info, 'werk doctor')).toThrow('A block is')
})

test('output matches in whole lines and in order, whatever its ids and times', () => {
  const printed = 'Run ap-2027-01-04-488a took 1.2s\none\ntwo'
  expectShown('Run ap-2030-12-31-ffff  took 40ms\n…\ntwo', printed)
  for (const shown of ['on', 'two\n…\none', 'one\nthree']) expect(() => expectShown(shown, printed)).toThrow()
})
