// The text of the pre-push hook. werk's part is one marked block, which can stand at the top of any shell script.

const START = '# >>> werk gate'
const END = '# <<< werk gate'
const BLOCK = new RegExp(`^${START}\\r?\\n.*?^${END}\\r?\\n?`, 'ms')
const SHEBANG = /^#!.*\n?/

/** The git setting that finds werk for a client whose PATH does not. */
export const EXECUTABLE_SETTING = 'werk.executable'

/** The name that a hook is moved to if no block can be put into it. */
export const NEXT_HOOK = 'pre-push.after-werk'

const SHELL = '#!/bin/sh\n'

/** Git LFS adds its hook only where there is none. Without this, its files would silently stay behind. */
export const NEW_HOOK = `${SHELL}if [ -d "$(git rev-parse --git-common-dir)/lfs/objects" ] && command -v git-lfs >/dev/null; then
  git lfs pre-push "$@"
fi
`
export const CHAINING_HOOK = `${SHELL}exec "$(dirname "$0")/${NEXT_HOOK}" "$@"\n`
export const EMPTY_HOOK = SHELL

/** `isShared` is for a hooks folder that other repositories use too, which must stay ungated. */
export function withBlock(script: string, {isShared = false} = {}): string {
  const rest = withoutBlock(script)
  const shebang = SHEBANG.exec(rest)?.[0] ?? ''
  return (shebang && `${shebang.trimEnd()}\n`) + block(isShared) + rest.slice(shebang.length)
}

export function withoutBlock(script: string): string {
  return script.replace(BLOCK, '')
}

/** Git runs a hook that has no shebang with sh. */
export function isShellScript(script: string): boolean {
  const shebang = SHEBANG.exec(script)?.[0]
  return !script.includes('\0') && (shebang === undefined || /[/ ](?:ba|da|k|z)?sh\b/.test(shebang))
}

function block(isShared: boolean): string {
  const optedIn = isShared ? ' && [ -f "$(git rev-parse --git-common-dir)/werk/gate/installed.json" ]' : ''
  return `${START}
werk_refs=$(cat)
if [ -n "$werk_refs" ]${optedIn}; then
  werk_path=$(command -v werk || git config ${EXECUTABLE_SETTING} || true)
  if [ -x "$werk_path" ]; then
    printf '%s\\n' "$werk_refs" | "$werk_path" hook prepush "$@" || exit
  else
    echo 'warning: werk is not installed, so this push is not verified' >&2
  fi
fi
# What follows gets the same input again.
[ -z "$werk_refs" ] || exec <<WERK_REFS
$werk_refs
WERK_REFS
${END}
`
}
