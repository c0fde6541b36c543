import fs from 'node:fs'
import {add, commit, init} from 'isomorphic-git'

/** Makes a folder a repository with its files in one commit, whatever the user's git config says. */
export async function createRepo(dir: string, message: string): Promise<void> {
  await init({fs, dir, defaultBranch: 'main'})
  await add({fs, dir, filepath: '.'})
  await commit({fs, dir, message, author: {name: 'werk', email: 'werk@localhost'}})
}
