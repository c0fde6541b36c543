// The toolchains that a script may name as its runtime.
import * as z from 'zod'

export const toolchainsSchema = z.record(
  z.string(),
  z.looseObject({
    executables: z.array(z.string().regex(/^\S+$/, 'must have no spaces')).min(1),
    version: z.string().min(1),
  }),
)
export type Toolchains = z.infer<typeof toolchainsSchema>

/** The programs of each, as patterns, and the command that shows it to be there unless that is `FIRST --version`. */
const BUILT_IN: Readonly<Record<string, readonly [executables: string, version?: string]>> = {
  shell: ['bash sh zsh dash', 'sh -c true'],
  powershell: ['pwsh pwsh.exe powershell powershell.exe', "pwsh -NoProfile -Command '$PSVersionTable.PSVersion'"],
  cmd: ['cmd cmd.exe', 'cmd /c ver'],
  python: ['python3* python python.exe py py.exe', 'python3 --version'],
  uv: ['uv uvx'],
  poetry: ['poetry'],
  node: ['node npm npx pnpm yarn corepack'],
  deno: ['deno'],
  bun: ['bun bunx'],
  go: ['go gofmt', 'go version'],
  rust: ['cargo rustc rustup'],
  haskell: ['ghc runghc cabal stack'],
  ruby: ['ruby bundle rake gem'],
  java: ['java javac mvn gradle gradlew mvnw gradlew.bat', 'java -version'],
  kotlin: ['kotlin kotlinc gradle gradlew', 'kotlinc -version'],
  scala: ['sbt scala scala-cli', 'sbt --script-version'],
  dotnet: ['dotnet dotnet.exe'],
  swift: ['swift xcodebuild'],
  julia: ['julia'],
  r: ['Rscript R'],
  elixir: ['elixir mix iex'],
  erlang: ['erl rebar3 escript', 'rebar3 version'],
  ocaml: ['dune opam ocaml'],
  zig: ['zig', 'zig version'],
  perl: ['perl prove'],
  php: ['php composer'],
  lua: ['lua luajit luarocks', 'lua -v'],
  dart: ['dart flutter'],
  'c-cpp': ['cc gcc g++ clang clang++ cl cl.exe'],
  make: ['make gmake nmake just task'],
  cmake: ['cmake ctest cpack'],
  bazel: ['bazel bazelisk'],
  nix: ['nix nix-shell'],
  docker: ['docker podman'],
}

/** The built-in toolchains, with a plan's own added or put in their place. */
export function toolchainsWith(own: Toolchains = {}): ReadonlyMap<string, Toolchains[string]> {
  const builtIn = Object.entries(BUILT_IN).map(([name, [programs, version]]) => {
    const executables = programs.split(' ')
    return [name, {executables, version: version ?? `${executables[0]} --version`}] as const
  })
  return new Map([...builtIn, ...Object.entries(own)])
}
