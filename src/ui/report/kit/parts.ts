// The pieces that reports are made of.
import {clip, count} from '../../../engine/words.ts'
import type {Mark} from '../../marks.ts'
import {type Content, type Html, html, idOf, isEmpty, joined} from './html.ts'

const LONGEST_TEXT = 8000
// Where an editor wrapped a paragraph: not after a heading or a blank line, and not before an item or a row.
const SOFT_BREAK = /\n(?<!^(?:#.*)?\n)(?![\s|>#]|[-*+] |\d+[.)] )/gm
const LONGEST_LABEL = 120
/** A table with more rows gets a search box, and scrolls. */
const SHORT_TABLE = 15

export function badge({glyph, word, tone}: Mark): Html {
  return html`<span class="badge ${tone}"><i aria-hidden="true">${glyph}</i> ${word}</span>`
}

/** A badge without the frame, for where there are many. */
export function state({glyph, word, tone}: Mark): Html {
  return html`<span class="state ${tone}"><i aria-hidden="true">${glyph}</i> ${word}</span>`
}

/** Opens a panel. Reports link to nothing else. */
export function link(id: string, label: Content): Html {
  return html`<a href="#${id}">${label}</a>`
}

export interface Card {
  readonly id: string
  readonly title: string
  readonly mark?: Mark | undefined
  readonly detail?: string | undefined
  readonly tags?: readonly Mark[]
  /** By default that of its mark. */
  readonly tone?: Mark['tone'] | undefined
  readonly style?: 'dashed' | 'loud' | undefined
}

/** A thing in a figure, which opens its panel. */
export function card({id, title, mark, detail, tags = [], tone = mark?.tone, style}: Card): Html {
  return html`<a class="${joined(['card', tone, style], ' ')}" href="#${id}" title="${clip(detail ? `${title}: ${detail}` : title, 300)}">
    <b>${clip(title, LONGEST_LABEL)}</b> ${detail && html`<small>${clip(detail, LONGEST_LABEL)}</small> `}${mark && state(mark)} ${tags.map(state)}</a>`
}

export function code(text: string): Html {
  return html`<code>${text}</code>`
}

export function codes(texts: readonly string[]): Content {
  return joined(texts.map(code), ' ')
}

/** One click selects all of it. */
export function command(text: string): Html {
  return html`<code class="command">${text}</code>`
}

export function output(text: string | undefined): Content {
  return text?.trim() && html`<pre>${clip(text.replace(/^\n+/, '').trimEnd(), LONGEST_TEXT)}</pre>`
}

/** Of Markdown it shows code, headings and emphasis. Links, images and tags stay as they were typed. */
export function prose(markdown: string | null | undefined, most = LONGEST_TEXT): Content {
  const inline = (text: string): Content =>
    text
      .replace(SOFT_BREAK, ' ')
      .split(/(`[^`\n]+`|\*\*[^*\n]+\*\*|^#{1,6} .+)/m)
      .map((part, at) => {
        if (at % 2 === 0) return part
        return part.startsWith('`') ? code(part.slice(1, -1)) : html`<b>${part.replace(/^#+ |^\*\*|\*\*$/g, '')}</b>`
      })
  return clip(markdown ?? '', most)
    .replaceAll('\r\n', '\n')
    .split(/^```.*$/m)
    .map((part, at) => (at % 2 === 1 ? output(part) : part.trim() && html`<p class="prose">${inline(part.trim())}</p>`))
}

/** Lines of werk's own that may end in a command. */
export function advice(lines: string | undefined): Content {
  return lines?.split('\n').map((line) => {
    const [words, typed] = line.split(/(?<=:) (werk .*)/)
    return html`<p>${words} ${typed && command(typed)}</p>`
  })
}

export function note(tone: Mark['tone'], body: Content): Content {
  return !isEmpty(body) && html`<p class="note ${tone}">${body}</p>`
}

export function remark(body: Content): Content {
  return !isEmpty(body) && html`<p class="muted">${body}</p>`
}

/** A heading within a panel or a section, if there is anything to put under it. */
export function part(title: string, ...body: readonly Content[]): Content {
  return !isEmpty(body) && html`<h3>${title}</h3>${body}`
}

export function facts(rows: Readonly<Record<string, Content>>): Content {
  const known = Object.entries(rows).filter(([, value]) => !isEmpty(value))
  return known.length > 0 && html`<dl>${known.map(([name, value]) => html`<dt>${name}</dt><dd>${value}</dd>`)}</dl>`
}

export function list(items: readonly Content[]): Content {
  const shown = items.filter((item) => !isEmpty(item))
  return shown.length > 0 && html`<ul class="list">${shown.map((item) => html`<li>${item}</li>`)}</ul>`
}

export function folded(summary: Content, body: Content, isOpen = false): Content {
  if (isEmpty(body)) return html`<p class="unfolded">${summary}</p>`
  return html`<details${isOpen && html` open`}><summary>${summary}</summary>${body}</details>`
}

/** What may be wider or taller than the screen. The keyboard can scroll it. */
export function scroller(label: string, body: Content, isTall = false): Html {
  return html`<div class="scroller${isTall && ' tall'}" role="group" aria-label="${label}" tabindex="0">${body}</div>`
}

export function table(label: string, heads: readonly string[], rows: readonly (readonly Content[])[]): Content {
  if (rows.length === 0) return undefined
  const isLong = rows.length > SHORT_TABLE
  const grid = html`<table><thead><tr>${heads.map((head) => html`<th scope="col">${head}</th>`)}</tr></thead>
    <tbody>${rows.map((row) => html`<tr>${row.map((cell) => html`<td>${cell}</td>`)}</tr>`)}</tbody></table>`
  const search = html`<input type="search" aria-label="Search ${label}" placeholder="Search ${count(rows.length, 'row')}"> <output></output>`
  return html`<div class="listing">${isLong && search}${scroller(label, grid, isLong)}</div>`
}

/** Buttons that choose which of the `view`s in `body` is shown. The first is chosen at first. */
export function switcher(
  label: string,
  choices: readonly (readonly [key: string, name: Content])[],
  body: Content,
): Html {
  const buttons = choices.map(
    ([key, name], at) =>
      html`<button type="button" value="${idOf('view', key)}" aria-pressed="${String(at === 0)}">${name}</button>`,
  )
  return html`<div class="switcher">${choices.length > 1 && html`<p class="choices" role="group" aria-label="${label}"><span>${label}</span>${buttons}</p>`}${body}</div>`
}

export function view(keys: readonly string[], body: Content): Html {
  return html`<div data-views="${keys.map((key) => idOf('view', key)).join(' ')}">${body}</div>`
}

/** A line between two cards, or elements with a `data-end`, by their ids. The panels say the same in words. */
export type Wire = readonly [from: string, to: string, kind?: Mark['tone'] | 'overlap']

/** The browser lays out the cards, at whatever width there is, and the page's script then draws the wires. */
export function graph(direction: 'right' | 'down', wires: readonly Wire[], body: Content): Html {
  const drawn = [...new Set(wires.map((wire) => wire.join(' ')))].join(',')
  return html`<div class="graph ${direction}" data-wires="${drawn}"><svg aria-hidden="true"></svg>${body}</div>`
}

/** Where a figure has nothing to show, and that is the result. */
export function nothing(title: string, ...lines: readonly Content[]): Html {
  return html`<div class="nothing"><h2>${title}</h2>${lines.map((line) => html`<p>${line}</p>`)}</div>`
}

/** A share from 0 to 1, as a length in a style. */
export function share(part: number): string {
  return `${(part * 100).toFixed(2)}%`
}
