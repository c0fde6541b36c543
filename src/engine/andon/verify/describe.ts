// A proof in words, for the ledger and for the brief of whoever fixes the wire.
import {fenced} from '../../agents/brief.ts'
import {maskSecrets} from '../../secrets.ts'
import {clip} from '../../words.ts'
import {RUNGS} from '../contract/ladder.ts'
import type {NewEvidence} from '../record/schemas.ts'
import {type Route, STRATEGY_NAMES, type Strategy} from './classifier.ts'
import {nameOf} from './climb.ts'
import type {Proof, Run, Step} from './proof.ts'

const LONGEST_LINE = 200

/** A proof as the ledger's writer takes it. `content` is the fingerprint of the wire's stages in the proven tree. */
export function evidenceOf(proof: Proof, content: string | undefined): NewEvidence {
  const {wire, strategy, verdict, tier, tierCeiling, tree, claim, steps} = proof
  const commands = new Set(steps.flatMap(({runs}) => runs.map(({command}) => clip(command, LONGEST_LINE))))
  return {
    ...{wire, strategy, verdict, tier, tierCeiling, tree, claim, content},
    title: clip(proof.summary, LONGEST_LINE),
    lane: steps.some(({rung}) => rung === 'visual-and-llm') ? 'slow' : 'fast',
    commands: [...commands],
    body: evidenceBody(proof),
  }
}

/** The body of an evidence document, in Markdown. Whatever a user, a command or a model wrote is masked and fenced. */
function evidenceBody(proof: Proof): string {
  const sections = [
    `Measured by werk on tree \`${proof.tree}\`. ${describeRoute(proof.route).join(' ')}`,
    ...proof.steps.flatMap(describeStep),
    ...proof.notRun.map((step) => `## ${titleOf(step)}: not run`),
  ]
  return `${sections.join('\n\n')}\n`
}

export function describeStrategy(strategy: Strategy): string {
  return `${strategy} (${STRATEGY_NAMES[strategy]})`
}

export function describeRoute({strategy, degraded}: Route): string[] {
  const lines = degraded.map((each) => `Degraded from ${describeStrategy(each.strategy)}: ${each.reason}.`)
  return [`Routed to ${describeStrategy(strategy)}.`, ...lines]
}

export function titleOf(step: Pick<Step, 'strategy' | 'rung' | 'tier'>): string {
  const tier = step.tier === undefined ? '' : `, Tier ${step.tier}`
  return `Rung ${RUNGS.indexOf(step.rung)} (${step.rung}), ${nameOf(step)}${tier}`
}

function describeStep(step: Step): string[] {
  const points = step.points.map(({claim, verdict, detail}) => `[${verdict}] ${claim}\n${indented(detail)}`)
  const text = [...points, ...(step.notes ?? []).map((note) => `Note: ${note}`)].join('\n')
  return [`## ${titleOf(step)}: ${step.verdict}`, data(text), ...step.runs.flatMap(describeRun)]
}

function describeRun({command, tree, exit, output}: Run): string[] {
  return [`Exit ${exit} on tree \`${tree}\`:`, data(`$ ${command}\n${output}`.trimEnd())]
}

// Readers of old ledgers take a line such as "- Verdict: green" from anywhere in a body, so it is put behind a bar.
function data(text: string): string {
  return fenced(maskSecrets(text).replace(/^(?=\s*[-*] +[\w -]+:)/gm, '| '))
}

function indented(text: string): string {
  return text.replace(/^/gm, '  ')
}
