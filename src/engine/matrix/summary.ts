import type {Matrix} from './matrix.ts'
import type {CellRecord, Outcome} from './record.ts'
import {fisherP, holmAdjusted, type Tally, wilsonInterval} from './statistics.ts'

const BY_CHANCE = 0.05

/** One case, model and plugin state, over its repeats. */
export interface Row extends Tally {
  readonly case: string
  readonly model: string
  readonly plugin_state: string
  readonly outcome: Outcome | 'UNSTABLE'
  readonly total: number
  /** Both are over the measured cells, and null without any. */
  readonly pass_rate: number | null
  readonly interval: readonly [number, number] | null
  /** How many different final answers the measured cells gave. */
  readonly distinct_stdout: number
  readonly cost_usd: number
  readonly reasons: readonly {readonly outcome: Outcome; readonly reason: string; readonly cells: number}[]
}

/** A row against one that differs from it only in its plugin state, or only in its model. */
export interface Comparison extends Pick<Row, 'case' | 'model' | 'plugin_state'> {
  readonly against: Pick<Row, 'model' | 'plugin_state'>
  readonly difference: number
  readonly p: number
  readonly beyond_chance: boolean
}

export interface Summary {
  readonly cells: number
  readonly combinations: number
  readonly tally: Partial<Record<Row['outcome'], number>>
  readonly rows: readonly Row[]
  readonly comparisons: readonly Comparison[]
}

type Place = Pick<Row, 'case' | 'model' | 'plugin_state'>

export function summarize(matrix: Matrix, records: readonly CellRecord[]): Summary {
  const grouped = Map.groupBy(records, keyOf)
  const rows = matrix.cases
    .flatMap(({id}) =>
      matrix.models.flatMap((model) => matrix.states.map((state) => ({case: id, model, plugin_state: state.id}))),
    )
    .map((place) => rowOf(place, grouped.get(keyOf(place)) ?? [], matrix.repeats))
  const tally = [...Map.groupBy(rows, ({outcome}) => outcome)].map(([outcome, those]) => [outcome, those.length])
  return {
    cells: rows.length * matrix.repeats,
    combinations: rows.length,
    tally: Object.fromEntries(tally),
    rows,
    comparisons: compare(matrix, rows),
  }
}

function rowOf(place: Place, records: readonly CellRecord[], total: number): Row {
  const measured = records.filter(({outcome}) => outcome !== 'UNMEASURED')
  const tally = {passed: measured.filter(({outcome}) => outcome === 'PASS').length, measured: measured.length}
  const [first = 'UNMEASURED', ...others] = new Set(measured.map(({outcome}) => outcome))
  const explained = records.flatMap(({outcome, unmeasured_reason, fail_reason}) => {
    const reason = unmeasured_reason ?? fail_reason
    return reason === null ? [] : {outcome, reason}
  })
  return {
    ...place,
    outcome: others.length > 0 ? 'UNSTABLE' : first,
    ...tally,
    total,
    pass_rate: measured.length > 0 ? tally.passed / tally.measured : null,
    interval: measured.length > 0 ? wilsonInterval(tally) : null,
    distinct_stdout: new Set(measured.map(({final_text_sha256}) => final_text_sha256)).size,
    cost_usd: Number(records.reduce((sum, {cost_usd}) => sum + (cost_usd ?? 0), 0).toFixed(6)),
    reasons: [...Map.groupBy(explained, ({reason}) => reason).values()].flatMap((same) =>
      same.slice(0, 1).map((each) => ({...each, cells: same.length})),
    ),
  }
}

/** Each state is held against the one without plugins, or else the first; each model against the first. */
function compare({states, models}: Matrix, rows: readonly Row[]): Comparison[] {
  const plainState = (states.find(({plugins}) => plugins.length === 0) ?? states[0])?.id ?? ''
  const byPlace = new Map(rows.map((row) => [keyOf(row), row]))
  const pairs = rows.flatMap((row) =>
    [
      {...row, plugin_state: plainState},
      {...row, model: models[0] ?? ''},
    ]
      .flatMap((place) => byPlace.get(keyOf(place)) ?? [])
      .filter((other) => other !== row && row.measured > 0 && other.measured > 0)
      .map((other) => [row, other] as const),
  )
  const ps = holmAdjusted(pairs.map(([row, other]) => fisherP(row, other)))
  return pairs.map(([row, other], at) => {
    const p = ps[at] ?? 1
    return {
      ...{case: row.case, model: row.model, plugin_state: row.plugin_state},
      against: {model: other.model, plugin_state: other.plugin_state},
      difference: row.passed / row.measured - other.passed / other.measured,
      p,
      beyond_chance: p < BY_CHANCE,
    }
  })
}

export function keyOf(place: Place): string {
  return JSON.stringify([place.case, place.model, place.plugin_state])
}
