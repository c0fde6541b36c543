import {execa} from 'execa'

await execa(
  process.execPath,
  [
    'build',
    'bin/werk.ts',
    '--outfile=dist/werk',
    '--compile',
    '--bytecode',
    '--splitting',
    '--format=esm',
    '--minify-syntax',
    '--minify-whitespace',
    '--define=process.env.NODE_ENV="production"',
    // ink loads its devtools when DEV is "true", and other people's shells may set that.
    '--define=process.env.DEV="false"',
    '--external=react-devtools-core',
    // werk runs inside other people's projects, whose .env and bunfig.toml are not meant for it.
    '--no-compile-autoload-dotenv',
    '--no-compile-autoload-bunfig',
  ],
  {stdout: 'ignore', stderr: 'inherit'},
)
