// The slots in which a design's commands run.
import {existsSync} from 'node:fs'
import {dirname, join} from 'node:path'
import {inTurn} from '../../checks/turns.ts'
import {freshLog} from '../../contest/site.ts'
import type {Revision} from '../../git/trees.ts'
import {copyIncludedFiles, staysInside} from '../../slots/included-files.ts'
import {leaseSlot, type Pool, type Slot} from '../../slots/pool.ts'
import {prepareSlot} from '../../slots/prepare.ts'
import type {Start} from '../../slots/start.ts'
import {remove} from '../../store/files.ts'
import {lastLines} from '../../words.ts'
import type {Node} from '../design/design.ts'
import {Halted, type Session} from './session.ts'

export interface Workplace {
  /** Starts the name of the setup's log. */
  readonly name: string
  readonly revision: Revision
  readonly commands: readonly string[]
  readonly pool?: Pool
  /** Ignored files of the checkout, to be copied in. */
  readonly ignored?: readonly string[]
}

/** A node's own setup takes the place of a detected one, and follows the one in werk.yaml. */
export function poolFor({pool}: Session, {setup = []}: Node): Pool {
  if (setup.length === 0) return pool
  const commands = [pool.settings.setup || [], ...setup.map(({command}) => command)].flat()
  const joined = commands.length === 1 ? commands[0] : commands.map((command) => `(${command}\n)`).join(' && ')
  return {...pool, hasForeignSetup: true, settings: {...pool.settings, setup: joined}}
}

/** Does some work in a measuring slot that holds a revision and its dependencies. */
export function inSlot<T>(
  session: Session,
  place: Workplace,
  work: (slot: Slot, start: Start) => Promise<T>,
): Promise<T> {
  const {name, revision, commands, pool = session.pool, ignored = []} = place
  const {signal} = session
  return pool.onACore(async () => {
    using cleanup = new DisposableStack()
    const slot = cleanup.use(leaseSlot(pool, 'measure'))
    const setupLog = freshLog(session, `${name}.setup`)
    const prepared = await prepareSlot(slot, {revision, setupLog, usersOwn: session.usersOwn?.(), signal})
    if ('failure' in prepared) {
      const {command, output, log} = prepared.failure
      throw new Halted({
        kind: 'environment',
        reason: `"${command}" failed in its slot.`,
        tail: lastLines(output, 15),
        log,
      })
    }
    const copies = ignored.filter((path) => !existsSync(join(slot.root, path)))
    copyIncludedFiles(copies, pool.store.repo.root, slot.root)
    cleanup.defer(() => {
      // They may be secrets, which should not lie about in the cache.
      for (const path of copies) if (staysInside(dirname(join(slot.root, path)))) remove(join(slot.root, path))
    })
    return await inTurn(pool, {tree: revision.tree, commands, expectedMs: undefined}, signal, () =>
      work(slot, prepared.start),
    )
  })
}
