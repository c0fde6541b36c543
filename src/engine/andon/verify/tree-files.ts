import {splitNul} from '../../git/git.ts'
import {type ObjectStore, runStoreGit, storeGit} from '../../git/object-store.ts'
import type {TreeEntry} from '../../git/trees.ts'
import {globMatcher, hasWildcard, normalizeGlob} from '../../globs.ts'
import {isOwnCode} from '../../toolchains/layout.ts'
import {isTestFile} from '../../toolchains/test-files.ts'
import type {ProofRequest} from './proof.ts'

const LARGEST_FILE = 2 * 1024 * 1024

/** The regular files of a git tree, read from the object store so that nothing that ran can have changed them. */
export class TreeFiles {
  readonly paths: readonly string[]

  private constructor(
    private readonly store: ObjectStore,
    private readonly blobs: ReadonlyMap<string, TreeEntry & {readonly size: number}>,
  ) {
    this.paths = [...blobs.keys()]
  }

  static async of(store: ObjectStore, tree: string): Promise<TreeFiles> {
    const entries = splitNul(await storeGit(store, ['ls-tree', '-r', '-z', '--long', tree])).flatMap((entry) => {
      const [, mode = '', id = '', size, path] = /^(100\d+) blob (\w+) +(\d+)\t(.*)$/s.exec(entry) ?? []
      return path === undefined ? [] : [[path, {mode, id, size: Number(size)}] as const]
    })
    return new TreeFiles(store, new Map(entries))
  }

  has(path: string): boolean {
    return this.blobs.has(path)
  }

  modeOf(path: string): string {
    return this.blobs.get(path)?.mode ?? '100644'
  }

  /** The text of each of these files that exists and is no larger than 2 MB. */
  async read(paths: readonly string[]): Promise<Map<string, string>> {
    const wanted = paths.flatMap((path) => {
      const blob = this.blobs.get(path)
      return blob === undefined || blob.size > LARGEST_FILE ? [] : {path, ...blob}
    })
    const texts = new Map<string, string>()
    if (wanted.length === 0) return texts
    const input = wanted.map(({id}) => `${id}\n`).join('')
    const {stdout} = await runStoreGit(this.store, ['cat-file', '--batch'], {input})
    let at = 0
    for (const {path, size} of wanted) {
      const start = stdout.indexOf('\n', at) + 1
      texts.set(path, new TextDecoder().decode(stdout.subarray(start, start + size)))
      at = start + size + 1
    }
    return texts
  }

  /**
   * The files that a stage's name, a file, a folder or a glob stands for. Tests and vendored code count only if they
   * are named: that a test calls a function does not show that the stage does.
   */
  at(place: string, stages: ProofRequest['stages'] = {}): string[] {
    if (Object.hasOwn(stages, place)) return [...new Set(stages[place]?.flatMap((each) => this.at(each)))]
    const path = normalizeGlob(place.replaceAll('\\', '/'))
    if (this.has(path)) return [path]
    const matches = hasWildcard(path) ? globMatcher([path]) : (each: string) => each.startsWith(`${path}/`)
    return this.paths.filter(
      (each) => matches(each) && isOwnCode(each) && (isTestFile(`${path}/`) || !isTestFile(each)),
    )
  }
}
