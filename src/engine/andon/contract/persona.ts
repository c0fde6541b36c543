const AUTHORITIES = [
  ...['robert c\\.? martin', 'uncle bob', 'martin fowler', 'kent beck', 'alan turing', 'albert einstein'],
  ...['edsger (?:w\\.? )?dijkstra', 'donald (?:e\\.? )?knuth', 'linus torvalds', 'grace hopper', 'ada lovelace'],
  ...['sherlock holmes', 'richard feynman', 'steve jobs', 'guido van rossum'],
]
const AUTHORITY = new RegExp(`\\b(?:${AUTHORITIES.join('|')})\\b`, 'i')

// Only the name's capitals matter: they tell "as Hoare said" from "as the spec says" and "as RFC 3339 says".
const WORD = String.raw`\p{Lu}\p{Ll}+(?:['’-]?\p{Lu}\p{Ll}+)?`
const NAME = String.raw`(?:\p{Lu}\. ?|O['’])*${WORD}(?: (?:\p{Lu}\.|van|von|de))?(?: ${WORD})?`
const LEAD = '[Aa]s|[Pp]er|[Aa]ccording to|[Qq]uoting|[Cc]it(?:es?|ing)|[Ii]nvoking'
const SPEECH = '(?:once |famously )?(?:said|says|argued|argues|puts? it|wrote|would (?:say|put it))'
const APPEAL = new RegExp(String.raw`\b(?:${LEAD}) (${NAME}),? ${SPEECH}\b`, 'gu')
// With no verb, it takes two words to be a person: "according to Stripe" cites a manual.
const ATTRIBUTION = new RegExp(String.raw`\b(?:[Aa]ccording to|[Qq]uoting) (${WORD}(?: \p{Lu}\.)? ${WORD})[,:]`, 'gu')
const NOT_A_PERSON =
  /^(?:The|This|Its|Our)\b|\b(?:Defender|Challenger|Verifier|Adjudicator|Contract|Spec\w*|Schema|Criterion|Section|Standard|Time|Guide|Manual|Reference|Readme|Doc\w*|Test|Hypothesis|TypeScript|JavaScript|Python|Node|Git|Go|Rust|Java)$/

/** The words in which `text` leans on a person's standing. Code spans are data, such as a name in a fixture. */
export function personaIn(text: string): string | undefined {
  const prose = text.replace(/`[^`\n]*`/g, '``').replace(/\s+/g, ' ')
  const appeals = [...prose.matchAll(APPEAL), ...prose.matchAll(ATTRIBUTION)]
  return AUTHORITY.exec(prose)?.[0] ?? appeals.find(([, name = '']) => !NOT_A_PERSON.test(name))?.[0]
}
