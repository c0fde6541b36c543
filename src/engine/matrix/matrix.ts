// A matrix file with its folders found and its defaults filled in, and the cells that it comes to.
import {realpathSync} from 'node:fs'
import {homedir} from 'node:os'
import {basename, dirname, join, resolve} from 'node:path'
import {repeated} from '../problems.ts'
import {namesIn, readText} from '../store/files.ts'
import {isFolder} from '../store/links.ts'
import {fileNameOf} from '../store/names.ts'
import type {Flaw} from '../typed/file.ts'
import {isObject, isText, tryJson} from '../values.ts'
import {type MatrixFile, MOST_CELLS, readMatrixFile} from './file.ts'
import {disallowedBeside, toolsOutside} from './tools.ts'

/** Its `fixture` is absolute. */
export type Case = MatrixFile['cases'][number]

export interface Plugin {
  readonly name: string
  /** Absolute and free of links. */
  readonly dir: string
  readonly skills: readonly string[]
}

interface PluginState {
  readonly id: string
  readonly plugins: readonly Plugin[]
}

/** All that a cell's process is given, beside its case, model and plugins. */
export type Conditions = Pick<
  MatrixFile,
  'ablation' | 'permission_mode' | 'strict_mcp_config' | 'expected_tools' | 'disallowed_tools'
>

export interface Matrix {
  readonly file: string
  readonly cases: readonly Case[]
  readonly models: readonly string[]
  readonly states: readonly PluginState[]
  readonly repeats: number
  readonly conditions: Conditions
  readonly timeoutSeconds: number
  readonly cellUsd: number
  readonly budgetUsd: number
}

export interface Cell {
  readonly label: string
  readonly case: Case
  readonly model: string
  readonly state: PluginState
  /** From 1. */
  readonly repeat: number
}

/** A path in the file is looked for from `folder`, as the plugin does, then from the file, then from `root`. */
export function loadMatrix(file: string, folder: string, root: string): Matrix {
  const {typed, errorOf} = readMatrixFile(file)
  const flaws: Flaw[] = []
  const bases = [...new Set([folder, dirname(resolve(folder, file)), root])]
  const find = (dir: string, path: Flaw['path']): string => {
    const found = bases.map((base) => resolve(base, dir.replace(/^~(?=\/|$)/, homedir()))).find(isFolder)
    if (found === undefined) flaws.push({path, message: `there is no folder "${dir}" in ${bases.join(' or ')}`})
    return found === undefined ? dir : realpathSync(found)
  }

  const {models, repeats, ablation, permission_mode, strict_mcp_config, expected_tools} = typed
  const disallowed_tools = typed.disallowed_tools.length > 0 ? typed.disallowed_tools : disallowedBeside(expected_tools)
  const matrix = {
    file: realpathSync(file),
    cases: typed.cases.map((each, at) => ({
      ...each,
      forbid_skills: [...each.forbid_skills, ...typed.forbid_skills],
      fixture: each.fixture && find(each.fixture, ['cases', at, 'fixture']),
    })),
    models,
    states: typed.plugin_states.map(({id, plugin_dir}, at) => ({
      id,
      plugins: plugin_dir.map((dir) => pluginAt(find(dir, ['plugin_states', at, 'plugin_dir']))),
    })),
    repeats,
    conditions: {ablation, permission_mode, strict_mcp_config, expected_tools, disallowed_tools},
    timeoutSeconds: typed.timeout_s,
    cellUsd: typed.max_budget_usd,
    budgetUsd: typed.budget_usd,
  }
  flaws.push(...sizeFlaws(matrix))
  if (flaws.length > 0) throw errorOf(flaws)
  return matrix
}

/** One repeat of everything comes before the next, so a sweep that stops early has its arms in balance. */
export function cellsOf({cases, models, states, repeats}: Matrix): Cell[] {
  const combinations = cases.flatMap((each) =>
    models.flatMap((model) => states.map((state) => ({case: each, model, state}))),
  )
  return Array.from({length: repeats}, (_, at) => at + 1).flatMap((repeat) =>
    combinations.map((each) => {
      const label = [...[each.case.id, each.model, each.state.id].map(fileNameOf), repeat].join('__')
      return {...each, repeat, label}
    }),
  )
}

/** Ways in which a valid matrix is unlikely to measure what its author meant. */
export function doubtsAbout({cases, conditions}: Matrix): string[] {
  const lacks = (tool: string): boolean => toolsOutside([tool], conditions.disallowed_tools).length === 0
  return cases.flatMap(({id, fixture, checks, expect_skills, forbid_skills, expect_exit}) => {
    if (checks.length + expect_skills.length + forbid_skills.length === 0 && expect_exit === 0)
      return `Case "${id}" has no "checks" and no "expect_skills", so any answer passes.`
    if (fixture !== undefined && lacks('Read') && lacks('Bash'))
      return `Case "${id}" has a fixture that no tool can read. Add Read, and what it needs to edit, to "expected_tools".`
    return []
  })
}

function pluginAt(dir: string): Plugin {
  if (!isFolder(dir)) return {name: dir, dir, skills: []} // It has been reported.
  const manifest = tryJson(readText(join(dir, '.claude-plugin/plugin.json')) ?? '')
  const name = isObject(manifest) && isText(manifest.name) ? manifest.name : basename(dir)
  return {name, dir, skills: namesIn(join(dir, 'skills'))}
}

function sizeFlaws(matrix: Matrix): Flaw[] {
  const cells = matrix.cases.length * matrix.models.length * matrix.states.length * matrix.repeats
  if (cells > MOST_CELLS)
    return [{path: ['repeats'], message: `that makes ${cells} cells, and the most is ${MOST_CELLS}`}]
  const labels = cellsOf({...matrix, repeats: 1}).map(({label}) => label.toLowerCase())
  return repeated(labels).map((label) => ({
    path: [],
    message: `two cells would be named ${label}; take "__" out of an id`,
  }))
}
