import {statSync} from 'node:fs'
import {join, resolve} from 'node:path'
import {pathToFileURL} from 'node:url'
import {Flags} from '@oclif/core'
import {WerkError} from '../engine/errors.ts'
import {findRepo, werkDir} from '../engine/git/repo.ts'
import {withSecretsMasked} from '../engine/secrets.ts'
import {writeAtomically} from '../engine/store/files.ts'
import {makeTempDir} from '../engine/store/temp.ts'
import {type Page, renderPage} from '../ui/report/kit/page.ts'
import {oneLine, paint} from '../ui/text.ts'
import {WerkCommand} from './werk-command.ts'

/** What the commands that write an HTML report share. */
export abstract class ReportCommand extends WerkCommand {
  static override flags = {
    out: Flags.string({summary: 'Where to write it. By default that is a place that git ignores', helpValue: 'FILE'}),
  }

  /** Writes the page of `value`. `--json` prints the same value, with the file as `out`. */
  protected publish<T extends object>(value: T, pageOf: (value: T) => Page, file: string): void {
    const out = resolve(file)
    refuseToReplace(out)
    const masked = withSecretsMasked(value)
    const page = pageOf(masked)
    writeAtomically(out, renderPage(page))
    this.report({...masked, out}, () => `${oneLine(page.answer)}\nWrote ${paint('cyan', pathToFileURL(out).href)}`)
  }

  /** Outside the working tree, where a new file would cost the gate its receipt. */
  protected usualFile(name: string): string {
    const repo = findRepo(process.cwd())
    return join(repo ? join(werkDir(repo), 'reports') : makeTempDir('werk-report-'), `${name}.html`)
  }
}

function refuseToReplace(file: string): void {
  const stats = statSync(file, {throwIfNoEntry: false})
  if (stats === undefined || (stats.isFile() && (stats.size === 0 || /\.html?$/i.test(file)))) return
  throw new WerkError(`${file} ${stats.isDirectory() ? 'is a folder' : 'exists, and is no HTML file'}`, {
    code: 'bad-out',
    hint: 'Give --out the name of a file that ends in .html.',
  })
}
