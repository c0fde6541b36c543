// Git's side of `werk hook`. A push with a receipt should cost next to nothing, so oclif stays out of this.

import {readFileSync} from 'node:fs'
import {judgePush} from '../../engine/gate/push/judge.ts'
import {updatesFromHook} from '../../engine/gate/push/updates.ts'
import {refuseReEntry} from '../../engine/gate/re-entry.ts'
import {exitOfVerdict} from '../../engine/gate/verdict.ts'
import {openRepo} from '../../engine/git/repo.ts'
import {reportError} from '../../ui/error.ts'
import {surviveFailedWrites} from '../../ui/failed-writes.ts'
import {renderPush, stageLines} from '../../ui/gate/verify.ts'
import {print} from '../../ui/text.ts'
import {interruptible} from '../interruptible.ts'

const REFUSED = 2

/** Judges the refs on stdin. Whatever keeps werk from judging them refuses the push too. */
export async function answerPrePush(remote = 'origin'): Promise<void> {
  surviveFailedWrites()
  try {
    const updates = updatesFromHook(process.stdin.isTTY ? '' : readFileSync(0, 'utf8'))
    if (updates.length === 0) return
    refuseReEntry()
    const options = {cache: true, clean: false, listener: stageLines('stderr')}
    const judgement = await interruptible((signal) =>
      judgePush(openRepo(process.cwd()), {remote, updates}, {...options, signal}),
    )
    print(`${renderPush(judgement)}\n`, process.stderr)
    if (exitOfVerdict(judgement.verdict) !== 0) process.exitCode = REFUSED
  } catch (error) {
    reportError(error, {json: false})
    process.exitCode = REFUSED
  }
}
