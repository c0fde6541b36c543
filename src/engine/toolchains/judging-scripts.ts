// Follows a check through package scripts, recipes and shell scripts to the files that do its judging.

import {posix} from 'node:path'
import {foldersOf} from '../git/files.ts'
import {reachableFrom} from '../graph.ts'
import {parseJsonc} from '../typed/jsonc.ts'
import {dig, textsIn} from './folder.ts'
import {rulesIn} from './stacks/task-runners.ts'
import {isRunnerConfig} from './test-files.ts'

/** The files of one tree. */
export interface Sources {
  readonly paths: ReadonlySet<string>
  read(path: string): Promise<string>
}

export interface Invocation {
  readonly command: string
  readonly folder: string
}

// `node src/cli.js` runs the product, so a script is a judge only if its path or its caller says so.
const JUDGING_WORD =
  /(?:^|[/._:-]|run)(?:tests?|specs?|(?:type)?checks?|verify|validate|lint|ci|smoke|e2e|accept(?:ance)?|assert)(?:[/._:-]|$)/i
const EXPECTATION = /(?:^|[/._-])(?:expected|golden|baseline)(?:[/._-]|$)/i
const PRODUCT =
  /(?:^|\/)(?:src|lib|app|bin|cmd|pkg)\/|(?:^|[/._-])(?:index|main|cli|server|build|gen(?:erate)?|bundle|migrate)[._-][^/]*$/i
const TOOL_FOLDER = /(?:^|\/)(?:scripts?|tools?|ci|hack|checks?)$/
const INTERPRETER = /^(?:(?:ba|z|da)?sh|source|\.|node|bun|deno|tsx|ts-node|python[\d.]*|ruby|perl|php|lua)$/
const LAUNCHER =
  /^(?:\w+=.*|-.*|!|env|cross-env|exec|time|npx|bunx|uv|poetry|pdm|pipenv|bundle|run|c8|nyc|if|then|else|do)$/
const SCRIPT_RUNNER = /^(?:npm|pnpm|yarn|bun|turbo|run-[sp]|npm-run-all2?|concurrently|composer)$/
const PRELOAD = /^(?:-r|--require|--import|--loader|--test-reporter|--config|--rcfile)$/
const ENDINGS = ['', '.js', '.mjs', '.cjs', '.ts', '.json', '.py']

/**
 * The files that these commands run or read in order to judge, such as `scripts/verify.js` behind `npm test`. They
 * need not exist: a new `pytest.py` would stand in for the runner of `python -m pytest`.
 */
export async function judgingScripts(invocations: readonly Invocation[], sources: Sources): Promise<Set<string>> {
  const trail = new Trail(sources)
  for (const {command, folder} of invocations) await trail.follow(command, folder, false)
  for (const path of sources.paths) if (isSetUp(path)) await trail.followMentions(path)
  return trail.judges
}

function isSetUp(path: string): boolean {
  return isRunnerConfig(path) && /(?:^|\/)(?:vitest|jest|playwright|cypress|karma|\.mocharc)[^/]*$/.test(path)
}

class Trail {
  readonly judges = new Set<string>()
  readonly #seen = new Set<string>()
  readonly #sources: Sources
  readonly #manifests: readonly string[]
  readonly #folders: ReadonlySet<string>

  constructor(sources: Sources) {
    this.#sources = sources
    this.#folders = foldersOf(sources.paths)
    this.#manifests = [...sources.paths].filter((path) => /(?:^|\/)(?:package|composer)\.json$/.test(path))
  }

  /** `isJudging` says that the text is the body of a script or a recipe with a name like `test`. */
  async follow(text: string, start: string, isJudging: boolean): Promise<void> {
    if (!this.#isNew(`${start}\0${isJudging}\0${text}`)) return
    let folder = start
    const commands = text
      .replaceAll('\\\n', ' ')
      .replace(/\$[({](?:MAKE)[)}]/g, 'make')
      .replace(/^\s*#.*/gm, '')
    for (const [, command = '', pipe] of commands.replace(/\d?>&\d/g, '').matchAll(/([^;&|()\n]+)(\|(?!\|))?/g)) {
      const words = command
        .trim()
        .replace(/^[@+-]+/, '')
        .replace(/["']/g, '')
        .split(/\s+|(?<=^|\s--[\w-]+)=/)
      const [program = '', ...rest] = words.slice(
        Math.max(
          0,
          words.findIndex((word) => !LAUNCHER.test(word)),
        ),
      )
      // A command whose output goes elsewhere is being judged.
      const givesVerdict = pipe === undefined && !/>\s*(?!\/dev\/null)\S/.test(command)
      if (program === 'cd') folder = this.#enter(folder, rest[0] ?? '')
      else await this.#command(posix.basename(program), program, rest, folder, isJudging && givesVerdict, givesVerdict)
      for (const word of words) if (EXPECTATION.test(word)) this.judges.add(posix.join(folder, word))
    }
  }

  /** Takes in the helpers and the data that a judge names. */
  async followMentions(judge: string): Promise<void> {
    if (!this.#sources.paths.has(judge) || !this.#isNew(judge)) return
    const home = posix.dirname(judge)
    const text = await this.#sources.read(judge)
    const mentions = text.matchAll(/["'`](?:<rootDir>\/)?([\w./-]+)["'`]|^(?:from|import) ([\w.]+)/gm)
    const setUps = [
      ...text.matchAll(/\b(?:setupFiles\w*|globalSetup|globalTeardown|require)["']?\s*:\s*(\[[^\]]*|.*)/g),
    ]
    for (const [, quoted, imported = ''] of mentions) {
      const name = quoted ?? imported.replaceAll('.', '/')
      const isSetUpFile = isSetUp(judge) && setUps.some(([, list]) => list?.includes(name))
      const found = [home, '.'].flatMap((folder) => ENDINGS.map((ending) => posix.join(folder, name + ending)))
      const path = found.find((each) => this.#sources.paths.has(each))
      if (path === undefined) continue
      const isHelper = TOOL_FOLDER.test(home) && path.startsWith(`${home}/`)
      // `scripts/check-release.js` is the judge of `scripts/release.js`.
      const isItsSubject = posix.basename(judge).includes(posix.parse(path).name)
      if (isSetUpFile || EXPECTATION.test(path) || (isHelper && !isItsSubject)) await this.#judge(path, home)
    }
  }

  async #command(
    name: string,
    program: string,
    args: readonly string[],
    folder: string,
    isJudging: boolean,
    givesVerdict: boolean,
  ): Promise<void> {
    if (SCRIPT_RUNNER.test(name)) await this.#packageScripts(args, folder, isJudging)
    if (/^(?:g?make|just)$/.test(name)) return this.#recipes(name === 'just', args, folder, isJudging)
    for (const [at, word] of args.entries()) {
      if (PRELOAD.test(args[at - 1] ?? '') && !PRODUCT.test(word)) await this.#judge(posix.join(folder, word), folder)
    }

    const module = name.startsWith('python') ? args[args.indexOf('-m') + 1 || args.length] : undefined
    const operand = args.find((word, at) => !LAUNCHER.test(word) && !PRELOAD.test(args[at - 1] ?? ''))
    const script = module?.replaceAll('.', '/') ?? (INTERPRETER.test(name) ? operand : program)
    if (script === undefined) return
    const endings = module === undefined ? ENDINGS : ['.py', '/__main__.py', '/__init__.py']
    const paths = endings.map((ending) => posix.join(folder, script + ending))
    const path = paths.find((each) => this.#sources.paths.has(each))
    if (path === undefined) {
      const isRunner = module !== undefined && /test|mypy|lint|ruff|flake8|coverage|tox/.test(module)
      if (isRunner) for (const each of paths) this.judges.add(each)
      else if (givesVerdict && /[./]/.test(script) && JUDGING_WORD.test(script))
        this.judges.add(posix.join(folder, script))
      return
    }
    // `node src/validate.js good.json` tries the product out.
    const isGivenInput = args.slice(args.indexOf(module ?? script) + 1).some((word) => !/^\d?>|^\/dev\//.test(word))
    const saysSo = givesVerdict && JUDGING_WORD.test(path) && !(isGivenInput && PRODUCT.test(path))
    const isCalledSo = isJudging && !PRODUCT.test(path) && (!isGivenInput || TOOL_FOLDER.test(posix.dirname(path)))
    if (saysSo || isCalledSo) await this.#judge(path, folder)
  }

  async #judge(path: string, folder: string): Promise<void> {
    this.judges.add(path)
    if (!this.#sources.paths.has(path)) return
    const text = await this.#sources.read(path)
    if (/\.(?:ba)?sh$/.test(path) || /^#!.*\b(?:ba|z|da)?sh\b/.test(text)) {
      const ownFolder = posix.relative(folder, posix.dirname(path)) || '.'
      await this.follow(text.replace(/\$\(dirname [^)]*\)/g, ownFolder), folder, false)
    }
    await this.followMentions(path)
  }

  async #packageScripts(args: readonly string[], folder: string, isJudging: boolean): Promise<void> {
    const isElsewhere = args.some((word) =>
      /^(?:-[rwCF]|--(?:prefix|workspaces?|filter|recursive|dir|cwd)|workspaces?)$/.test(word),
    )
    const here = this.#manifests.filter((path) => isElsewhere || posix.dirname(path) === folder)
    const asked = args.map((word) => (word === 't' ? 'test' : word.replace(/^npm:/, '')))
    const isAsked = (name: string): boolean =>
      asked.some((word) => word === name || (word.endsWith('*') && name.startsWith(word.replace(/\*+$/, ''))))
    for (const manifest of here) {
      const parsed = parseJsonc((await this.#sources.read(manifest)).replace(/^\uFEFF/, ''))
      for (const [name, body] of textsIn(dig(parsed, 'value', 'scripts'))) {
        if (!isAsked(name) && !isAsked(name.replace(/^(?:pre|post)/, ''))) continue
        const judges = JUDGING_WORD.test(name.replace(/^post/, '')) || (isJudging && !PRODUCT.test(`${name}.`))
        await this.follow(body, posix.dirname(manifest), judges)
      }
    }
  }

  async #recipes(isJust: boolean, args: readonly string[], start: string, isJudging: boolean): Promise<void> {
    const option = (name: string): string | undefined => args[args.indexOf(name) + 1 || args.length]
    const folder = this.#enter(start, option('-C') ?? '.')
    const names = isJust ? ['justfile', 'Justfile', '.justfile'] : ['GNUmakefile', 'makefile', 'Makefile']
    const known = (files: readonly string[]): string[] =>
      files.map((name) => posix.join(folder, name)).filter((path) => this.#sources.paths.has(path))
    const files = new Set(known([option('-f') ?? names].flat()).slice(0, 1))
    let text = ''
    for (const file of files) {
      this.judges.add(file)
      const part = await this.#sources.read(file)
      text += `${part.replaceAll('\r\n', '\n')}\n`
      for (const [, included = ''] of part.matchAll(/^-?include +(.+)/gm))
        for (const path of known(included.split(/\s+/))) files.add(path)
    }

    const variables = new Map([...text.matchAll(/^(\w+) *[:?]*= *(.*)/gm)].map(([, name, value]) => [name, value]))
    const expand = (line: string): string =>
      line.replace(/\$[({](\w+)[)}]|\{\{ *(\w+) *\}\}/g, (whole, a, b) => variables.get(a ?? b) ?? whole)
    const rules = rulesIn(expand(expand(text.replaceAll('\\\n', ' '))), (head) =>
      head.includes('=') && !isJust ? [] : head.replace(/^@/, '').trim().split(/\s+/),
    )
    const asked = args.filter((word) => rules.has(word))
    const first = [...rules.keys()].filter((name) => !name.startsWith('.')).slice(0, 1)
    for (const target of reachableFrom(asked.length > 0 ? asked : first, (name) => rules.get(name)?.needs)) {
      const {needs = [], body = ''} = rules.get(target) ?? {}
      const judges = JUDGING_WORD.test(target) || (isJudging && asked.includes(target) && !PRODUCT.test(`${target}.`))
      for (const line of body.split('\n')) await this.follow(line.replaceAll('$<', needs[0] ?? ''), folder, judges)
    }
  }

  /** A folder that the tree does not have, such as `$ROOT`, is taken for the one that the script is in already. */
  #enter(folder: string, next: string): string {
    const path = posix.join(folder, next).replace(/\/$/, '')
    return this.#folders.has(path) ? path : folder
  }

  #isNew(step: string): boolean {
    return !this.#seen.has(step) && Boolean(this.#seen.add(step))
  }
}
