// Harmless command lines. Every path that they can come to is relative, and none has "..".
import fc from 'fast-check'

const FOLDERS = ['d', 'd/e', 'my dir', 'new', 'new/sub']
const NAMES = [
  'a.txt',
  'b.txt',
  'c.md',
  'a b.txt',
  "it's",
  'q"q',
  'l\nm',
  '-n',
  'größe',
  '$v',
  '*',
  '[a]',
  '{a,b}',
  'a\\b',
  '.h',
]
export const FILES = ['a.txt', 'a b.txt', '-n', 'größe', '.h', 'l\nm', 'd/a.txt', 'd/c.md', 'd/e/b.txt', 'my dir/a.txt']

const single = (text) => `'${text.replaceAll("'", String.raw`'\''`)}'`
const double = (text) => `"${text.replace(/[$`"\\]/g, '\\$&')}"`
const QUOTINGS = [
  single,
  double,
  (text) => text.replace(/[^\w./-]/gu, (char) => (char === '\n' ? "'\n'" : `\\${char}`)),
  (text) => `$'${text.replace(/['\\]/g, '\\$&').replaceAll('\n', '\\n')}'`,
  (text) => double(text.slice(0, 1)) + single(text.slice(1)),
]

const oneOf = (...values) => fc.constantFrom(...values)
const quoted = (text) => fc.tuple(text, oneOf(...QUOTINGS)).map(([each, quote]) => quote(each))
/** One of the forms, in which each `<NAME>` is drawn from `parts`. */
const from = (parts, ...forms) =>
  fc.oneof(
    ...forms.map((form) => {
      const pieces = form.split(/<([A-Z]+)>/).map((piece, index) => (index % 2 ? parts[piece] : fc.constant(piece)))
      return fc.tuple(...pieces).map((all) => all.join(''))
    }),
  )

const NAME = quoted(oneOf(...NAMES, 'x', 'd', 'new'))
const DIR = quoted(oneOf(...FOLDERS))
// biome-ignore-start lint/suspicious/noTemplateCurlyInString: this is shell code
const PATH = fc.oneof(
  NAME,
  from({NAME, DIR}, './<NAME>', '<DIR>/<NAME>', '<DIR>', './<DIR>/', '{<NAME>,x}', '<DIR>/{x,y}.md', '"$PWD"/<NAME>'),
  oneOf('./*.txt', 'd/*', './*/a.*', './?.txt', './[!a]*', './[[:lower:]].txt', './.h*', 'new/*', './*/*/*', 'x{1..2}'),
  oneOf('./"$v"', './$v', './"$v".bak', './"${v%.*}.md"', './"${v##*/}"', './"${v/a/b}"', './"${w:-x}"', './"${w:=y}"'),
  oneOf(
    './"$w"',
    './"$1"',
    'n$i',
    './"${list[@]}"',
    './"$(basename "./$v")"',
    './"$(echo x)"',
    './`echo y`',
    './"$v"/*',
  ),
)
const VALUE = fc.oneof(NAME, DIR, oneOf("'*.txt'", "'x y'", 'd/a.txt', '"$v"2'))
const WRITE = from(
  {PATH, DIR},
  ...['>', '>>', '>|', '&>', '2>'].map((operator) => `echo x ${operator} <PATH>`),
  ...['touch -- <PATH>', 'touch <PATH> <PATH>', 'echo x | tee -a <PATH>', 'truncate -s 1 <PATH>', ': 3<> <PATH>'],
  ...['sed -i s/a/b/ <PATH>', 'sed -i.bak -e s/a/b/ -- <PATH>', 'sort -o <PATH> a.txt', 'dd if=a.txt of=<PATH>'],
  ...['cp <PATH> <PATH>', 'cp -r -- <PATH> <PATH>', 'cp -t <DIR> <PATH>', 'cp --parents <PATH> <DIR>'],
  ...['mv <PATH> <PATH>', 'mv -- <DIR> <PATH>', 'rm -f <PATH>', 'rm -rf -- <PATH>', 'mkdir -p <DIR>', 'rm -r <DIR>'],
  ...["find <DIR> -name '*.txt' -delete", 'find . -type f -name "a*" -exec cp {} {}.bak ";"'],
  ...['find <DIR> -type f -print0 | xargs -0 rm', 'find d -type f -execdir touch x ";"', 'echo <PATH> | xargs touch'],
  ...['find d -type f | while read -r v; do rm "./$v"; done', 'cat > <PATH> <<EOF\n$v\nEOF\n:'],
)
const STATE = from(
  {VALUE, DIR, PATH},
  ...['v=<VALUE>', 'w=<VALUE>', 'export v=<VALUE>', 'export "w=x"', 'declare v=<VALUE>', 'v+=2', 'unset w'],
  ...['read -r v <<< <VALUE>', 'list=(<VALUE> x)', 'set -- <PATH>', 'set y', 'i=$((i+1))', '((i++))', 'let i=5'],
  ...['cd <DIR>', 'cd <DIR> && ls', 'pushd <DIR>', 'popd', '[ -d d ] && cd d', 'IFS=.', 'shopt -s dotglob'],
)
// biome-ignore-end lint/suspicious/noTemplateCurlyInString: this is shell code

const heredoc = (text, end) => `${text}\n${end}\n:`
const {SCRIPT} = fc.letrec((tie) => {
  const inner = tie('SCRIPT')
  const TEST = oneOf('true', 'false', '[ -f a.txt ]')
  // Each depth has an end marker of its own.
  const end = (text) => `END${text.length}`
  const parts = {
    ...{S: inner, WRITE, STATE, PATH, VALUE, TEST, QUOTED: quoted(inner)},
    HEREDOC: fc.oneof(
      inner.map((text) => `<<'${end(text)}'\n${heredoc(text, end(text))}`),
      inner.map((text) => `<<${end(text)}\n${heredoc(text.replace(/[$`\\]/g, '\\$&'), end(text))}`),
    ),
    // A function that called itself would never end.
    DEFINE: inner.map((text) => `f${text.length}() { local w=z; ${text}; }; f${text.length}`),
    WRAP: oneOf('env', 'env v=x', 'command', 'nice -n 1', 'timeout 9', 'env -C d', 'time', '!', 'v=y'),
  }
  return {
    SCRIPT: fc.oneof(
      {maxDepth: 3},
      WRITE,
      from(parts, '<STATE>; <S>', '<S>; <WRITE>', '<S>\n<S>', '<STATE>; <STATE>; <WRITE>', '<WRITE>; <WRITE>'),
      from(
        parts,
        ...['( <S> ); <WRITE>', '{ <S>; } > <PATH>', ': "$( <S> )"', '{ <S>; } | cat', '{ <S>; } & wait'],
        ...['if <TEST>; then <STATE>; fi; <WRITE>', 'if <TEST>; then <S>; else <STATE>; fi; <WRITE>'],
        ...[
          '<TEST> || <STATE>; <WRITE>',
          'case $v in a*) <STATE>;& b*) <S>;; esac; <WRITE>',
          '<DEFINE> <VALUE>; <WRITE>',
        ],
        ...['for v in <PATH> x; do <S>; done', 'for v in x y; do <TEST> && break; <STATE>; done; <WRITE>'],
        ...['for ((j=0; j<2; j++)); do <WRITE>; <STATE>; done', 'k=0; while ((k++ < 2)); do <WRITE>; <STATE>; done'],
        ...['<WRAP> <WRITE>', '<WRAP> bash -c <QUOTED> _ <VALUE>', 'eval <QUOTED>', '(trap <QUOTED> EXIT; <STATE>)'],
        ...['echo <QUOTED> | bash', "printf '%s\\n' <QUOTED> | cat | bash -s", 'bash <HEREDOC>', 'bash <<< <QUOTED>'],
        ...[
          'source /dev/stdin <<< <QUOTED>',
          '. <(echo <QUOTED>)',
          'bash -c "$(echo <QUOTED>)"',
          '{ bash; } <HEREDOC>',
        ],
        'echo <QUOTED> | tr Z Z | bash',
      ),
    ),
  }
})

export const commandLines = SCRIPT.map((script) => `v=a.txt; export w=c.md; i=0; ${script}`)
