// The design report: what runs side by side, where a person is asked, and where the last run stopped.
import {describeProblem} from '../../engine/problems.ts'
import type {Job} from '../../engine/waves/design/design.ts'
import type {ToolchainProbe} from '../../engine/waves/design/toolchains.ts'
import type {DesignReport, NodeReport, Overlap} from '../../engine/waves/view/report.ts'
import {clip, count, plural} from '../../engine/words.ts'
import {bad, good, type Mark, unsure} from '../marks.ts'
import {nodeMark} from '../waves/run.ts'
import styles from './design.css' with {type: 'text'}
import {type Content, html, idOf, joined} from './kit/html.ts'
import type {Page, Panel} from './kit/page.ts'
import {
  advice,
  badge,
  card,
  code,
  codes,
  facts,
  graph,
  link,
  list,
  note,
  output,
  part,
  prose,
  state,
  table,
  type Wire,
} from './kit/parts.ts'
import {firstSentence, spendingOf} from './words.ts'

const TOOLCHAIN_MARKS = {present: good('installed'), missing: bad('missing'), 'not-probed': unsure('not probed')}
const OUTCOME_MARKS = {accepted: good, rejected: bad, unmeasured: unsure}
const SOURCES = {
  both: 'in a clean slot, and with your local files',
  'primary-only': 'only with your local files',
  'clean-only': 'only in a clean slot',
}
const JOBS: Record<Job, string> = {
  human: 'Human gate',
  merge: 'Merge gate',
  preflight: 'Preflight',
  script: 'Script',
  smoke: 'Smoke test',
  write: 'Builder',
  read: 'Reader',
}
/** A layer with more nodes is a crowd: its cards are small, and share one wire in and one out. */
const MOST_IN_A_ROW = 5

export function designPage(design: DesignReport): Page {
  const {nodes, toolchains, halt, problems, overlaps} = design
  const waves = new Set(nodes.flatMap(({wave}) => wave ?? [])).size
  const humans = nodes.filter(({job}) => job === 'human').length
  const followers = Map.groupBy(
    nodes.flatMap(({id, after}) => after.map((parent) => ({parent, id}))),
    ({parent}) => parent,
  )
  const first = [overlaps[0]?.rows[1], halt?.node].find((id) => nodes.some((node) => node.id === id))
  const notable = first ?? nodes.find(({job}) => job === 'write')?.id
  return {
    kind: 'Design',
    name: design.runId,
    ...answerOf(design, waves),
    lead: clip(design.statement, 400),
    numbers: [
      [`${nodes.filter(({status}) => status === 'done').length} of ${nodes.length}`, 'nodes done'],
      [waves, plural(waves, 'wave')],
      ...(humans > 0 ? [[humans, plural(humans, 'human gate')] as const] : []),
      ...spendingOf(design),
    ],
    figure: [
      toolchains.length > 0 &&
        html`<p class="toolchains"><span>Toolchains</span> ${joined(
          toolchains.map((each) => badge(toolchainMark(each))),
          ' ',
        )}</p>`,
      figure(design),
    ],
    next: design.next,
    warnings: design.warnings.map(describeProblem),
    sections: [
      [
        'Why it is rejected',
        table(
          'Problems',
          ['Where', 'Problem', 'Rule'],
          problems.map(({where, message, rule}) => [where, message, rule && code(rule)]),
        ),
      ],
      ['Overlaps', list(overlaps.map(overlapLine))],
      [
        'Every node',
        table(
          'Nodes',
          ['Node', 'Wave', 'State', 'What', 'Where'],
          nodes.map((node) => [
            nodeLink(node.id),
            node.wave,
            state(nodeMark(node.status)),
            clip(node.what, 200),
            clip(node.where, 200),
          ]),
        ),
      ],
      [
        'Toolchains',
        table(
          'Toolchains',
          ['Toolchain', 'State', 'Probe'],
          toolchains.map(({name, status, version, command}) => [
            name,
            [state(TOOLCHAIN_MARKS[status]), ' ', version],
            command && code(command),
          ]),
        ),
      ],
      [
        'Terms',
        facts({
          Branch: design.integration && [
            code(design.integration.branch),
            ', then into ',
            code(design.integration.target),
          ],
          Gates: list(design.gates.map(({id, command}) => [id, ' ', code(command)])),
          'Off limits': codes(design.offLimits),
          Version: [code(`sha256:${design.sha256.slice(0, 12)}`), design.approved ? ', approved' : ', not approved'],
        }),
      ],
    ],
    panels: nodes.map((node) => nodePanel(design, node, followers.get(node.id)?.map(({id}) => id) ?? [])),
    first: notable && idOf('node', notable),
    styles,
  }
}

function answerOf(design: DesignReport, waves: number): {readonly mark: Mark; readonly answer: string} {
  const {nodes, halt, problems, overlaps, integration} = design
  const [[problem], [overlap]] = [problems, overlaps]
  if (problem !== undefined) {
    const why = overlap
      ? `${overlap.rows.join(' and ')} can write the same file`
      : `${problem.where}: ${firstSentence(problem.message)}`
    const more = problems.length > 1 ? `, and it has ${count(problems.length - 1, 'more problem')}` : ''
    return {mark: bad('rejected'), answer: `The design is rejected: ${why}${more}.`}
  }
  const shape = `${count(nodes.length, 'node')} in ${count(waves, 'wave')}`
  const stop = (lead: string): string =>
    `${lead}${halt?.node ? ` at ${halt.node}` : ''}${halt ? `: ${firstSentence(halt.reason)}` : ''}.`
  const answers: Record<DesignReport['state'], readonly [Mark, string]> = {
    unapproved: [
      unsure('not approved'),
      `The design has ${shape}, and waits for approval${halt?.node ? ` after a run that stopped at ${halt.node}` : ''}.`,
    ],
    ready: [good('approved'), `The design has ${shape}, and is ready to run.`],
    running: [unsure('running'), `The run is under way, on ${shape}.`],
    interrupted: [unsure('interrupted'), 'The run was interrupted, and what was finished is kept.'],
    waiting: [unsure('needs you'), stop('The run waits for you')],
    red: [bad('red'), stop('The run stopped')],
    halted: [unsure('halted'), stop('The run halted')],
    done: [good('done'), `The run is done, and ${integration?.target} has the work of ${count(waves, 'wave')}.`],
  }
  const [mark, answer] = answers[design.state]
  return {mark, answer}
}

function figure(design: DesignReport): Content {
  const {nodes, overlaps} = design
  const inOrder = <T>(groups: Map<number, T>): [number, T][] => [...groups].sort(([a], [b]) => a - b)
  const bands = inOrder(Map.groupBy(nodes, ({band}) => band)).map(([band, own]) => ({
    band,
    layers: inOrder(Map.groupBy(own, ({layer}) => layer)).map(([, members]) => members),
  }))
  const ends = new Map(
    bands
      .flatMap(({layers}) => layers)
      .flatMap((members) => members.map((node) => [node.id, isCrowd(members) ? crowdOf(node) : idOf('node', node.id)])),
  )
  const wires = nodes.flatMap(({id, after}) =>
    after.map((parent): Wire => [ends.get(parent) ?? '', ends.get(id) ?? '']),
  )
  const arcs = overlaps.map(({rows}): Wire => [idOf('node', rows[0]), idOf('node', rows[1]), 'overlap'])
  const layer = (members: readonly NodeReport[]): Content => {
    const cards = members.map((node) => nodeCard(design, node, isCrowd(members)))
    const isCut = members.every(({job}) => job === 'human')
    return members[0] && isCrowd(members)
      ? html`<div class="crowd" data-end="${crowdOf(members[0])}"><small>${members.length} side by side</small>${cards}</div>`
      : html`<div class="layer${isCut && ' cut'}">${cards}</div>`
  }
  const body = bands.map(({band, layers}) =>
    Number.isInteger(band)
      ? html`<div class="band wave"><h2>Wave ${band}</h2>${layers.map(layer)}</div>`
      : html`<div class="band">${layers.map(layer)}</div>`,
  )
  return graph('down', [...wires, ...arcs], body)
}

function nodeCard(design: DesignReport, node: NodeReport, isSmall: boolean): Content {
  const {id, job, status, what} = node
  const rivals = overlapsOf(design, id).flatMap(({rows}) => rows.filter((row) => row !== id))
  const tags = [
    ...(design.halt?.node === id
      ? [{...(status === 'waiting' ? unsure : bad)('the last run stopped here'), glyph: '■'}]
      : []),
    ...(rivals.length > 0 ? [bad(`overlaps ${rivals.length > 1 ? count(rivals.length, 'row') : rivals[0]}`)] : []),
    ...toolchainsOf(design, node)
      .filter((each) => each.status !== 'present')
      .map(toolchainMark),
  ]
  const mark = nodeMark(status)
  const detail = isSmall ? undefined : job === 'merge' ? JOBS[job] : job === 'human' ? `${JOBS[job]}: ${what}` : what
  const tone = tags.find((tag) => tag.tone === 'red')?.tone ?? tags[0]?.tone
  return card({
    id: idOf('node', id),
    title: id,
    detail,
    mark,
    tags,
    tone,
    style: tags.length > 0 ? 'loud' : job === 'script' ? 'dashed' : undefined,
  })
}

function nodePanel(design: DesignReport, node: NodeReport, followers: readonly string[]): Panel {
  const {id, job, wave, summary} = node
  const halt = design.halt?.node === id ? design.halt : undefined
  const findings = halt?.findings?.map(({gate, source, exit}) => `${gate} exited ${exit} ${SOURCES[source]}.`) ?? []
  const candidates = design.candidates.filter((each) => each.node === id)
  return {
    id: idOf('node', id),
    kind: JOBS[job] + (wave === null ? '' : `, wave ${wave}`),
    title: id,
    mark: nodeMark(node.status),
    body: [
      overlapsOf(design, id).map((each) => note('red', overlapLine(each))),
      halt && [
        note(node.status === 'waiting' ? 'yellow' : 'red', html`<b>The last run stopped here.</b> ${halt.reason}`),
        list(findings),
        advice(halt.hint),
        output(halt.tail),
      ],
      part('What', prose(node.what)),
      facts({
        Where: node.where,
        When: clip(node.when, 300),
        How: node.how,
        'Waits for': joined(node.after.map(nodeLink), ', '),
        'Leads to': joined(followers.map(nodeLink), ', '),
      }),
      part('Commands', list(node.commands.map(code))),
      part(
        'Toolchains',
        joined(
          toolchainsOf(design, node).map((each) => state(toolchainMark(each))),
          ' ',
        ),
      ),
      part('Result', prose(summary), node.output && output(JSON.stringify(node.output, null, 2))),
      part(
        'Candidates',
        list(candidates.map(({id, outcome, reason}) => [id, ' ', state(OUTCOME_MARKS[outcome](outcome)), ' ', reason])),
      ),
    ],
  }
}

/** A merge gate runs the design's gates. */
function toolchainsOf({toolchains, gates}: DesignReport, {job, runtimes}: NodeReport): ToolchainProbe[] {
  const names = job === 'merge' ? gates.map(({runtime}) => runtime) : runtimes
  return toolchains.filter(({name}) => names.includes(name))
}

function toolchainMark({name, status}: ToolchainProbe): Mark {
  return {...TOOLCHAIN_MARKS[status], word: `${name} ${TOOLCHAIN_MARKS[status].word}`}
}

function overlapsOf({overlaps}: DesignReport, id: string): Overlap[] {
  return overlaps.filter(({rows}) => rows.includes(id))
}

function overlapLine({rows, globs}: Overlap): Content {
  return html`${code(globs[0])} of ${nodeLink(rows[0])} and ${code(globs[1])} of ${nodeLink(rows[1])} can match the same file.`
}

function isCrowd(layer: readonly NodeReport[]): boolean {
  return layer.length > MOST_IN_A_ROW
}

function crowdOf({band, layer}: NodeReport): string {
  return idOf('crowd', band, layer)
}

function nodeLink(id: string): Content {
  return link(idOf('node', id), id)
}
