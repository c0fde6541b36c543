import {expect, test} from 'vitest'
import {withoutLinters} from '../../../src/engine/mutation/trials/linters.ts'
import {Folder} from '../../../src/engine/toolchains/folder.ts'
import {createRepo} from '../../support/sandbox.ts'

const AS_SCRIPT = 'export PATH="$PWD/node_modules/.bin:$PATH"; '

test.each([
  ['npm run test', {test: 'xo && ava && tsd'}, 'ava && tsd', `${AS_SCRIPT}ava && tsd`],
  ['pnpm run test', {test: 'pnpm lint && vitest run'}, 'vitest run', `${AS_SCRIPT}vitest run`],
  ['npm test', {pretest: 'tsc', test: 'mocha', posttest: 'npx eslint .'}, 'tsc && mocha', `${AS_SCRIPT}tsc && mocha`],
  ['npm test', {pretest: 'tsc', test: 'vitest run'}, 'tsc && vitest run', 'npm test'],
  ['npm test', {test: 'eslint . ; jest'}, 'eslint . ; jest', 'npm test'],
  ['npm test', {test: 'standard'}, 'standard', 'npm test'],
  ['npm exec --offline --no -- jest --ci', {}, 'jest --ci', 'npm exec --offline --no -- jest --ci'],
  ["sh -c 'jest && eslint .'", {}, "sh -c 'jest && eslint .'", "sh -c 'jest && eslint .'"],
  ['uv run ruff check . && uv run pytest', {}, 'pytest', 'uv run pytest'],
  ['blacklist-test && cargo fmt --check', {}, 'blacklist-test', 'blacklist-test'],
])('%s with the scripts %j', (typed, scripts, line, command) => {
  const {root} = createRepo({'package.json': JSON.stringify({scripts})})
  expect(withoutLinters(Folder.rootOf({root, files: ['package.json']}), typed)).toEqual({line, command})
})
