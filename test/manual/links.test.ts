import {existsSync} from 'node:fs'
import {dirname, join} from 'node:path'
import {execaSync} from 'execa'
import {expect, test} from 'vitest'
import {PROJECT} from '../support/sandbox.ts'
import {PAGES, tokensOf} from './pages.ts'

/** As GitHub makes them. */
const anchorsOf = (page) =>
  tokensOf(page, 'heading').map(({text}) =>
    text
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, '')
      .replaceAll(' ', '-'),
  )
const ANCHORS = Object.fromEntries(PAGES.map((page) => [page, anchorsOf(page)]))

function leadsSomewhere(href, page) {
  const [path, anchor] = href.split('#')
  const target = path ? join(dirname(page), path) : page
  return existsSync(join(PROJECT, target)) && (!anchor || (ANCHORS[target] ?? anchorsOf(target)).includes(anchor))
}

const linksOf = (page) => [...tokensOf(page, 'link'), ...tokensOf(page, 'image')].map(({href}) => href)

test.each([...PAGES, 'CONTRIBUTING.md', 'CHANGELOG.md'])('every link of %s leads somewhere', (page) => {
  expect(linksOf(page).filter((href) => !/^https?:/.test(href) && !leadsSomewhere(href, page))).toEqual([])
})

test("the README's table has every page", () => {
  const inTables = tokensOf('README.md', 'table').map(({raw}) => raw)
  expect(PAGES.filter((page) => !inTables.join().includes(`(${page})`))).toEqual(['README.md'])
})

test("the pages that werk's messages name exist", () => {
  const {stdout} = execaSync('grep', ['-rhoE', ' (in|[Ss]ee) docs/[a-z-]+\\.md(#[a-z-]+)?', 'src'], {cwd: PROJECT})
  const named = stdout.split('\n').map((words) => words.split(' ').at(-1))
  expect(named.filter((href) => !leadsSomewhere(href, 'README.md'))).toEqual([])
})
