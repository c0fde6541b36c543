import {installWith, type Proposals, type Stack, when} from '../stack.ts'

export const ruby: Stack = {
  name: 'Ruby',
  markers: /^(?:Gemfile|Rakefile|\.rspec)$/,
  programs: ['ruby', 'bundle', 'rake', 'rspec', 'rubocop'],
  variables: ['RBENV_VERSION', 'GEM_HOME', 'BUNDLE_GEMFILE'],
  installed: ['~/.rbenv/version', 'vendor/bundle/*/*/gems'],
  dependencies: {
    inputs: ['Gemfile*'],
    folders: ['vendor/bundle', '.bundle'],
    written: /vendor|\.bundle/,
    install: (folder) => [installWith(folder.has('Gemfile.lock'), 'bundle', 'bundle check || bundle install')],
  },
  detect(folder): Proposals {
    const exec = folder.has('Gemfile') ? 'bundle exec ' : ''
    const some = (pattern: RegExp): string | undefined => folder.files.find((file) => pattern.test(file))
    const minitest = some(/^test\/(?:.*\/)?(?:test_[^/]*|[^/]*_test)\.rb$/)
    const rails = folder.has('bin/rails')
    const rake = folder.mentions(/TestTask|\btask[ (]+(?::test\b|test:|["']test["'])/, 'Rakefile')
    const loadAll = `ruby -Ilib -Itest -e 'Dir["test/**/{test_*,*_test}.rb"].each { |file| require "./#{file}" }'`
    return [
      when(folder.has('sorbet/config'), 'typecheck', `${exec}srb tc`),
      when(folder.has('Steepfile'), 'typecheck', `${exec}steep check`),
      when(folder.has('.standard.yml'), 'lint', `${exec}standardrb`) ??
        when(folder.has('.rubocop.yml'), 'lint', `${exec}rubocop`),
      when(folder.has('.rspec') ?? some(/^spec\/.*_spec\.rb$/), 'unit', `${exec}rspec`),
      when(minitest && rails, 'unit', 'bin/rails test') ??
        when(minitest && rake, 'unit', `${exec}rake test`) ??
        when(minitest, 'unit', exec + loadAll),
      when(rails && some(/^test\/system\/.*_test\.rb$/), 'e2e', 'bin/rails test:system'),
      when(some(/^features\/.*\.feature$/), 'e2e', `${exec}cucumber`),
    ]
  },
}
