// What every report is: an answer, a figure, sections below it, and details beside it.
import {createHash} from 'node:crypto'
import {clip} from '../../../engine/words.ts'
import type {Mark} from '../../marks.ts'
import {type Content, html, isEmpty, markupOf} from './html.ts'
import script from './page.client.js' with {type: 'text'}
import styles from './page.css' with {type: 'text'}
import {badge, command} from './parts.ts'

const LONGEST_ANSWER = 280

export interface Page {
  /** "Run", "Andon board". */
  readonly kind: string
  readonly name: string
  readonly mark: Mark
  /** One sentence. */
  readonly answer: string
  readonly lead?: Content
  readonly numbers?: readonly (readonly [value: string | number, label: string])[]
  readonly figure: Content
  readonly warnings?: readonly string[]
  readonly next?: string | null | undefined
  readonly sections?: readonly Section[]
  readonly panels?: readonly Panel[]
  /** The id of the panel that is open at first, where there is room for it. */
  readonly first?: string | undefined
  readonly styles: string
}

/** One with an empty body is left out. */
type Section = readonly [title: string, body: Content]

/** The details of one thing. Any link to its id opens it. */
export interface Panel {
  readonly id: string
  readonly kind: string
  readonly title: string
  readonly mark?: Mark | undefined
  readonly body: Content
}

export function renderPage(page: Page): string {
  const {kind, name, panels = [], first} = page
  // The browser itself refuses any request, and any script but this one.
  const hash = createHash('sha256').update(script).digest('base64')
  const policy = `default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-${hash}'; base-uri 'none'`
  const head = html`<meta charset="utf-8">
    <meta name="generator" content="werk">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <link rel="icon" href="data:,">
    <title>${kind}: ${clip(name, 100)}</title>`
  const body = html`<main>${header(page)}${figure(page)}${page.sections?.map(section)}</main>
    ${panels.length > 0 && html`<aside aria-label="Details"><span id="closed"></span>${panels.map((each) => panel(each, each.id === first))}</aside>`}`
  return `<!doctype html>
<html lang="en">
<head>${markupOf(head)}
<style>${styles}${page.styles}</style>
</head>
<body>${markupOf(body)}
<script type="module">${script}</script>
</body>
</html>
`
}

function header({kind, name, mark, answer, lead, numbers = []}: Page): Content {
  return html`<header>
    <p class="crumbs"><b>werk</b> <span>${kind}</span> <code>${clip(name, 100)}</code> ${badge(mark)}</p>
    <h1>${clip(answer, LONGEST_ANSWER)}</h1>
    ${!isEmpty(lead) && html`<p class="lead">${lead}</p>`}
    ${numbers.length > 0 && html`<ul class="numbers">${numbers.map(([value, label]) => html`<li><b>${value}</b> ${label}</li>`)}</ul>`}
  </header>`
}

function figure({figure, warnings = [], next}: Page): Content {
  return html`<div class="figure">${figure}</div>
    ${next && html`<p class="next"><span>Next</span> ${command(next)}</p>`}
    ${warnings.map((warning) => html`<p class="note yellow"><b>Warning:</b> ${warning}</p>`)}`
}

function section([title, body]: Section): Content {
  return !isEmpty(body) && html`<section><h2>${title}</h2>${body}</section>`
}

function panel({id, kind, title, mark, body}: Panel, isFirst: boolean): Content {
  return html`<article class="panel${isFirst && ' first'}" id="${id}" tabindex="0">
    <p class="kind">${kind} <a href="#closed">Close</a></p>
    <h2>${clip(title, LONGEST_ANSWER)}</h2>${mark && badge(mark)}${body}</article>`
}
