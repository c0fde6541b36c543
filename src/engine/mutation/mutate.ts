import {randomUUID} from 'node:crypto'
import {join} from 'node:path'
import * as z from 'zod'
import {EXIT, WerkError} from '../errors.ts'
import {pathsIn} from '../git/trees.ts'
import {remove} from '../store/files.ts'
import {Folder} from '../toolchains/folder.ts'
import {mutantSchema} from './mutant.ts'
import {equivalentSchema, type Skipped, type Specimen, type Survey, skippedSchema} from './survey.ts'
import type {Fate, Ground} from './trials/lane.ts'
import {STATUSES} from './trials/status.ts'
import {suitesFor} from './trials/suites.ts'
import type {TestCommand} from './trials/trial.ts'
import {tryAll} from './trials/try-all.ts'

const MOST_MUTANTS = 5000

const triedSchema = z.object({...mutantSchema.shape, status: z.enum(STATUSES), output: z.string().optional()})
export type Tried = z.infer<typeof triedSchema>

export const mutationSchema = z.object({
  verdict: z.enum(['pass', 'fail', 'unmeasured', 'nothing-to-mutate']),
  tree: z.string(),
  /** In words, which lines were mutated. */
  scope: z.string(),
  tests: z.array(z.string()),
  mutants: z.array(triedSchema),
  equivalent: z.array(equivalentSchema),
  skipped: z.array(skippedSchema),
  ms: z.number(),
})
export type Mutation = z.infer<typeof mutationSchema>

export interface MutationRequest extends Ground {
  readonly survey: Survey
  readonly scope: string
  /** Asked for only if there is a mutant to try. */
  readonly commands: () => Promise<readonly TestCommand[]>
  readonly onTried?: ((tried: Tried, done: number, total: number) => void) | undefined
}

/** Tries the mutants of a survey on a revision, in slots. Tests that are not green without a mutant are an error. */
export async function mutate({survey, scope, onTried, ...request}: MutationRequest): Promise<Mutation> {
  const startedAt = performance.now()
  const {specimens, equivalent, skipped} = survey
  const commands = specimens.length > 0 ? await request.commands() : []
  const tried = new Map<Specimen, Tried>()
  if (specimens.length > 0) {
    await trySpecimens(request, specimens, commands, (specimen, fate) => {
      const each = {...specimen.mutant, ...fate}
      tried.set(specimen, each)
      onTried?.(each, tried.size, specimens.length)
    })
  }
  const mutants = specimens.flatMap((specimen) => tried.get(specimen) ?? [])
  return {
    verdict: verdictOf(mutants, skipped),
    tree: request.revision.tree,
    scope,
    tests: commands.map(({folder, command}) => (folder === '.' ? command : `in ${folder}: ${command}`)),
    mutants,
    equivalent: [...equivalent],
    skipped: [...skipped],
    ms: Math.round(performance.now() - startedAt),
  }
}

/** A pass needs a test that was seen to fail. Mutants that never ran show nothing, nor does code that was not read. */
export function verdictOf(
  mutants: readonly Pick<Tried, 'status'>[],
  skipped: readonly Pick<Skipped, 'why'>[],
): Mutation['verdict'] {
  if (mutants.length === 0) return skipped.some(({why}) => why === 'unreadable') ? 'unmeasured' : 'nothing-to-mutate'
  if (mutants.some(({status}) => status === 'survived')) return 'fail'
  return mutants.every(({status}) => status === 'unviable') ? 'unmeasured' : 'pass'
}

async function trySpecimens(
  ground: Ground,
  specimens: readonly Specimen[],
  commands: readonly TestCommand[],
  onFate: (specimen: Specimen, fate: Fate) => void,
): Promise<void> {
  if (specimens.length > MOST_MUTANTS) {
    const hint = 'Name the files to mutate, or a nearer commit with --base.'
    throw new WerkError(`${specimens.length} mutants are more than the ${MOST_MUTANTS} that one run may try`, {
      code: 'too-large',
      hint,
    })
  }
  if (commands.length === 0) {
    const hint = 'Name the command with --test, or as "unit" under "gate" in werk.yaml.'
    throw new WerkError('werk found no tests to try the mutants on', {code: 'no-tests', hint, exit: EXIT.unmeasured})
  }
  const {store, settings} = ground.pool
  // Only the choice of tests rests on the checkout's files. Whatever is chosen has to be green in the slot.
  const root = Folder.rootOf({root: store.repo.root, files: await pathsIn(store, ground.revision.tree)})
  const jobs = [...Map.groupBy(specimens, ({mutant}) => mutant.file)].flatMap(([file, group]) => {
    const suites = group[0] ? suitesFor({root, settings, commands}, file, group[0].language) : []
    return group.map((specimen) => ({specimen, suites}))
  })
  const logs = join(ground.logs, `mutants-${randomUUID().slice(0, 8)}`)
  await tryAll({...ground, logs}, jobs, ({specimen}, fate) => onFate(specimen, fate))
  remove(logs) // Only an error points to one.
}
