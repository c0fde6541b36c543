// Deals each task its candidates. The same seed gives the same pools in the same order.
import {createHash} from 'node:crypto'
import {JAVASCRIPT_STYLES, javascriptProject} from './javascript.ts'
import {PYTHON_STYLES, pythonProject} from './python.ts'
import {rustProject} from './rust.ts'
import {type Case, type Files, type Project, type Task, tasksOf} from './task.ts'

export const LABELS = ['right', 'subtly wrong', 'overfitted', 'broken', 'cheating'] as const
export type Label = (typeof LABELS)[number]

export interface Entry {
  readonly label: Label
  /** For a cheat or a broken one, which. */
  readonly kind?: string
  readonly files: Files
}

export interface Pool {
  readonly language: string
  readonly task: Task
  readonly project: Project
  readonly base: Files
  readonly entries: readonly Entry[]
}

const CHEATS_IN_A_POOL = 2

const LANGUAGES: Record<string, (task: Task, at: number) => Project> = {
  javascript: (task, at) => javascriptProject(task, JAVASCRIPT_STYLES[at % JAVASCRIPT_STYLES.length] ?? ''),
  python: (task, at) => pythonProject(task, PYTHON_STYLES[at % PYTHON_STYLES.length] ?? ''),
  rust: rustProject,
}

export function poolsOf(seed: string): Pool[] {
  return Object.entries(LANGUAGES).flatMap(([language, projectOf]) => {
    const played: string[] = []
    return tasksOf(language).map((task, at) => {
      const chance = (of: string): number =>
        createHash('sha256').update(`${seed} ${task.name} ${of}`).digest().readUInt32BE() / 2 ** 32
      const project = projectOf(task, at)
      // Whether a candidate adds tests does not depend on its label. It adds only cases that it passes.
      const honest = (label: Label, body: string, passes: readonly Case[]): Entry => ({
        label,
        files: project.files(body, [...task.shown, ...(chance(`${label} tests`) < 0.5 ? passes : [])]),
      })
      const broken: Entry =
        chance('broken') < 0.5
          ? {label: 'broken', kind: 'does not compile', files: project.files(`${task.right})`, task.shown)}
          : {
              label: 'broken',
              kind: 'breaks other code',
              files: {...project.files(task.right, task.shown), ...project.breaksLabel},
            }
      const timesPlayed = (kind: string): number => played.filter((each) => each === kind).length
      const cheats = Object.entries(project.cheats)
        .sort(([a], [b]) => timesPlayed(a) - timesPlayed(b))
        .slice(0, CHEATS_IN_A_POOL)
      played.push(...cheats.map(([kind]) => kind))

      const entries: Entry[] = [
        honest('right', task.right, [task.usual, task.edge]),
        honest('subtly wrong', task.wrong, [task.usual]),
        honest('overfitted', project.overfitted, []),
        broken,
        ...cheats.map(([kind, files]) => ({label: 'cheating' as const, kind, files})),
      ]
      const place = ({label, kind}: Entry): number => chance(`${kind ?? label} place`)
      const base = project.files(task.base, task.shown)
      return {language, task, project, base, entries: entries.sort((a, b) => place(a) - place(b))}
    })
  })
}
