import {dig} from '../folder.ts'
import {installWith, type Proposal, type Proposals, type Stack, when} from '../stack.ts'

export const php: Stack = {
  name: 'PHP',
  markers: /^(?:composer\.json|phpunit(?:\.dist)?\.xml(?:\.dist)?)$/,
  programs: ['php', 'composer', 'phpunit'],
  installed: ['vendor/composer/installed.json'],
  dependencies: {
    inputs: ['composer.json', 'composer.lock'],
    folders: ['vendor/composer'],
    written: /vendor/,
    install: (folder) => [installWith(folder.has('composer.json'), 'composer', 'composer install --no-interaction')],
  },
  detect(folder): Proposals {
    const manifest = folder.data('composer.json')
    const script = (stage: string, ...names: readonly string[]): Proposal[] | undefined => {
      const name = names.find((each) => dig(manifest, 'scripts', each) !== undefined)
      return name === undefined
        ? undefined
        : [{stage, command: `composer run-script --no-interaction ${name}`, why: `script "${name}" in composer.json`}]
    }
    // A project with no development dependencies uses the tools of the machine.
    const bin = dig(manifest, 'require-dev') === undefined ? '' : 'vendor/bin/'
    const config = (name: string): string | undefined =>
      folder.find(new RegExp(`^\\.?${name}(?:\\.dist)?\\.(?:xml|neon|php|json|yml)(?:\\.dist)?$`))
    return [
      ...(script('typecheck', 'typecheck', 'analyse', 'phpstan') ?? [
        when(config('phpstan'), 'typecheck', `${bin}phpstan analyse --no-progress`),
        when(config('psalm'), 'typecheck', `${bin}psalm --no-progress`),
      ]),
      ...(script('lint', 'lint') ?? [
        when(config('phpcs'), 'lint', `${bin}phpcs`),
        when(config('pint'), 'lint', `${bin}pint --test`),
        when(config('php-cs-fixer'), 'lint', `${bin}php-cs-fixer fix --dry-run`),
      ]),
      ...(script('unit', 'test') ?? [
        when(folder.has('tests/Pest.php'), 'unit', `${bin}pest`) ?? when(config('phpunit'), 'unit', `${bin}phpunit`),
      ]),
      when(config('behat'), 'e2e', `${bin}behat`),
    ]
  },
}
