import {posix} from 'node:path'
import {dig, textsIn} from '../folder.ts'
import {type Proposals, type Stack, when} from '../stack.ts'

/** What CI tells Clippy to deny, warn of or allow. */
const LINT_LEVELS =
  /(?<=\bclippy\b.* --)(?: (?:-[DWA] ?|--(?:deny|warn|allow)[= ])(?:clippy::[\w-]+|[a-z_]+)(?=["'\s]|$))+/

export const rust: Stack = {
  name: 'Rust',
  markers: /^Cargo\.toml$/,
  oneAtATime: true,
  programs: ['cargo', 'rustc'],
  variables: ['RUSTUP_TOOLCHAIN', 'RUSTFLAGS'],
  installed: ['~/.rustup/settings.toml', '~/.rustup/toolchains/*/bin/rustc'],
  covers(parent, child): boolean {
    const workspace = dig(parent.data('Cargo.toml'), 'workspace')
    const isExcluded = [...textsIn(dig(workspace, 'exclude')).values()].some((path) =>
      `${parent.pathTo(child)}/`.startsWith(posix.normalize(`${path}/`)),
    )
    return workspace !== undefined && !isExcluded && dig(child.data('Cargo.toml'), 'workspace') === undefined
  },
  detect(folder): Proposals {
    const manifest = folder.data('Cargo.toml')
    const hasLints = (dig(manifest, 'lints', 'clippy') ?? dig(manifest, 'workspace', 'lints', 'clippy')) !== undefined
    const clippy =
      folder.has('clippy.toml', '.clippy.toml') ?? folder.ciRuns(/\bclippy\b/) ?? (hasLints && 'Cargo.toml')
    const levels = folder.ciMatch(LINT_LEVELS)?.text
    const strict = levels === undefined ? '' : ` --${levels}`
    // Not `--all-targets`: benchmarks often need a nightly compiler.
    const targets = '--workspace --tests --examples'
    return [
      when('Cargo.toml', 'typecheck', `cargo check ${targets}`),
      when(
        clippy,
        'lint',
        `cargo clippy ${folder.ciRuns(/clippy.*--(?:all-targets|tests)/) ? targets : '--workspace'}${strict}`,
      ),
      when(
        folder.has('rustfmt.toml', '.rustfmt.toml') ?? folder.ciRuns(/cargo fmt|\brustfmt\b/),
        'lint',
        'cargo fmt --all --check',
      ),
      when('Cargo.toml', 'unit', 'cargo test --workspace'),
    ]
  },
}
