import {installWith, type Proposals, type Stack, when} from '../stack.ts'

export const elixir: Stack = {
  name: 'Elixir',
  markers: /^mix\.exs$/,
  oneAtATime: true,
  programs: ['mix', 'elixir', 'erl'],
  variables: ['MIX_ENV'],
  installed: ['deps'],
  dependencies: {
    inputs: ['mix.exs', 'mix.lock'],
    folders: ['deps'],
    written: /deps/,
    install: (folder) => [installWith(folder.has('mix.exs'), 'mix', 'mix deps.get')],
  },
  covers: (parent) => parent.mentions(/\bapps_path:/, 'mix.exs') !== undefined,
  notInstalled: (_, output) =>
    output.includes('run "mix deps.get"') ? 'its dependencies are not installed' : undefined,
  detect(folder): Proposals {
    const strict = folder.ciRuns(/mix compile.*--warnings-as-errors/) ? ' --warnings-as-errors' : ''
    return [
      when('mix.exs', 'typecheck', `MIX_ENV=test mix compile${strict}`),
      when(folder.has('.formatter.exs') && folder.ciRuns(/mix format/), 'lint', 'mix format --check-formatted'),
      when(folder.has('.credo.exs'), 'lint', 'mix credo'),
      when('mix.exs', 'unit', 'mix test'),
    ]
  },
}
