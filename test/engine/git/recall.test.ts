import {expect, test} from 'vitest'
import {openStore} from '../../../src/engine/git/object-store.ts'
import {openRepo} from '../../../src/engine/git/repo.ts'
import {pathsIn} from '../../../src/engine/git/trees.ts'
import {createRepo} from '../../support/sandbox.ts'

test('what a name stands for, and a failure, are asked of git again', async () => {
  const repo = createRepo({a: ''})
  const store = openStore(openRepo(repo.root), 'test')
  const later = createRepo({a: '', b: ''}).git('rev-parse', 'HEAD^{tree}')
  expect(await pathsIn(store, 'HEAD')).toEqual(['a'])
  await expect(pathsIn(store, later)).rejects.toThrow('git ls-tree failed')

  repo.write({b: ''})
  repo.commit()
  expect(await pathsIn(store, 'HEAD')).toEqual(['a', 'b'])
  expect(await pathsIn(store, later)).toEqual(['a', 'b'])
})
