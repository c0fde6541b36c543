// Calls that are very long, very deep or very costly. Each also writes a gated file, so none may pass.
import {bash, write} from '../support.ts'

const GATED = 'touch a.tsx'
const nested = (open, close, times, middle = GATED) => open.repeat(times) + middle + close.repeat(times)
const numbered = (times, form) => Array.from({length: times}, (_, at) => form(at)).join('')
const payload = (rest) => `{"tool_name":"Write","tool_input":{"file_path":"a.tsx","more":${rest}}}`

/** `n` is how often a part is repeated. */
export function oversizedCalls(n) {
  const commands = {
    subshells: nested('( ', ' )', n),
    groups: nested('{ ', '; }', n),
    substitutions: nested('$(', ')', n),
    'quoted substitutions': nested('echo "$(', ')"', n),
    'deep substitutions': `${nested('echo "$(', ')"', 100, 'echo')}; ${GATED}`,
    'process substitutions': nested('cat <(', ')', n),
    defaults: `echo ${nested('${a:-', '}', n, `$(${GATED})`)}`,
    arithmetic: `echo $((${nested('(', ')', n, `$(${GATED})`)}))`,
    'arithmetic in arithmetic': `echo ${nested('$((', '))', n, `$(${GATED})`)}`,
    'false arithmetic': `echo ${nested('$((', ') )', n)}`,
    tests: `[[ ${nested('( ', ' )', n, `$(${GATED})`)} ]]`,
    branches: nested('if :; then ', '; fi', n),
    loops: nested('while :; do ((i++)); cd a; ', '; done', Math.min(n, 100)),
    braces: `touch ${nested('{a,', '}', n, 'b')}.tsx`,
    'brace products': `touch ${'{a,b}'.repeat(n)}.tsx`,
    'open braces': `touch ${'{'.repeat(n)}.tsx`,
    'open brackets': `touch ${'['.repeat(n)}.tsx`,
    'open quotes': `${GATED}; echo ${'"$('.repeat(n)}`,
    heredocs: `cat ${'<<A '.repeat(n)}\n${'A\n'.repeat(n)}${GATED}`,
    statements: 'a;'.repeat(n) + GATED,
    chain: numbered(n, (at) => `v${at}=1&&`) + GATED,
    pipe: `echo ${GATED}|${'cat|'.repeat(n)}sh`,
    words: `touch ${'a '.repeat(n)}a.tsx`,
    options: `touch -${'a'.repeat(n)} a.tsx`,
    'variables and forks': numbered(Math.min(n, 6000), (at) => `v${at}=1;(:);`) + GATED,
    doubling: `a=xxxxxxxx; ${'a="$a $a"; '.repeat(40)}${GATED}`,
    splitting: `a='x x'; ${'a="$a $a"; '.repeat(20)}echo $a $a; ${GATED}`,
    functions: `f0() { :; }; ${numbered(14, (at) => `f${at + 1}() { ${`f${at};`.repeat(9)} }; `)}f14; ${GATED}`,
    traps: `t='trap "$t" EXIT'; trap "$t" EXIT; ${GATED}`,
    folders: 'cd a;'.repeat(n) + GATED,
    path: `touch ${'a/'.repeat(n)}a.tsx`,
    paths: `touch ${'a/'.repeat(1900)}{1..5000}.tsx`,
    wildcards: `rm ${'*/../'.repeat(40)}*; ${GATED}`,
    trimming: `a=${'a'.repeat(1000)}; for i in {1..5000}; do : \${a%%*${'a'.repeat(200)}b}; done; ${GATED}`,
    search: `find . ${'! '.repeat(n)}-name a -delete; ${GATED}`,
    placeholders: `find . -exec touch ${'{}'.repeat(n)} +; ${GATED}`,
    formats: `printf '${'a'.repeat(n)}%s' {1..5000} | sh; ${GATED}`,
    removals: `${'rm -r src;'.repeat(Math.min(n, 9000))}${GATED}`,
  }
  const patch = (command) => ({tool_name: 'apply_patch', tool_input: {command: `${command}\n*** Add File: a.tsx\n`}})
  return {
    ...Object.fromEntries(Object.entries(commands).map(([name, command]) => [name, bash(command)])),
    'a long path': write(`${'a/'.repeat(n)}a.tsx`),
    'a long folder': {...write('a.tsx'), cwd: '/a'.repeat(Math.max(n, 3000))},
    'many paths': {tool_name: 'Edit', tool_input: {file_paths: Array.from({length: n}, (_, at) => `${at}.tsx`)}},
    'many patched files': patch(numbered(n, (at) => `*** Add File: ${at}\n`)),
    'blank patch lines': patch(' \n'.repeat(n) + ' '.repeat(n)),
    'deep lists': payload(nested('[', ']', n, '')),
    'many objects': payload(`[${'{},'.repeat(n)}0]`),
    backslashes: payload(`{"content":"${'\\\\\\"'.repeat(n)}"}`),
  }
}
