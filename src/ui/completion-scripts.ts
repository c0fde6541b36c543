// Each script hands the words so far to `werk __complete`. That answers with one "value<tab>description" a line, or
// with ":files" to leave it to the shell.

export const SHELLS = ['bash', 'zsh', 'fish'] as const
export const FILES_DIRECTIVE = ':files'

const bash = `_werk() {
  local line
  COMPREPLY=()
  while IFS= read -r line; do
    [[ $line == ${FILES_DIRECTIVE} ]] && return
    COMPREPLY+=("\${line%%$'\\t'*}")
  done < <(command werk __complete "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
  # The bash of macOS has no compopt, and offers files where there is nothing else.
  compopt +o default 2>/dev/null || true
}
complete -o default -F _werk werk`

const zsh = `#compdef werk
_werk() {
  local -a answer
  answer=(\${(f)"$(command werk __complete "\${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if [[ $answer[1] == ${FILES_DIRECTIVE} ]]; then
    compset -P 1 '--[^=]#='
    _files
  else
    answer=("\${(@)answer/$'\\t'/:}")
    _describe werk answer
  fi
}
if [[ $funcstack[1] == _werk ]]; then
  _werk "$@"
else
  (( $+functions[compdef] )) || { autoload -Uz compinit && compinit }
  compdef _werk werk
fi`

const fish = `function __werk_has_answer
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    set -g __werk_answer (command werk __complete $words[2..] "$current" 2>/dev/null)
    test "$__werk_answer[1]" != ${FILES_DIRECTIVE}
end
complete -c werk -e
complete -c werk -n __werk_has_answer -f -k -a '$__werk_answer'`

export const COMPLETION_SCRIPTS: Readonly<Record<(typeof SHELLS)[number], string>> = {bash, zsh, fish}
