// A Markdown document as a flat list of its prose. Code, quotes, comments and what is struck through do not count.
import {Lexer, type MarkedToken, type Token} from 'marked'
import {MOST_NESTING, TOO_DEEP} from '../../typed/file.ts'

const MOST_TEXTS = 100_000
const FRONT_MATTER = /^---\n(.*?)\n---(?=\n|$)/s

export interface Block {
  readonly kind: 'heading' | 'paragraph' | 'item'
  /** The level of a heading, or how many lists it is in. */
  readonly depth: number
  readonly line: number
  readonly text: string
}

export function blocksOf(typed: string): Block[] {
  const markdown = typed.replace(/\r\n?/g, '\n')
  const [whole = '', fields = ''] = FRONT_MATTER.exec(markdown) ?? []
  const front = fields.split('\n').map((text, at): Block => ({kind: 'paragraph', depth: 0, line: at + 2, text}))
  return [...(whole ? front : []), ...walk(new BoundedLexer().lex(markdown.slice(whole.length)), linesIn(whole) + 1, 0)]
}

/** Throws a RangeError where the time would outgrow the text: emphasis is read once a level, and short rows are filled. */
class BoundedLexer extends Lexer {
  private depth = 0
  private texts = 0

  override inline(source: string, tokens?: Token[]): Token[] {
    if (++this.texts > MOST_TEXTS) throw new RangeError(`it has more than ${MOST_TEXTS} paragraphs, items and cells`)
    return super.inline(source, tokens)
  }

  override inlineTokens(source: string, tokens?: Token[]): Token[] {
    if (++this.depth > MOST_NESTING) throw new RangeError(TOO_DEEP)
    const read = super.inlineTokens(source, tokens)
    this.depth -= 1
    return read
  }
}

function* walk(tokens: readonly Token[], firstLine: number, depth: number): Generator<Block> {
  let line = firstLine
  for (const token of tokens as MarkedToken[]) {
    if (token.type === 'heading') yield {kind: 'heading', depth: token.depth, line, text: textOf(token.tokens)}
    else if (token.type === 'paragraph' || token.type === 'text')
      yield {kind: 'paragraph', depth, line, text: textOf([token])}
    else if (token.type === 'list') {
      let itemLine = line
      for (const item of token.items) {
        const [first, ...rest] = walk(item.tokens, itemLine, depth + 1)
        if (first) yield {...first, kind: 'item', depth: depth + 1, text: first.text + (item.checked ? ' ✅' : '')}
        yield* rest
        itemLine += linesIn(item.raw)
      }
    } else if (token.type === 'table') {
      // A row reads as its first cell, and then each other cell under the name of its column.
      const names = token.header.map(({tokens}) => textOf(tokens))
      for (const [at, row] of token.rows.entries()) {
        const cells = row.map(
          ({tokens}, column) => (column > 0 && tokens.length > 0 ? `${names[column]}: ` : '') + textOf(tokens),
        )
        yield {kind: 'item', depth: depth + 1, line: line + at + 2, text: cells.join('\n')}
      }
    }
    line += linesIn(token.raw)
  }
}

function textOf(tokens: readonly Token[]): string {
  const parts = (tokens as MarkedToken[]).map((token) => {
    if (token.type === 'html' || token.type === 'del') return ''
    if (token.type === 'br') return '\n'
    if ('tokens' in token && token.tokens) return textOf(token.tokens)
    return 'text' in token ? token.text : ''
  })
  return parts.join('').replaceAll('\u00a0', ' ')
}

function linesIn(text: string): number {
  return text.split('\n').length - 1
}
