// A patch as a person reads it: file by file, cut to a length, and without secrets.
import {secretMasker} from '../secrets.ts'
import {clip} from '../words.ts'

const MOST_LINES = {file: 400, patch: 1200}
const LONGEST_LINE = 300
const SECRETS_FILE =
  /(?:^|\/)(?:\.env(?!.*\.(?:example|sample|template)$)(?:\..+)?|[^/]+\.(?:env|pem|key)|\.envrc|\.netrc|\.pgpass|id_(?:rsa|ecdsa|ed25519))$/
const ESCAPES: Readonly<Record<string, string>> = {a: '\x07', b: '\b', t: '\t', n: '\n', v: '\v', f: '\f', r: '\r'}

export interface FileDiff {
  readonly path: string
  readonly added: number
  readonly removed: number
  /** What its lines do not show: a rename, a mode, that it is binary. */
  readonly notes: readonly string[]
  /** Its hunks. Each line starts with `@`, `+`, `-`, `\` or a space. */
  readonly lines: readonly string[]
  /** How many more lines it has. */
  readonly omitted: number
}

export function fileDiffsOf(patch: string): FileDiff[] {
  const mask = secretMasker()
  let room = MOST_LINES.patch
  const sections = `\n${patch}`.split(patch.includes('diff --git ') ? '\ndiff --git ' : /\n(?=--- .*\n\+\+\+ )/)
  return sections.slice(1).map((section) => {
    const all = section.replace(/\r?\n$/, '').split(/\r?\n/)
    const start = all.findIndex((line) => line.startsWith('@@'))
    const [header, body] = start < 0 ? [all, []] : [all.slice(0, start), all.slice(start)]
    const path = pathIn(header)
    // The lines of a key are no secret one by one, so masking cannot find them.
    const isWithheld = SECRETS_FILE.test(path) || /-----(?:BEGIN|END) [A-Z ]*PRIVATE KEY/.test(section)
    const lines = isWithheld ? [] : body.slice(0, Math.min(room, MOST_LINES.file))
    room -= lines.length
    return {
      path,
      added: body.filter((line) => line.startsWith('+')).length,
      removed: body.filter((line) => line.startsWith('-')).length,
      notes: [...header.flatMap(noteOn), ...(isWithheld ? ['Not shown, since it may hold secrets.'] : [])],
      lines: lines.map((line) => clip(mask(line), LONGEST_LINE)),
      omitted: isWithheld ? 0 : body.length - lines.length,
    }
  })
}

function pathIn(header: readonly string[]): string {
  const after = (lead: string): string | undefined =>
    header.find((line) => line.startsWith(lead) && !line.endsWith(' /dev/null'))?.slice(lead.length)
  const moved = after('rename to ') ?? after('copy to ')
  if (moved !== undefined) return unquoted(moved)
  // Without hunks there is only "a/PATH b/PATH", whose halves are equally long.
  const [both = ''] = header
  return unquoted((after('+++ ') ?? after('--- ') ?? both.slice((both.length + 1) / 2)).replace(/\t.*/, '')).replace(
    /^[ab]\//,
    '',
  )
}

function noteOn(line: string): string | string[] {
  if (line.startsWith('rename from ')) return `Renamed from ${unquoted(line.slice('rename from '.length))}.`
  if (line.startsWith('deleted file')) return 'Deleted.'
  if (line.startsWith('new mode ')) return `Its mode is now ${line.slice('new mode '.length)}.`
  if (line === 'new file mode 120000') return 'A symbolic link.'
  return /^(?:GIT binary patch|Binary files )/.test(line) ? 'A binary file.' : []
}

/** git writes an unusual path as a C string, with octal escapes for its bytes. */
function unquoted(path: string): string {
  if (!path.startsWith('"')) return path
  const bytes = Buffer.from(path.slice(1, -1))
    .toString('latin1')
    .replace(/\\(?:([0-7]{3})|(.))/g, (_, octal, char) =>
      octal ? String.fromCharCode(Number.parseInt(octal, 8)) : (ESCAPES[char] ?? char),
    )
  return Buffer.from(bytes, 'latin1').toString()
}
